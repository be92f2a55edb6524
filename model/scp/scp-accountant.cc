// SPDX-License-Identifier: GPL-2.0-only

#include "scp-accountant.h"

namespace ns3::charging
{

namespace
{

bool
IsFromDestination(const ScpConfirmation& confirmation, const Member& destination)
{
    const Bytes message = confirmation.GetAuthenticatedMessage();
    return confirmation.isSigned
               ? destination.keys->Verify(message, confirmation.authenticator)
               : confirmation.authenticator == Authenticate(destination.operatorKey, message);
}

bool
HasTrueChains(const ScpConfirmation& confirmation, const std::vector<const Member*>& path)
{
    const auto& reference = confirmation.reference;
    ChainValue aggregate{};
    for (const auto& run : confirmation.runs)
    {
        for (uint32_t i = 0; i < run.count; ++i)
        {
            ChainValue chain =
                StartChain(path[0]->operatorKey, reference.flow, run.first + i, run.payloadBytes);
            for (size_t hop = 0; hop < reference.relays.size(); ++hop)
            {
                chain = ExtendChain(path[hop + 1]->operatorKey, chain, reference.relays[hop]);
            }
            AggregateChain(aggregate, chain);
        }
    }
    return aggregate == confirmation.aggregate;
}

} // namespace

void
ScpReport::Write(Bytes& bytes) const
{
    AppendSerialized(bytes, confirmation);
}

ScpAccountant::ScpAccountant(Ptr<const Registry> registry, Ptr<Ledger> ledger, ScpPrices prices)
    : Operator(registry, ledger),
      m_prices(prices)
{
}

Ptr<Report>
ScpAccountant::ReadReport(FieldReader& in) const
{
    const auto report = Create<ScpReport>();
    return report->confirmation.ReadFrom(in) ? report : nullptr;
}

bool
ScpAccountant::Account(const Member& reporter, const Report& report)
{
    const auto& confirmation = dynamic_cast<const ScpReport&>(report).confirmation;
    const Flow& flow = confirmation.reference.flow;
    const auto path =
        m_registry->FindPath(flow.source, confirmation.reference.relays, flow.destination);
    if (path.empty() || path[path.size() - 2] != &reporter || !confirmation.HasValidRuns() ||
        !IsFromDestination(confirmation, *path.back()) || !HasTrueChains(confirmation, path))
    {
        return false;
    }

    SequenceSet& paid = m_paid[flow];
    int64_t bytes = 0;
    for (const auto& run : confirmation.runs)
    {
        for (uint32_t i = 0; i < run.count; ++i)
        {
            if (!paid.Contains(run.first + i))
            {
                bytes += run.payloadBytes;
                ++m_billed.packets;
            }
        }
        paid.Insert(run.first, run.first + run.count - 1);
    }
    m_billed.bytes += bytes;
    m_ledger->Transfer(path.front()->nodeId, Ledger::OPERATOR, bytes * m_prices.send);
    m_ledger->Transfer(path.back()->nodeId, Ledger::OPERATOR, bytes * m_prices.receive);
    for (size_t i = 1; i + 1 < path.size(); ++i)
    {
        m_ledger->Transfer(Ledger::OPERATOR, path[i]->nodeId, bytes * m_prices.reward);
    }
    return true;
}

} // namespace ns3::charging
