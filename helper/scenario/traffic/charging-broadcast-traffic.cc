// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcast-traffic.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-helper.h"
#include "ns3/charging-traveller.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>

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

std::vector<std::pair<double, double>>
MeasureCpuLoads(const NodeContainer& nodes, Time start)
{
    std::vector<std::pair<double, double>> loads;
    const double from = start.GetSeconds();
    const double until = Simulator::Now().GetSeconds();
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto traveller = (*node)->GetObject<Traveller>();
        const double seconds =
            traveller ? traveller->GetItinerary().CountPresentSeconds(from, until) : until - from;
        const Time busy = (*node)->GetObject<Cpu>()->GetBusyTime();
        if (seconds > 0) // A node that leaves still works off its queue.
        {
            loads.emplace_back(seconds, std::min(1.0, busy.GetSeconds() / seconds));
        }
    }
    return loads;
}

void
AddLoads(BroadcastStatistics& broadcast,
         const TrafficSettings& traffic,
         const NodeContainer& nodes,
         const std::vector<std::pair<double, double>>& loads)
{
    double nodeSeconds = 0;
    double sum = 0;
    broadcast.maxCpuLoad = 0;
    for (const auto& [seconds, load] : loads)
    {
        nodeSeconds += seconds;
        sum += load;
        broadcast.maxCpuLoad = std::max(broadcast.maxCpuLoad, load);
    }
    broadcast.meanCpuLoad = loads.empty() ? 0 : sum / loads.size();
    const uint64_t followed =
        traffic.hopLimit ? broadcast.receptions : broadcast.audience + broadcast.beyondRadius;
    broadcast.senders = loads.empty() ? 0 : followed / (traffic.rate * nodeSeconds);

    const bool repeats = traffic.verifiesDuplicates && broadcast.receptions > 0;
    const double verifications =
        repeats ? static_cast<double>(broadcast.copies) / broadcast.receptions : 1;
    for (auto node = nodes.Begin(); node != nodes.End() && (*node)->GetObject<Signer>(); ++node)
    {
        const Cost& cost = *(*node)->GetObject<Signer>()->cost;
        const double bytesMs = cost.perByteUs.value_or(0) *
                               (Broadcaster::SIGNED_HEADER_BYTES + traffic.messageBytes) / 1e3;
        const double scale = (*node)->GetObject<Cpu>()->GetScale();
        const double spareMs = std::max(0.0, 1e3 / traffic.rate / scale - *cost.signMs - bytesMs);
        if (const double eachMs = verifications * (*cost.verifyMs + bytesMs); eachMs > 0)
        {
            broadcast.maxSenders =
                std::min(broadcast.maxSenders.value_or(INFINITY), spareMs / eachMs);
        }
    }
}

} // namespace ns3::charging
