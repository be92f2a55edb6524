// SPDX-License-Identifier: GPL-2.0-only

#include "charging-totals.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

namespace
{

/// Beyond so many, the delays of broadcasts go into a sketch.
constexpr size_t MAX_EXACT_DELAYS = 200000;

void
AddDelay(TrafficStatistics& traffic, Time delay)
{
    traffic.manyDelays.count > 0 ? traffic.manyDelays.Add(delay) : traffic.delays.push_back(delay);
}

} // namespace

Totals::Row&
Totals::GetRow(uint32_t id)
{
    if (id >= m_rows.size())
    {
        m_rows.resize(id + 1);
    }
    return m_rows[id] ? *m_rows[id] : m_rows[id].emplace();
}

const NodeStatistics&
Totals::GetNode(uint32_t id)
{
    return GetRow(id);
}

void
Totals::NoteTraffic()
{
    if (!std::exchange(m_hasTraffic, true))
    {
        m_routing = {};
    }
    m_sums.routing = m_routing;
}

void
Totals::OnStep(const Step& step)
{
    if (step.kind == Step::SENT)
    {
        NoteTraffic();
    }
}

void
Totals::OnHop(const Hop& hop)
{
    const uint64_t bytes = hop.bytes;
    const uint64_t packets = hop.countsPacket ? 1 : 0;
    if (hop.cargo != Hop::OWN && hop.cargo != Hop::RELAYED)
    {
        m_sums.otherBytesOnAir += bytes;
        if (hop.cargo == Hop::ROUTING)
        {
            m_routing.packets += packets;
            m_routing.bytes += bytes;
        }
        m_uploads.bytesOnAir += hop.cargo == Hop::UPLOAD ? bytes : 0;
        m_certificates.bytesOnAir += hop.cargo == Hop::CERTIFICATE ? bytes : 0;
        return;
    }
    NoteTraffic();
    m_sums.dataBytesOnAir += bytes;
    m_sums.dataHops += packets;
    m_sums.payloadBytesOnAir += packets * hop.payloadBytes;
    if (hop.cargo == Hop::RELAYED)
    {
        GetRow(hop.node).relayed += packets;
        GetRow(hop.node).relayedBytes += bytes;
    }
    if (hop.isBroadcast)
    {
        m_sums.broadcast->transmissions += packets;
    }
}

void
Totals::OnFate(const Fate& fate)
{
    const auto count = [this, &fate](TrafficStatistics& traffic) {
        ++traffic.sent;
        traffic.sentBytes += fate.payloadBytes;
        traffic.firstSent = Min(traffic.firstSent, fate.sent);
        if (fate.receptions > 0)
        {
            ++traffic.delivered;
            ++traffic.deliveredByRelays[fate.relays];
            traffic.deliveredBytes += fate.payloadBytes;
            traffic.altered += fate.isAltered ? 1 : 0;
        }
        else if (fate.isInFlight)
        {
            ++traffic.inFlight;
        }
        else
        { // Wifi empties its queue without a word when it is turned off.
            ++traffic.dropped[fate.reason                     ? fate.reason
                              : GetRow(fate.lastNode).emptyAt ? drop::BATTERY_EMPTY
                                                              : drop::UNTRACED];
        }
    };
    count(m_sums.total);
    if (fate.flow)
    {
        count(m_sums.flows[*fate.flow]);
        return;
    }
    // A node may come into range while the message waits.
    m_sums.broadcast->audience += std::max(fate.audience, fate.receptions);
    m_sums.broadcast->receptions += fate.receptions;
}

void
Totals::OnReception(const Reception& reception)
{
    TrafficStatistics& total = m_sums.total;
    total.delayParts += reception.parts;
    total.lastDelivered = Max(total.lastDelivered, reception.time);
    if (!reception.flow)
    {
        ++*GetRow(reception.node).receptions;
        AddDelay(total, reception.delay);
        if (total.delays.size() > MAX_EXACT_DELAYS)
        {
            for (const Time& delay : std::exchange(total.delays, {}))
            {
                total.manyDelays.Add(delay);
            }
        }
        return;
    }
    TrafficStatistics& flow = m_sums.flows[*reception.flow];
    if (!flow.delays.empty())
    {
        flow.jitterSum += Abs(reception.delay - flow.delays.back());
        ++flow.jitterCount;
    }
    flow.delays.push_back(reception.delay);
    flow.delayParts += reception.parts;
    flow.lastDelivered = Max(flow.lastDelivered, reception.time);
}

void
Totals::OnSample(uint32_t id, Quantity quantity, double amount, Time time)
{
    Row& node = GetRow(id);
    const auto count = static_cast<uint64_t>(amount);
    switch (quantity)
    {
    case Quantity::SIGNING:
    case Quantity::VERIFYING:
        (quantity == Quantity::SIGNING ? node.signs : node.verifies) += count;
        [[fallthrough]];
    case Quantity::OTHER_WORK:
        node.cpuTime += time;
        break;
    case Quantity::CONTROL_WORK:
        node.controlOperations += count;
        node.controlCpuTime += time;
        break;
    case Quantity::RELAY_WORK:
        node.relayCpuTime += time;
        break;
    case Quantity::JOB: {
        const Time now = Simulator::Now();
        node.busySince = now > node.busyUntil ? now : node.busySince;
        node.busyUntil = now + time;
        node.longestBusy = Max(node.longestBusy, node.busyUntil - node.busySince);
        break;
    }
    case Quantity::ENERGY:
        node.cpuJoules = node.cpuJoules.value_or(0) + amount;
        break;
    case Quantity::QUEUE:
        node.longestQueue = std::max<uint32_t>(node.longestQueue, count);
        break;
    case Quantity::EMPTY:
        node.emptyAt = node.emptyAt.value_or(Simulator::Now());
        break;
    case Quantity::PAYLOAD:
        ++m_sums.overhead.packets;
        m_sums.overhead.bytes -= count;
        break;
    case Quantity::PACKED:
        m_sums.overhead.bytes += count;
        break;
    case Quantity::AIR_TIME:
        node.transmitTime += time;
        break;
    case Quantity::CONTROL_MESSAGE:
        ++m_sums.controlMessages;
        break;
    case Quantity::UPLOAD:
        ++m_uploads.batches;
        m_uploads.reportBytes += count;
        break;
    case Quantity::REPEAT:
        ++m_uploads.repeats;
        break;
    case Quantity::ACKNOWLEDGEMENT:
        ++m_uploads.acknowledged;
        m_uploads.delaySum += time;
        m_uploads.longestDelay = Max(m_uploads.longestDelay, time);
        break;
    case Quantity::LOST_REPORT:
        ++m_uploads.overflowed;
        break;
    case Quantity::CERTIFICATE:
        ++m_certificates.issued;
        break;
    case Quantity::CHECK:
        ++m_certificates.verified;
        m_certificates.rejected += count;
        break;
    case Quantity::STRAY_BEACON:
        ++*node.receptions;
        ++m_sums.broadcast->beyondRadius;
        break;
    case Quantity::MEETING: {
        auto& trust = m_sums.broadcast->trust;
        (trust ? *trust : trust.emplace()).met += count;
        break;
    }
    case Quantity::TRUST: {
        TrustStatistics& trust = *m_sums.broadcast->trust;
        ++trust.trusted;
        trust.waitSum += time;
        trust.longestWait = Max(trust.longestWait, time);
        break;
    }
    case Quantity::BROADCASTS:
        node.receptions = node.receptions.value_or(0);
        (m_sums.broadcast ? *m_sums.broadcast : m_sums.broadcast.emplace()).copies += count;
        break;
    }
}

void
Totals::OnRefusal(uint32_t id, Refused what, DropReason reason)
{
    if (what != Refused::UNSENT)
    {
        ++GetRow(id).refused[reason];
    }
    if (what != Refused::PACKET)
    {
        ++(what == Refused::MESSAGE ? m_sums.otherDropped : m_sums.broadcast->refused)[reason];
    }
}

Statistics
Totals::Take()
{
    TrafficStatistics& total = m_sums.total;
    total.delays.reserve(m_sums.broadcast ? 0 : total.delivered);
    for (auto& [ends, flow] : m_sums.flows)
    {
        total.jitterSum += flow.jitterSum;
        total.jitterCount += flow.jitterCount;
        std::sort(flow.delays.begin(), flow.delays.end());
        for (const Time& delay : flow.delays)
        {
            AddDelay(total, delay);
        }
    }
    std::sort(total.delays.begin(), total.delays.end());
    for (uint32_t id = 0; id < m_rows.size(); ++id)
    {
        if (m_rows[id])
        {
            m_sums.nodes[id] = *m_rows[id];
        }
    }
    m_sums.uploads = m_uploads;
    m_sums.certificates = m_certificates;
    return std::move(m_sums);
}

} // namespace ns3::charging
