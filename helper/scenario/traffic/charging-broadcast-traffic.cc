// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcast-traffic.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-helper.h"
#include "ns3/charging-traveller.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::charging
{

std::vector<Connection>
DrawSenders(uint32_t senders,
            const NodeContainer& nodes,
            double rate,
            Time from,
            Time until,
            int64_t stream)
{
    if (senders > nodes.GetN())
    {
        throw ConfigError("--flows is the number of senders, and cannot be above the " +
                          std::to_string(nodes.GetN()) + " nodes");
    }
    const auto drawn =
        ChargingHelper::DrawNodes(nodes, static_cast<double>(senders) / nodes.GetN(), stream);
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(stream + 1);
    std::vector<Connection> connections;
    for (auto node = drawn.Begin(); node != drawn.End(); ++node)
    {
        const Time start = from + Seconds(random->GetValue() / rate);
        if (start < until)
        {
            const auto messages = std::ceil((until - start).GetSeconds() * rate);
            connections.push_back(
                {(*node)->GetId(), (*node)->GetId(), start, static_cast<uint64_t>(messages)});
        }
    }
    return connections;
}

BroadcastTraffic::BroadcastTraffic(TrafficSettings settings,
                                   const NodeContainer& nodes,

                                   std::vector<Connection> connections)
    : m_settings(std::move(settings)),
      m_nodes(nodes),

      m_connections(std::move(connections))
{
    const auto relays = [](Ptr<Node> node) { return node->GetObject<Broadcaster>()->relays; };
    if (m_settings.transport == "beacon" && !std::all_of(nodes.Begin(), nodes.End(), relays))
    {
        throw ConfigError(
            "no node passes beacons on, so a --cheat that drops would have no effect");
    }
    for (size_t i = 0; i < m_connections.size(); ++i)
    {
        Simulator::ScheduleWithContext(nodes.Get(m_connections[i].source)->GetId(),
                                       m_connections[i].start - Simulator::Now(),
                                       &BroadcastTraffic::Tick,
                                       this,
                                       i,
                                       uint64_t{0});
    }
}

void
BroadcastTraffic::Tick(size_t index, uint64_t count)
{
    const Connection& connection = m_connections[index];
    if (++count < connection.messages)
    {
        const Time next =
            connection.start + NanoSeconds(std::llround(1e9 * count / m_settings.rate));
        Simulator::Schedule(next - Simulator::Now(), &BroadcastTraffic::Tick, this, index, count);
    }
    const auto kind = m_settings.transport == "flood" ? Broadcaster::FLOOD : Broadcaster::BEACON;
    m_nodes.Get(connection.source)
        ->GetObject<Broadcaster>()
        ->Send(kind, Bytes(m_settings.messageBytes));
}

void
BroadcastTraffic::NotifyEnd(Time start)
{
    const double from = start.GetSeconds();
    const double until = Simulator::Now().GetSeconds();
    for (auto node = m_nodes.Begin(); node != m_nodes.End(); ++node)
    {
        const auto traveller = (*node)->GetObject<Traveller>();
        const double seconds =
            traveller ? traveller->GetItinerary().CountPresentSeconds(from, until) : until - from;
        const Time busy = (*node)->GetObject<Cpu>()->GetBusyTime();
        if (seconds > 0) // A node that leaves still works off its queue.
        {
            m_loads.push_back(std::min(1.0, busy.GetSeconds() / seconds));
            m_nodeSeconds += seconds;
        }
    }
}

std::optional<double>
BroadcastTraffic::FindMaxSenders(double verifications) const
{
    std::optional<double> least;
    for (auto node = m_nodes.Begin(); node != m_nodes.End(); ++node)
    {
        const auto signer = (*node)->GetObject<Signer>();
        if (!signer)
        {
            return std::nullopt;
        }
        const Cost& cost = *signer->cost;
        const double bytesMs = cost.perByteUs.value_or(0) *
                               (Broadcaster::SIGNED_HEADER_BYTES + m_settings.messageBytes) / 1e3;
        const double spareMs = std::max(0.0, 1e3 / m_settings.rate - *cost.signMs - bytesMs);
        if (const double eachMs = verifications * (*cost.verifyMs + bytesMs); eachMs > 0)
        {
            least = std::min(least.value_or(INFINITY), spareMs / eachMs);
        }
    }
    return least;
}

void
BroadcastTraffic::Summarize(BroadcastStatistics& broadcast) const
{
    broadcast.meanCpuLoad = broadcast.maxCpuLoad = broadcast.senders = 0;
    if (!m_loads.empty())
    {
        broadcast.meanCpuLoad =
            std::accumulate(m_loads.begin(), m_loads.end(), 0.0) / m_loads.size();
        broadcast.maxCpuLoad = *std::max_element(m_loads.begin(), m_loads.end());
        broadcast.senders = broadcast.audience / (m_settings.rate * m_nodeSeconds);
    }
    const bool repeats = m_settings.verifiesDuplicates && broadcast.receptions > 0;
    broadcast.maxSenders =
        FindMaxSenders(repeats ? static_cast<double>(broadcast.copies) / broadcast.receptions : 1);
}

} // namespace ns3::charging
