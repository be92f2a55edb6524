// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_ROUTING_HELPER_H
#define SHORTEST_ROUTING_HELPER_H

#include "ns3/ipv4-routing-helper.h"
#include "ns3/shortest-route-map.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Adds the ideal ShortestRouting to nodes; pass it to InternetStackHelper::SetRoutingHelper. All
 * nodes that get their routing from one helper, or from its copies, form one network.
 */
class ShortestRoutingHelper : public Ipv4RoutingHelper
{
  public:
    /// Go by the links of the nodes' disk radios.
    ShortestRoutingHelper();

    /// @param range Metres up to which the nodes' radios reach.
    /// @throws ConfigError unless that is a finite number above zero.
    explicit ShortestRoutingHelper(double range);

    ShortestRoutingHelper* Copy() const override;
    Ptr<Ipv4RoutingProtocol> Create(Ptr<Node> node) const override;

  private:
    Ptr<ShortestRouteMap> m_map; ///< What the nodes share
};

} // namespace ns3::charging

#endif // SHORTEST_ROUTING_HELPER_H
