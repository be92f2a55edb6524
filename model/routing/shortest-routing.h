// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_ROUTING_H
#define SHORTEST_ROUTING_H

#include "radio-routing.h"
#include "shortest-route-map.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Ideal routing for nodes with one radio: the fewest hops over the nodes' true positions, found on
 * demand and kept until a link breaks. It sends nothing and adds no header. No real protocol knows
 * as much. Install it with ShortestRoutingHelper.
 */
class ShortestRouting : public RadioRouting
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @param map What all nodes of the network share.
    explicit ShortestRouting(Ptr<ShortestRouteMap> map);

  private:
    Ptr<Ipv4Route> ChooseRoute(Ipv4Address destination, bool isOwn) override;
    void Review() override;
    void PrintRoutes(std::ostream& os) const override;
    void DoDispose() override;

    Ptr<ShortestRouteMap> m_map;      ///< The routes of all nodes
    std::optional<uint32_t> m_member; ///< This node's number there, once it has an address
};

} // namespace ns3::charging

#endif // SHORTEST_ROUTING_H
