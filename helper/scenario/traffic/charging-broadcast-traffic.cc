// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcast-traffic.h"

#include "ns3/charging-helper.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-loss-sources.h"
#include "ns3/charging-streams.h"
#include "ns3/charging-timeout.h"
#include "ns3/charging-traveller.h"
#include "ns3/disk-net-device.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::charging
{

namespace
{

/// Apart from the streams of connections, which have one for each flow.
constexpr int64_t FIRST_JITTER_STREAM = streams::TRAFFIC + 100000;

bool
IsPresent(Ptr<Node> node)
{
    return node->GetObject<Layer>()->IsPresent();
}

} // namespace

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
                                   double radius,
                                   std::vector<Connection> connections)
    : m_settings(std::move(settings)),
      m_nodes(nodes),
      m_radius(radius),
      m_connections(std::move(connections)),
      m_log(Stretch(Seconds(1), GetSlowdown(*nodes.Get(0)))) // Twice a radio's MaxDelay.
{
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        Equip(i);
        m_places.Add(nodes.Get(i)->GetObject<MobilityModel>());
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
BroadcastTraffic::Equip(uint32_t index)
{
    const Ptr<Node> node = m_nodes.Get(index);
    const auto ipv4 = node->GetObject<Ipv4>();
    const Layer* layer = PeekPointer(node->GetObject<Layer>());
    Broadcaster::Host host;
    host.radio = ipv4->GetNetDevice(1);
    host.address = ipv4->GetAddress(1, 0).GetLocal();
    host.signer = PeekPointer(node->GetObject<MessageSigner>());
    host.verifiesDuplicates = m_settings.verifiesDuplicates;
    host.relays = layer->GetBehaviour().RelaysUnpaid();
    if (!host.relays && m_settings.transport == "beacon")
    {
        throw ConfigError(
            "no node passes beacons on, so a --cheat that drops would have no effect");
    }
    host.isPresent = [layer] { return layer->IsPresent(); };
    host.report = [this, id = node->GetId()](auto step, const Journey& journey, uint32_t bytes) {
        m_log.Note(id, step, journey, bytes);
    };
    host.drop = [this](const Journey& journey, DropReason reason, bool isOwn) {
        m_log.NoteDrop(journey, reason, isOwn);
    };
    const auto broadcaster = CreateObject<Broadcaster>();
    broadcaster->Attach(std::move(host));
    broadcaster->AssignStreams(FIRST_JITTER_STREAM + index);
    node->AggregateObject(broadcaster);
    WatchLosses(node, [this, id = node->GetId()](const Loss& loss) { m_log.NoteUnsent(id, loss); });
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
    if (const auto sender = m_nodes.Get(connection.source); IsPresent(sender))
    {
        sender->GetObject<Broadcaster>()->Send(
            m_settings.transport == "flood" ? Broadcaster::FLOOD : Broadcaster::BEACON,
            m_settings.messageBytes,
            m_log.Add(m_settings.messageBytes, CountAudience(sender)));
    }
}

uint32_t
BroadcastTraffic::CountAudience(Ptr<Node> sender)
{
    if (m_settings.transport == "flood")
    {
        return std::count_if(m_nodes.Begin(), m_nodes.End(), IsPresent) - 1;
    }
    // Absent nodes are out of everyone's range.
    return m_places.Find(sender->GetObject<MobilityModel>()->GetPosition(), {m_radius}).size() - 1;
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

bool
BroadcastTraffic::IsFinished() const
{
    return m_log.IsQuiet();
}

std::optional<double>
BroadcastTraffic::FindMaxSenders(double verifications) const
{
    std::optional<double> least;
    for (auto node = m_nodes.Begin(); node != m_nodes.End(); ++node)
    {
        const auto signer = (*node)->GetObject<MessageSigner>();
        if (!signer)
        {
            return std::nullopt;
        }
        const Cost& cost = signer->GetCost();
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
BroadcastTraffic::Summarize(Statistics& statistics) const
{
    m_log.Summarize(statistics);
    BroadcastStatistics& broadcast = *statistics.broadcast;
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
