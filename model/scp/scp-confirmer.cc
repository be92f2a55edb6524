// SPDX-License-Identifier: GPL-2.0-only

#include "scp-confirmer.h"

#include "ns3/scp-header.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

ScpConfirmer::ScpConfirmer(const Timing* timing, Send send)
    : m_timing(timing),
      m_send(std::move(send))
{
}

ScpConfirmer::~ScpConfirmer()
{
    for (auto& entry : m_batches)
    {
        entry.second.timer.Cancel();
    }
}

void
ScpConfirmer::Add(const Datagram& datagram)
{
    const auto& header = datagram.GetExtension<ScpHeader>();
    const Route route{datagram.flow, header.relays};
    Batch& batch = m_batches[route];
    if (batch.arrivals.size() == ScpConfirmation::MAX_PACKETS)
    {
        batch.arrivals.erase(batch.arrivals.begin());
    }
    batch.arrivals[datagram.header.sequence] = {static_cast<uint16_t>(datagram.payloadBytes),
                                                header.chain};
    batch.repeats = 0;
    if (++batch.unlisted >= m_timing->every)
    {
        Confirm(route);
    }
    else if (batch.timer.IsExpired())
    {
        batch.timer = Simulator::Schedule(m_timing->timeout, &ScpConfirmer::Confirm, this, route);
    }
}

void
ScpConfirmer::Confirm(Route route)
{
    Batch& batch = m_batches.at(route);
    batch.timer.Cancel();
    if (batch.unlisted == 0 && ++batch.repeats > m_timing->retries)
    {
        m_batches.erase(route);
        return;
    }
    ScpConfirmation confirmation;
    confirmation.reference.flow = route.first;
    confirmation.reference.relays = route.second;
    confirmation.reference.number = ++m_lastNumber;
    for (auto& [sequence, arrival] : batch.arrivals)
    {
        confirmation.Add(sequence, arrival.payloadBytes, arrival.chain);
        arrival.firstListed = std::min(arrival.firstListed, m_lastNumber);
    }
    batch.unlisted = 0;
    batch.timer = Simulator::Schedule(m_timing->timeout, &ScpConfirmer::Confirm, this, route);
    // Routing may have no way back to a neighbour that packets still come from.
    m_send(confirmation, batch.unanswered++ % 2 == 0 ? Way::ROUTED : Way::DIRECT);
}

void
ScpConfirmer::Acknowledge(const ScpReference& reference)
{
    const auto entry = m_batches.find({reference.flow, reference.relays});
    if (entry == m_batches.end() || reference.number > m_lastNumber)
    {
        return;
    }
    entry->second.unanswered = 0;
    auto& arrivals = entry->second.arrivals;
    for (auto next = arrivals.begin(); next != arrivals.end();)
    {
        next =
            next->second.firstListed <= reference.number ? arrivals.erase(next) : std::next(next);
    }
    if (arrivals.empty())
    {
        entry->second.timer.Cancel();
        m_batches.erase(entry);
    }
}

bool
ScpConfirmer::IsIdle() const
{
    return m_batches.empty();
}

} // namespace ns3::charging
