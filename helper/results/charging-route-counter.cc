// SPDX-License-Identifier: GPL-2.0-only

#include "charging-route-counter.h"

namespace ns3::charging
{

void
RouteCounter::OnStep(const Step& step)
{
    if (step.kind == Step::REFUSED)
    {
        return; // A copy of the packet may still arrive.
    }
    if (auto& visits = m_visits[step.number]; visits.empty() || visits.back() != step.node)
    {
        visits.push_back(step.node);
    }
    if (step.kind == Step::DELIVERED)
    {
        ++m_packets[m_visits.extract(step.number).mapped()];
    }
}

Json
RouteCounter::ToJson() const
{
    Json routes = Json::Array();
    for (const auto& [nodes, packets] : m_packets)
    {
        Json route;
        route["nodes"] = Json::Array(nodes);
        route["packets"] = packets;
        routes.Append(route);
    }
    return routes;
}

} // namespace ns3::charging
