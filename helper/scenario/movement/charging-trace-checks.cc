// SPDX-License-Identifier: GPL-2.0-only

#include "charging-trace-checks.h"

#include "charging-traveller.h"

#include "ns3/charging-error.h"

#include <iostream>

namespace ns3::charging
{

void
CheckTrace(const NodeContainer& nodes,
           const Options& options,
           std::optional<uint32_t> accessPoint,
           Time from,
           Time until)
{
    if (!nodes.Get(0)->GetObject<Traveller>())
    {
        return;
    }
    uint32_t absentees = 0;
    double lastMove = 0;
    bool namesNodes = accessPoint || options.WasGiven("cheat");
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const Itinerary& itinerary = nodes.Get(i)->GetObject<Traveller>()->GetItinerary();
        const Itinerary::Stay stay = itinerary.FindStay(from.GetSeconds());
        const bool isEverAbsent = stay.from > from.GetSeconds() || stay.until < until.GetSeconds();
        if (isEverAbsent && i == accessPoint)
        {
            throw ConfigError(
                "--access-point must be a node that is present while there is traffic, and node " +
                std::to_string(i) + " is not");
        }
        if (namesNodes && itinerary.label != std::to_string(i))
        {
            std::cerr << "warning: options count the nodes from 0 without gaps, so their node " << i
                      << " is the file's '" << itinerary.label << "'\n";
            namesNodes = false;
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

} // namespace ns3::charging
