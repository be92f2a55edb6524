// SPDX-License-Identifier: GPL-2.0-only

// The study's route-length scenario: 100 nodes walk about a square kilometre, and eight pairs at a
// time exchange packets. The radius decides how long the routes are, and so which scheme is
// cheaper.

#include "ns3/charging-broadcast-traffic.h"
#include "ns3/charging-experiment.h"
#include "ns3/charging-movement.h"

using namespace ns3;
using namespace ns3::charging;

namespace
{

void
Simulate(int argc, char* argv[])
{
    Options options(__FILE__, "A mobile ad hoc network with charged flows between random nodes.");
    Experiment experiment("manet", options, {"aodv", "olsr", "dsdv", "source", "shortest"}, 1);
    experiment.network.mayBypassStack = true; // Remove this to watch or shape IP on relays.
    Movement movement;
    movement.AddOptions(options);
    ConnectionPattern pattern;
    options.Add("radius", "Metres that a radio reaches", experiment.network.radius, 1, 100000)
        .In("m");
    options.Add("flows",
                "Flows at a time, or senders of broadcasts",
                pattern.concurrent,
                1,
                MAX_NODES);
    options.Add("flow-duration", "Mean seconds that a flow lasts", pattern.meanSeconds, 1, 1e6)
        .In("s");
    experiment.Parse(argc, argv);

    const double flowSeconds = pattern.concurrent * experiment.duration;
    if (!experiment.traffic.IsBroadcast() &&
        flowSeconds * std::min(1 / pattern.meanSeconds, experiment.traffic.rate) > 1e5)
    {
        throw ConfigError("more than the limit of 100,000 flows in one run; raise --flow-duration, "
                          "or shorten the run");
    }
    experiment.Prepare(flowSeconds * experiment.traffic.rate);

    const NodeContainer nodes = movement.CreateNodes(experiment.deployment.GetAccessPoint());
    experiment.ownSettings = movement.Describe();
    const double rate = experiment.traffic.rate;
    const Time from = experiment.GetStart();
    const Time until = experiment.GetEnd();
    experiment.Run(
        nodes,
        experiment.traffic.IsBroadcast()
            ? DrawSenders(pattern.concurrent, nodes, rate, from, until, streams::TRAFFIC)
            : DrawConnections(pattern, nodes.GetN(), rate, from, until, streams::TRAFFIC));
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Simulate, argc, argv);
}
