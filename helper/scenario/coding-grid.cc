// SPDX-License-Identifier: GPL-2.0-only

#include "coding-grid.h"

#include "charging-bench.h"

#include "ns3/boolean.h"
#include "ns3/charging-listener.h"
#include "ns3/coding-peer.h"
#include "ns3/config.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <cstring>

namespace ns3::charging::coding
{

namespace
{

constexpr double SPACING = 200;
constexpr double RANGE = 350;
/// Longer than any queue of work. Nothing is periodic, so the wait costs no events.
constexpr double DRAIN_SECONDS = 1e9;

/// Feeds the source, and holds what comes out against it.
struct Observer
{
    void Send(Ptr<Peer> source, uint32_t bytes, Time interval)
    {
        Bytes data(bytes);
        std::generate(data.begin(), data.end(), [this] {
            return random->GetInteger(0, UINT8_MAX);
        });
        source->Send(data, interval);
        sent.emplace_back(Simulator::Now(), std::move(data));
    }

    void OnDecode(uint32_t generation, const Bytes& data)
    {
        if (data == sent.at(generation).second)
        {
            outcome.delaysMs[generation] =
                ToMilliseconds(Simulator::Now() - sent[generation].first);
        }
        else
        {
            ++outcome.decodedWrongly;
        }
    }

    static void OnDiscard(Observer* self, uint32_t node, const char* reason)
    {
        ++(std::strcmp(reason, drop::CPU_QUEUE_FULL) == 0 ? self->outcome.overloaded
                                                          : self->outcome.pollutedByNode[node]);
    }

    static void OnTx(Observer* self, uint32_t distance, Ptr<const Packet> packet)
    {
        double& mean = self->outcome.meanBytesByDistance[distance];
        mean += (packet->GetSize() - mean) / ++self->packets[distance];
    }

    Ptr<UniformRandomVariable> random{CreateObject<UniformRandomVariable>()};
    std::vector<std::pair<Time, Bytes>> sent;
    std::map<uint32_t, uint64_t> packets;
    GridOutcome outcome;
};

std::vector<Vector>
LayOut(const Grid& grid)
{
    const double middle = (grid.rows - 1) * SPACING / 2;
    std::vector<Vector> places{{0, middle, 0}};
    for (uint32_t column = 1; column < grid.hops; ++column)
    {
        for (uint32_t row = 0; row < grid.rows; ++row)
        {
            places.emplace_back(column * SPACING, row * SPACING, 0);
        }
    }
    places.emplace_back(grid.hops * SPACING, middle, 0);
    return places;
}

} // namespace

GridOutcome
SimulateGrid(Grid grid)
{
    const auto places = LayOut(grid);
    if (grid.polluter && (*grid.polluter < 1 || *grid.polluter + 2 > places.size()))
    {
        throw ConfigError(grid.hops == 1 ? "one hop has no relay that could pollute"
                                         : "the polluter must be a relay, from 1 to " +
                                               std::to_string(places.size() - 2));
    }
    grid.parameters.maxHops = grid.hops + 1; // The destination may combine once more, to check.
    const auto protection = Protection::Make(grid.parameters);
    const Costs costs = Costs::Find(*CostTable::Load(grid.device), grid.parameters, grid.slowdown);

    NetworkSettings network;
    network.radio = grid.radio;
    network.routing = "static";
    network.radius = RANGE;
    const Bench bench(places, network);
    if (grid.radio == "wifi")
    {
        Config::Set("/NodeList/*/DeviceList/0/RemoteStationManager/NonUnicastMode",
                    StringValue("DsssRate2Mbps"));
    }
    else
    {
        Config::Set("/NodeList/*/DeviceList/0/BroadcastRate", StringValue("2Mbps"));
    }

    Observer observer;
    observer.random->SetStream(streams::TRAFFIC);
    int64_t stream = streams::CHARGING;
    for (uint32_t i = 0; i < places.size(); ++i)
    {
        const auto distance = static_cast<uint32_t>(places[i].x / SPACING);
        const auto peer = CreateObjectWithAttributes<Peer>("Distance",
                                                           UintegerValue(distance),
                                                           "IsDestination",
                                                           BooleanValue(distance == grid.hops),
                                                           "Pollutes",
                                                           BooleanValue(i == grid.polluter),
                                                           "ExtraBlocks",
                                                           UintegerValue(grid.extraBlocks));
        peer->Install(bench.nodes.Get(i), grid.parameters, protection, costs);
        stream += peer->AssignStreams(stream);
        Listen(peer, "Decode", &Observer::OnDecode, &observer);
        peer->TraceConnectWithoutContext("Discard",
                                         MakeBoundCallback(&Observer::OnDiscard, &observer, i));
        peer->TraceConnectWithoutContext("Tx",
                                         MakeBoundCallback(&Observer::OnTx, &observer, distance));
    }

    const Time interval = Seconds(8 * BLOCK_BYTES / grid.streamKbps / 1e3);
    Time start = Seconds(1);
    for (uint32_t generation = 0; generation < grid.generations; ++generation)
    {
        Simulator::ScheduleWithContext(0,
                                       start,
                                       &Observer::Send,
                                       &observer,
                                       bench.nodes.Get(0)->GetObject<Peer>(),
                                       grid.parameters.blocks * BLOCK_BYTES,
                                       interval);
        start += interval * grid.parameters.blocks + Seconds(grid.pauseSeconds);
    }
    RunFor(start + Seconds(DRAIN_SECONDS));
    return observer.outcome;
}

} // namespace ns3::charging::coding
