// SPDX-License-Identifier: GPL-2.0-only

#include "salem.h"

#include "salem-accountant.h"
#include "salem-header.h"

#include "ns3/charging-accessors.h"
#include "ns3/double.h"

namespace ns3::charging
{

namespace
{

Ipv4Address
FindInitiator(const Datagram& datagram)
{
    return datagram.header.ends ? datagram.header.ends->source : datagram.flow.source;
}

} // namespace

NS_OBJECT_ENSURE_REGISTERED(Salem);

TypeId
Salem::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Salem")
            .SetParent<Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<Salem>()
            .AddAttribute("PriceSend",
                          "Credits per byte of payload that the initiator pays.",
                          DoubleValue(0.4),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Salem::m_priceSend)),
                          MakeDoubleChecker<double>(0, 1e4))
            .AddAttribute("Reward",
                          "Credits per byte of payload that each relay earns.",
                          DoubleValue(0.2),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Salem::m_reward)),
                          MakeDoubleChecker<double>(0, 1e4));
    return tid;
}

Ptr<Operator>
Salem::CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const
{
    return Create<SalemAccountant>(registry,
                                   ledger,
                                   ToMicroCredits(m_priceSend),
                                   ToMicroCredits(m_reward));
}

bool
Salem::PricesBytes() const
{
    return true;
}

bool
Salem::UsesSignatures() const
{
    return false;
}

bool
Salem::RoutesThroughAccessPoint() const
{
    return true;
}

uint8_t
Salem::GetNumber() const
{
    return 4;
}

std::unique_ptr<ProtocolHeader>
Salem::CreateHeader() const
{
    return std::make_unique<SalemHeader>();
}

MicroCredits
Salem::GetPrice(const Datagram& datagram) const
{
    return datagram.payloadBytes * ToMicroCredits(m_priceSend);
}

std::optional<RelayPay>
Salem::GetRelayPay() const
{
    return RelayPay{0, ToMicroCredits(m_reward)};
}

Hashing
Salem::PlanHashing(const Datagram& datagram) const
{
    const uint32_t sealed = datagram.segment->GetSize();
    return IsOwn(datagram.flow.source)        ? Hashing{2, sealed + CHAIN_INPUT_BYTES}
           : IsOwn(datagram.flow.destination) ? Hashing{1, sealed}
                                              : Hashing{1, CHAIN_INPUT_BYTES};
}

const Member*
Salem::FindOuterEnd(const Datagram& datagram) const
{
    const Member* source = GetRegistry().Find(datagram.flow.source);
    const Member* destination = GetRegistry().Find(datagram.flow.destination);
    return source && source->isAccessPoint             ? destination
           : destination && destination->isAccessPoint ? source
                                                       : nullptr;
}

DropReason
Salem::Originate(Datagram& datagram)
{
    const Member* outer = FindOuterEnd(datagram);
    if (!outer)
    {
        return drop::OFF_PATH; // A gateway other than the access point could not check it.
    }
    // Only the access point has the keys of others.
    const Member& keyHolder = GetSelf().isAccessPoint ? *outer : GetSelf();
    auto& header = datagram.GetExtension<SalemHeader>();
    header.seal = SealDatagram(keyHolder.operatorKey, datagram, true);
    header.chain = StartChain(GetSelf().operatorKey,
                              {FindInitiator(datagram), datagram.flow.destination},
                              datagram.header.sequence,
                              datagram.payloadBytes);
    return nullptr;
}

DropReason
Salem::Screen(const Datagram& datagram) const
{
    const auto& header = datagram.GetExtension<SalemHeader>();
    if (!IsOwn(datagram.flow.destination))
    {
        return header.HasPassed(GetSelf().address) ? drop::ROUTING_LOOP : nullptr;
    }
    const Member* outer = FindOuterEnd(datagram);
    const bool isGoingUp = outer != &GetSelf();
    return outer && header.seal == SealDatagram(outer->operatorKey, datagram, true) &&
                   (!isGoingUp || GetRegistry().Find(FindInitiator(datagram)) == outer)
               ? nullptr
               : drop::BAD_SIGNATURE;
}

void
Salem::Relay(Datagram& datagram)
{
    datagram.GetExtension<SalemHeader>().Extend(GetSelf().operatorKey, GetSelf().address);
}

void
Salem::Deliver(const Datagram& datagram)
{
    const auto& header = datagram.GetExtension<SalemHeader>();
    const auto arrival = Create<SalemArrival>();
    arrival->leg = datagram.flow;
    arrival->initiator = FindInitiator(datagram);
    arrival->sequence = datagram.header.sequence;
    arrival->payloadBytes = datagram.payloadBytes;
    arrival->way.chain = header.chain;
    arrival->way.relays = header.relays;
    const bool isFirstLeg = arrival->initiator == datagram.flow.source;
    if (isFirstLeg)
    {
        m_billable.Add(datagram.payloadBytes);
    }
    if (isFirstLeg || !header.relays.empty()) // Or it would move no credit.
    {
        File(arrival);
    }
}

} // namespace ns3::charging
