// SPDX-License-Identifier: GPL-2.0-only

// One flow along a line of relays, where every figure can be checked by hand:
//
//     node 0 ---- node 1 ---- ... ---- node n ---- node n + 1
//     sender      relays                           destination

#include "ns3/charging-experiment.h"
#include "ns3/double.h"
#include "ns3/mobility-helper.h"
#include "ns3/uinteger.h"

#include <cmath>

using namespace ns3;
using namespace ns3::charging;

namespace
{

void
Simulate(int argc, char* argv[])
{
    uint32_t relays = 2;
    uint32_t packets = 50;
    Options options(
        __FILE__,
        "One charged flow along a line, in which each node reaches only its neighbours.");
    options.Add("relays", "Nodes between sender and destination", relays, 0, 60);
    options.Add("packets",
                "Packets to send, unless --duration is given and ends first",
                packets,
                1,
                50000000);
    // Nothing moves, so a minute of warm-up costs little, and OLSR and DSDV need it.
    Experiment experiment("line",
                          options,
                          {"static", "aodv", "olsr", "dsdv", "source", "shortest"},
                          60);
    experiment.Parse(argc, argv);
    if (options.WasGiven("download-share"))
    {
        throw ConfigError("line has no --download-share, as its one flow starts at node 0; for a "
                          "download, give --access-point 0");
    }

    const double rate = experiment.traffic.rate;
    double messages = packets;
    if (options.WasGiven("duration"))
    {
        const double inTime = std::ceil(experiment.duration * rate - 1e-9);
        messages = options.WasGiven("packets") ? std::min(messages, inTime) : inTime;
    }
    packets = static_cast<uint32_t>(std::min<double>(messages, UINT32_MAX));
    experiment.duration = messages / rate;
    if (experiment.duration > 1e6)
    {
        throw ConfigError("more than the limit of a million seconds of traffic; lower --packets, "
                          "or raise --rate");
    }
    experiment.Prepare(messages);

    NodeContainer nodes(relays + 2);
    MobilityHelper mobility;
    mobility.SetPositionAllocator("ns3::GridPositionAllocator",
                                  "DeltaX",
                                  DoubleValue(0.8 * experiment.network.radius),
                                  "GridWidth",
                                  UintegerValue(nodes.GetN()));
    mobility.Install(nodes);

    experiment.Run(nodes, {{0, relays + 1, experiment.GetStart(), packets}});
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Simulate, argc, argv);
}
