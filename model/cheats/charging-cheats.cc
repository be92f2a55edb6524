// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

namespace ns3::charging
{

const std::vector<std::pair<std::string, TypeId>>&
GetBuiltInBehaviours()
{
    const auto find = [](const std::string& name) {
        return TypeId::LookupByName("ns3::charging::" + name);
    };
    static const std::vector<std::pair<std::string, TypeId>> behaviours{
        {"drop", find("Drop")},
        {"withhold", find("Withhold")},
        {"tamper", find("Tamper")},
        {"replay", find("Replay")},
        {"selfish", find("Selfish")},
        {"forge", find("Forge")},
        {"forge-certificate", find("ForgeCertificate")},
        {"lapse", find("Lapse")},
        {"free-ride", find("FreeRide")},
        {"sign-rarely", find("SignRarely")},
        {"receipt-only", find("ReceiptOnly")},
        {"overstate", find("Overstate")},
        {"pad-route", find("PadRoute")},
        {"cut-route", find("CutRoute")},
        {"share-keys", find("ShareKeys")},
    };
    return behaviours;
}

} // namespace ns3::charging
