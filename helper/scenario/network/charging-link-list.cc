// SPDX-License-Identifier: GPL-2.0-only

#include "charging-link-list.h"

#include "ns3/charging-neighbour-index.h"
#include "ns3/charging-radio-traces.h"

#include <cmath>

namespace ns3::charging
{

Json
ListLinks(const NodeContainer& nodes)
{
    const LinkModel& links = *FindLinkModel(*nodes.Get(0)->GetDevice(0));
    if (links.IsPerfect())
    {
        return {};
    }
    Json rows = Json::Array();
    const auto add = [&rows](double from, double to, double quality, double reverse) {
        if (from < to)
        {
            rows.Append(Json::Array(std::vector{from,
                                                to,
                                                std::round(1e4 * quality) / 1e4,
                                                std::round(1e4 * reverse) / 1e4}));
        }
    };
    NeighbourIndex places;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        places.Add((*node)->GetObject<MobilityModel>());
    }
    for (uint32_t from = 0; from < nodes.GetN(); ++from)
    {
        if (links.topology)
        {
            for (const auto& link : links.topology->GetSite(from).links)
            {
                add(from, link.to, link.quality, link.reverse);
            }
            continue;
        }
        const Vector here = places.GetPlace(from, NowInNanos());
        for (const auto& [to, there] : places.Find(here, links.GetHorizon(links.GetReach())))
        {
            if (const double quality =
                    from < to ? links.GetQuality(from, to, SquaredDistance(here, there)) : 0;
                quality >= 0.1)
            {
                add(from, to, quality, quality);
            }
        }
    }
    return rows;
}

} // namespace ns3::charging
