// SPDX-License-Identifier: GPL-2.0-only

#include "charging-trace-checks.h"

#include "charging-traveller.h"

#include "ns3/charging-error.h"
#include "ns3/charging-topology.h"

#include <algorithm>
#include <iostream>

namespace ns3::charging
{

void
CheckTrace(const NodeContainer& nodes,
           const Options& options,
           const NodeContainer& accessPoints,
           Time from,
           Time until)
{
    if (!nodes.Get(0)->GetObject<Traveller>())
    {
        return;
    }
    uint32_t absentees = 0;
    double lastMove = 0;

    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const Itinerary& itinerary = nodes.Get(i)->GetObject<Traveller>()->GetItinerary();
        const Itinerary::Stay stay = itinerary.FindStay(from.GetSeconds());
        const bool isEverAbsent = stay.from > from.GetSeconds() || stay.until < until.GetSeconds();
        if (isEverAbsent && std::count(accessPoints.Begin(), accessPoints.End(), nodes.Get(i)) > 0)
        {
            throw ConfigError(
                "--access-point must be a node that is present while there is traffic, and node " +
                std::to_string(i) + " is not");
        }
        absentees += isEverAbsent ? 1 : 0;
        lastMove = std::max(lastMove, itinerary.waypoints.back().seconds);
        for (const auto& [comes, leaves] : itinerary.stays)
        {
            lastMove = std::max(lastMove, leaves == NEVER ? comes : leaves);
        }
    }
    if (absentees > 0)
    {
        std::cerr << "warning: by the trace, " << absentees << " of the " << nodes.GetN()
                  << " nodes are absent for some or all of the traffic\n";
    }
    if (options.WasGiven("movement") && lastMove < until.GetSeconds())
    {
        std::cerr << "warning: the trace ends " << lastMove
                  << " s into the run, and nodes that are still there stand still\n";
    }
}

std::string
GetLabel(const Node& node)
{
    const auto topology = Topology::Of(node);
    const auto traveller = node.GetObject<Traveller>();
    return topology    ? topology->GetSite(node.GetId()).name
           : traveller ? traveller->GetItinerary().label
                       : std::to_string(node.GetId());
}

void
WarnOfOtherLabels(const NodeContainer& nodes)
{
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        if (const std::string label = GetLabel(*nodes.Get(i)); label != std::to_string(i))
        {
            std::cerr << "warning: options count the nodes from 0 without gaps, so their node " << i
                      << " is the file's '" << label << "'\n";
            return;
        }
    }
}

} // namespace ns3::charging
