// SPDX-License-Identifier: GPL-2.0-only

#include "charging-selfish.h"

#include "charging-cheats.h"

#include "ns3/charging-protocol.h"
#include "ns3/double.h"

namespace ns3::charging
{

TypeId
Selfish::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Selfish>("Selfish").AddAttribute(
        "JoulesPerByte",
        "What it reckons that sending a byte costs. The default is ns-3's 1.14 W at 2 Mb/s.",
        DoubleValue(4.56e-6),
        MakeDoubleAccessor(&Selfish::m_joulesPerByte),
        MakeDoubleChecker<double>(1e-15));
    return tid;
}

bool
Selfish::AppliesTo(const Protocol* /* protocol */) const
{
    return true;
}

bool
Selfish::WatchesBalance() const
{
    return true;
}

bool
Selfish::RelaysUnpaid() const
{
    return false;
}

DropReason
Selfish::Consider(Datagram& datagram)
{
    const Protocol& protocol = GetProtocol();
    const auto price = static_cast<double>(protocol.GetPrice(datagram));
    const auto cpu = GetNode().GetObject<Cpu>();
    const auto battery = cpu->GetUsableEnergy();
    if (price == 0 || !battery)
    { // Free packets need no funds, and no funds outlast a battery that never empties.
        return price == 0 ? drop::CHEAT : nullptr;
    }
    const Cost& cost =
        cpu->GetCostTable()->GetSignatureCost(protocol.GetRegistry().GetScheme().name);
    const double signJoules =
        cost.signMj ? *cost.signMj / 1e3 : cpu->GetEffort(Seconds(*cost.signMs / 1e3)).joules;
    const double packetJoules =
        m_joulesPerByte * datagram.segment->GetSize() + signJoules / protocol.GetSignEvery();
    const double affordable = static_cast<double>(protocol.GetFunds()) / price;
    return affordable < *battery / packetJoules ? nullptr : drop::CHEAT;
}

} // namespace ns3::charging
