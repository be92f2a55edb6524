// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-routing-helper.h"

#include "ns3/charging-error.h"
#include "ns3/node.h"
#include "ns3/shortest-routing.h"

#include <cmath>

namespace ns3::charging
{

ShortestRoutingHelper::ShortestRoutingHelper()
    : m_map(ns3::Create<ShortestRouteMap>(std::nullopt))
{
}

ShortestRoutingHelper::ShortestRoutingHelper(double range)
    : m_map(ns3::Create<ShortestRouteMap>(range))
{
    if (!std::isfinite(range) || range <= 0)
    {
        throw ConfigError("shortest routing needs a range above zero metres");
    }
}

ShortestRoutingHelper*
ShortestRoutingHelper::Copy() const
{
    return new ShortestRoutingHelper(*this);
}

Ptr<Ipv4RoutingProtocol>
ShortestRoutingHelper::Create(Ptr<Node> node) const
{
    const auto routing = CreateObject<ShortestRouting>(m_map);
    node->AggregateObject(routing);
    return routing;
}

} // namespace ns3::charging
