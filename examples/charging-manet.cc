// SPDX-License-Identifier: GPL-2.0-only

// The study's route-length scenario: 100 nodes walk about a square kilometre, and eight pairs at a
// time exchange packets. The radius decides how long the routes are, and so which scheme is
// cheaper.

#include "ns3/charging-experiment.h"
#include "ns3/double.h"
#include "ns3/mobility-helper.h"
#include "ns3/pointer.h"
#include "ns3/random-variable-stream.h"

using namespace ns3;
using namespace ns3::charging;

namespace
{

/// Random waypoint movement from a uniform start.
struct Movement
{
    double side{1000};
    double minSpeed{1};
    double maxSpeed{2};
    double pause{0};
};

PointerValue
Uniform(double min, double max)
{
    return PointerValue(CreateObjectWithAttributes<UniformRandomVariable>("Min",
                                                                          DoubleValue(min),
                                                                          "Max",
                                                                          DoubleValue(max)));
}

void
InstallMovement(const NodeContainer& nodes,
                const Movement& movement,
                std::optional<uint32_t> accessPoint)
{
    // Each node has its own streams, so its walk does not depend on any other's.
    int64_t stream = streams::MOBILITY;
    const auto square = [&movement] {
        return CreateObjectWithAttributes<RandomRectanglePositionAllocator>(
            "X",
            Uniform(0, movement.side),
            "Y",
            Uniform(0, movement.side));
    };
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto start = square();
        stream += start->AssignStreams(stream); // Before Install, which draws from it.
        MobilityHelper mobility;
        mobility.SetPositionAllocator(start);
        if ((*node)->GetId() == accessPoint)
        { // It stands in the middle.
            mobility.SetPositionAllocator("ns3::GridPositionAllocator",
                                          "MinX",
                                          DoubleValue(movement.side / 2),
                                          "MinY",
                                          DoubleValue(movement.side / 2));
        }
        else if (movement.maxSpeed > 0)
        {
            mobility.SetMobilityModel("ns3::RandomWaypointMobilityModel",
                                      "PositionAllocator",
                                      PointerValue(square()),
                                      "Speed",
                                      Uniform(movement.minSpeed, movement.maxSpeed),
                                      "Pause",
                                      Uniform(movement.pause, movement.pause));
        }
        mobility.Install(*node);
        mobility.AssignStreams(*node, stream);
        stream += 8;
    }
}

void
Simulate(int argc, char* argv[])
{
    uint32_t nodeCount = 100;
    Movement movement;
    ConnectionPattern pattern;
    Options options(__FILE__, "A mobile ad hoc network with charged flows between random nodes.");
    Experiment experiment("manet", options, {"aodv", "olsr", "dsdv", "source"}, 1);
    options.Add("nodes", "Number of nodes", nodeCount, 2, 10000);
    options.Add("side", "Side of the square in metres", movement.side, 1, 100000);
    options.Add("radius", "Metres that a radio reaches", experiment.network.radius, 1, 100000);
    options.Add("min-speed", "Lowest speed in m/s", movement.minSpeed, 0, 100);
    options.Add("max-speed",
                "Highest speed in m/s; 0 for nodes that stand still",
                movement.maxSpeed,
                0,
                100);
    options.Add("pause", "Seconds of rest at each waypoint", movement.pause, 0, 1e6);
    options.Add("flows", "Flows at a time", pattern.concurrent, 1, 1000);
    options.Add("flow-duration", "Mean seconds that a flow lasts", pattern.meanSeconds, 1, 1e6);
    experiment.Parse(argc, argv);

    if (movement.maxSpeed == 0 && !options.WasGiven("min-speed"))
    {
        movement.minSpeed = 0;
    }
    if (movement.minSpeed > movement.maxSpeed ||
        (movement.maxSpeed > 0 && movement.minSpeed < 0.01))
    {
        throw ConfigError("--min-speed must be from 0.01 to --max-speed, or both must be 0");
    }
    const double flowSeconds = pattern.concurrent * experiment.duration;
    if (flowSeconds / pattern.meanSeconds > 1e5)
    {
        throw ConfigError("more than the limit of 100,000 flows in one run; raise --flow-duration, "
                          "or shorten the run");
    }
    experiment.Prepare(flowSeconds * experiment.traffic.rate);

    NodeContainer nodes(nodeCount);
    InstallMovement(nodes, movement, experiment.deployment.GetAccessPoint());
    experiment.Run(nodes,
                   DrawConnections(pattern,
                                   nodeCount,
                                   experiment.traffic.rate,
                                   experiment.GetStart(),
                                   experiment.GetEnd(),
                                   streams::TRAFFIC));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Simulate, argc, argv);
}
