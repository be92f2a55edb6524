// SPDX-License-Identifier: GPL-2.0-only

#include "nuglets.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-hop-header.h"
#include "ns3/double.h"
#include "ns3/integer.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Nuglets);

TypeId
Nuglets::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Nuglets")
            .SetParent<Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<Nuglets>()
            .AddAttribute("Reward",
                          "Credits per byte of payload that each relay takes from the purse.",
                          DoubleValue(0.2),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Nuglets::m_reward)),
                          MakeDoubleChecker<double>(0, 1e4))
            .AddAttribute("SpareRelays",
                          "How many more relays the sender loads a purse for than its route has.",
                          IntegerValue(0),
                          MakeWatchedAccessor(MakeIntegerAccessor(&Nuglets::m_spareRelays)),
                          MakeIntegerChecker<int32_t>(-64, 64));
    return tid;
}

Ptr<Operator>
Nuglets::CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const
{
    return Create<Operator>(registry, ledger);
}

bool
Nuglets::PricesBytes() const
{
    return true;
}

bool
Nuglets::UsesSignatures() const
{
    return false;
}

bool
Nuglets::ReportsToOperator() const
{
    return false;
}

uint8_t
Nuglets::GetNumber() const
{
    return 5;
}

std::unique_ptr<ProtocolHeader>
Nuglets::CreateHeader() const
{
    return std::make_unique<HopHeader>();
}

Hashing
Nuglets::PlanHashing(const Datagram& datagram) const
{
    return HopHeader::PlanHashing(datagram, *this);
}

std::optional<RelayPay>
Nuglets::GetRelayPay() const
{
    return RelayPay{0, ToMicroCredits(m_reward)};
}

MicroCredits
Nuglets::GetShare(const Datagram& datagram) const
{
    return datagram.payloadBytes * ToMicroCredits(m_reward);
}

MicroCredits
Nuglets::GetPrice(const Datagram& datagram) const
{
    return datagram.GetExtension<HopHeader>().credits;
}

DropReason
Nuglets::Originate(Datagram& datagram)
{
    if (!IsOwn(datagram.flow.source))
    {
        return drop::UNREGISTERED; // The hardware seals nothing under another's name.
    }
    const Path path = FindPath(datagram.flow.destination);
    if (path.failure)
    {
        return path.failure;
    }
    const MicroCredits purse =
        std::max<int64_t>(0, static_cast<int64_t>(path.relays.size()) + m_spareRelays) *
        GetShare(datagram);
    GetOperator().GetLedger().Transfer(GetSelf().nodeId, Ledger::OPERATOR, purse);
    GetOperator().AddBilled({1, datagram.payloadBytes});
    m_billable.Add(datagram.payloadBytes);
    HopHeader::Seal(datagram, GetSelf(), purse, true);
    return nullptr;
}

DropReason
Nuglets::Screen(const Datagram& datagram) const
{
    return HopHeader::IsSealed(datagram, GetRegistry(), true) ? nullptr : drop::BAD_SIGNATURE;
}

void
Nuglets::Acknowledge(const Datagram& datagram)
{
    const Member* previous = GetRegistry().Find(datagram.GetExtension<HopHeader>().previous);
    if (previous != GetRegistry().Find(datagram.flow.source))
    {
        GetOperator().GetLedger().Transfer(Ledger::OPERATOR, previous->nodeId, GetShare(datagram));
    }
}

void
Nuglets::Relay(Datagram& datagram)
{
    Acknowledge(datagram);
    const MicroCredits purse = GetPrice(datagram);
    if (purse < GetShare(datagram))
    {
        datagram.refusal = drop::PURSE_EMPTY;
        return;
    }
    HopHeader::Seal(datagram, GetSelf(), purse - GetShare(datagram), true);
}

void
Nuglets::Deliver(const Datagram& datagram)
{
    Acknowledge(datagram);
}

void
Nuglets::EmptyPurse(Datagram& datagram)
{
    GetOperator().GetLedger().Transfer(Ledger::OPERATOR, GetSelf().nodeId, GetPrice(datagram));
    HopHeader::Seal(datagram, GetSelf(), 0, true);
}

} // namespace ns3::charging
