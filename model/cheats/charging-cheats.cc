// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "charging-relay-cheats.h"
#include "charging-scp-cheats.h"
#include "charging-selfish.h"
#include "charging-sender-cheats.h"
#include "charging-sprite-cheats.h"

namespace ns3::charging
{

const std::vector<std::pair<std::string, TypeId>>&
GetBuiltInBehaviours()
{
    static const std::vector<std::pair<std::string, TypeId>> behaviours{
        {"drop", Drop::GetTypeId()},
        {"withhold", Withhold::GetTypeId()},
        {"tamper", Tamper::GetTypeId()},
        {"replay", Replay::GetTypeId()},
        {"selfish", Selfish::GetTypeId()},
        {"forge", Forge::GetTypeId()},
        {"forge-certificate", ForgeCertificate::GetTypeId()},
        {"lapse", Lapse::GetTypeId()},
        {"free-ride", FreeRide::GetTypeId()},
        {"sign-rarely", SignRarely::GetTypeId()},
        {"receipt-only", ReceiptOnly::GetTypeId()},
        {"overstate", Overstate::GetTypeId()},
        {"pad-route", PadRoute::GetTypeId()},
        {"cut-route", CutRoute::GetTypeId()},
        {"share-keys", ShareKeys::GetTypeId()},
    };
    return behaviours;
}

namespace
{

/// Registers them all, so that their attributes can be set by name.
const auto& g_registered = GetBuiltInBehaviours();

} // namespace

} // namespace ns3::charging
