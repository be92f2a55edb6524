// SPDX-License-Identifier: GPL-2.0-only

#include "salem-accountant.h"

namespace ns3::charging
{

void
SalemArrival::Write(Bytes& bytes) const
{
    for (const Ipv4Address& address : {leg.source, leg.destination, initiator})
    {
        AppendInteger(bytes, address.Get());
    }
    AppendInteger(bytes, sequence);
    AppendInteger(bytes, payloadBytes);
    AppendSerialized(bytes, way);
}

SalemAccountant::SalemAccountant(Ptr<const Registry> registry,
                                 Ptr<Ledger> ledger,
                                 MicroCredits price,
                                 MicroCredits reward)
    : Operator(registry, ledger),
      m_price(price),
      m_reward(reward)
{
}

Ptr<Report>
SalemAccountant::ReadReport(FieldReader& in) const
{
    const auto arrival = Create<SalemArrival>();
    arrival->leg = {in.Address(), in.Address()};
    arrival->initiator = in.Address();
    arrival->sequence = in.U32();
    arrival->payloadBytes = in.U16();
    return arrival->way.ReadFrom(in) ? arrival : nullptr;
}

bool
SalemAccountant::Account(const Member& reporter, const Report& report)
{
    const auto& arrival = dynamic_cast<const SalemArrival&>(report);
    const Flow& leg = arrival.leg;
    const auto path = m_registry->FindPath(leg.source, arrival.way.relays, leg.destination);
    if (path.empty() || path.back() != &reporter)
    {
        return false;
    }
    ChainValue chain = StartChain(path[0]->operatorKey,
                                  {arrival.initiator, leg.destination},
                                  arrival.sequence,
                                  arrival.payloadBytes);
    for (size_t i = 1; i + 1 < path.size(); ++i)
    {
        chain = ExtendChain(path[i]->operatorKey, chain, path[i]->address);
    }
    if (chain != arrival.way.chain)
    {
        return false;
    }
    SequenceSet& paid = m_paid[leg];
    if (paid.Contains(arrival.sequence))
    {
        return true;
    }
    paid.Insert(arrival.sequence, arrival.sequence);
    if (m_registry->Find(arrival.initiator) == path[0])
    {
        m_billed.Add(arrival.payloadBytes);
        m_ledger->Transfer(path[0]->nodeId, Ledger::OPERATOR, arrival.payloadBytes * m_price);
    }
    for (size_t i = 1; i + 1 < path.size(); ++i)
    {
        m_ledger->Transfer(Ledger::OPERATOR, path[i]->nodeId, arrival.payloadBytes * m_reward);
    }
    return true;
}

} // namespace ns3::charging
