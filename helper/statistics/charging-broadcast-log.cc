// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcast-log.h"

#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

BroadcastLog::BroadcastLog(Time longestHop)
    : m_longestHop(longestHop)
{
}

uint32_t
BroadcastLog::Add(uint32_t payloadBytes, uint32_t audience)
{
    const Time horizon = Simulator::Now() - 12 * Max(m_longestHop, NanoSeconds(m_slowestHop));
    for (; !m_records.empty() && m_records.front().holders == 0 &&
           m_records.front().lastSent < horizon;
         ++m_firstNumber)
    {
        Count(m_records.front(), m_receptions, m_counts);
        m_records.pop_front();
    }
    Record& record = m_records.emplace_back();
    record.created = record.lastSent = Simulator::Now();
    record.payloadBytes = payloadBytes;
    record.audience = audience;
    return m_firstNumber + m_records.size() - 1;
}

BroadcastLog::Record&
BroadcastLog::Find(const Journey& journey)
{
    return journey.message >= m_firstNumber ? m_records.at(journey.message - m_firstNumber)
                                            : m_spare = {};
}

void
BroadcastLog::Note(uint32_t node, Broadcaster::Step step, const Journey& journey, uint32_t bytes)
{
    using Step = Broadcaster::Step;
    Record& record = Find(journey);
    const Time now = Simulator::Now();
    switch (step)
    {
    case Step::HOLD:
        ++record.holders;
        ++m_held;
        break;
    case Step::RELEASE:
        --record.holders;
        --m_held;
        break;
    case Step::SEND:
        ++m_counts.transmissions;
        m_bytesOnAir += bytes;
        m_payloadBytesOnAir += record.payloadBytes;
        m_relayedBy[node] += journey.relays > 0 ? 1 : 0;
        m_relayedBytesBy[node] += journey.relays > 0 ? bytes : 0;
        ++m_overhead.packets;
        m_overhead.bytes += bytes - record.payloadBytes;
        record.lastSent = now;
        m_quietFrom = now + m_longestHop;
        break;
    case Step::HEAR:
        ++m_counts.copies;
        m_slowestHop = std::max(m_slowestHop, journey.network);
        m_quietFrom = now + m_longestHop; // A user may have let frames wait longer.
        break;
    case Step::ACCEPT:
        ++record.receptions;
        ++m_acceptedBy[node];
        record.relays = std::max(record.relays, journey.relays);
        m_receptions.manyDelays.Add(now - NanoSeconds(journey.created));
        if (m_receptions.manyDelays.count <= 200000)
        {
            m_receptions.delays.push_back(now - NanoSeconds(journey.created));
        }
        m_receptions.delayParts.cpuWait += NanoSeconds(journey.cpuWait);
        m_receptions.delayParts.cpu += NanoSeconds(journey.cpu);
        m_receptions.delayParts.network += NanoSeconds(journey.network);
        m_receptions.lastDelivered = now;
        break;
    }
}

void
BroadcastLog::NoteDrop(const Journey& journey, DropReason reason, bool isOwn)
{
    Record& record = Find(journey);
    record.reason = record.reason ? record.reason : reason;
    if (!isOwn)
    {
        ++m_counts.refused[reason];
    }
}

void
BroadcastLog::NoteUnsent(uint32_t node, const Loss& loss)
{
    PlainTag<Journey> journey;
    if (loss.unsentBytes == 0 || !loss.packet.FindFirstMatchingByteTag(journey))
    {
        return;
    }
    m_bytesOnAir -= loss.unsentBytes;
    m_relayedBytesBy[node] -= journey.relays > 0 ? loss.unsentBytes : 0;
    if (auto& cutAt = Find(journey).cutAt; std::count(cutAt.begin(), cutAt.end(), node) == 0)
    {
        cutAt.push_back(node);
        --m_counts.transmissions;
        m_relayedBy[node] -= journey.relays > 0 ? 1 : 0;
        m_payloadBytesOnAir -= journey.payloadBytes;
        NoteDrop(journey, loss.reason, journey.relays == 0);
    }
}

bool
BroadcastLog::IsQuiet() const
{
    return m_held == 0 && Simulator::Now() >= m_quietFrom;
}

void
BroadcastLog::Count(const Record& record,
                    TrafficStatistics& total,
                    BroadcastStatistics& broadcast) const
{
    ++total.sent;
    total.sentBytes += record.payloadBytes;
    total.firstSent = Min(total.firstSent, record.created);
    broadcast.receptions += record.receptions;
    // A node may come into range while the message waits.
    broadcast.audience += std::max(record.audience, record.receptions);
    if (record.receptions > 0)
    {
        ++total.delivered;
        ++total.deliveredByRelays[record.relays];
        total.deliveredBytes += record.payloadBytes;
    }
    else if (record.holders > 0 ||
             (!record.reason && Simulator::Now() - record.lastSent < m_longestHop))
    {
        ++total.inFlight;
    }
    else
    {
        const DropReason silence = record.audience > 0 ? drop::UNHEARD : drop::NO_AUDIENCE;
        ++total.dropped[record.reason ? record.reason : silence];
    }
}

void
BroadcastLog::Summarize(Statistics& statistics) const
{
    TrafficStatistics& total = statistics.total = m_receptions;
    BroadcastStatistics& broadcast = statistics.broadcast.emplace(m_counts);
    if (total.manyDelays.count > total.delays.size())
    {
        total.delays.clear();
    }
    else
    {
        total.manyDelays = {};
    }
    std::sort(total.delays.begin(), total.delays.end());
    for (const Record& record : m_records)
    {
        Count(record, total, broadcast);
    }
    for (auto& [id, node] : statistics.nodes)
    {
        node.receptions = m_acceptedBy.count(id) > 0 ? m_acceptedBy.at(id) : 0;
        if (m_relayedBy.count(id) > 0)
        {
            node.relayed = m_relayedBy.at(id);
            node.relayedBytes = m_relayedBytesBy.at(id);
        }
    }
    statistics.overhead = m_overhead;
    statistics.dataHops = m_counts.transmissions;
    statistics.dataBytesOnAir = m_bytesOnAir;
    statistics.payloadBytesOnAir = m_payloadBytesOnAir;
}

} // namespace ns3::charging
