// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTE_FINDER_H
#define CHARGING_ROUTE_FINDER_H

#include "ns3/charging-datagram.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4.h"

#include <functional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Lets a sender wait for an on-demand route while it keeps the packet.
 *
 * The routing protocol queues an empty stand-in. The packet itself would be lost without a trace
 * there: AODV and DSDV discard a packet whose UID they already hold, and TCP segments share UIDs.
 */
class RouteFinder
{
  public:
    /// The answer that can be given at once.
    struct Answer
    {
        Ptr<Ipv4Route> route;  ///< The route, if there is one now
        bool isPending{false}; ///< If not: whether the search goes on
    };

    /// @param ipv4 The node's IP layer.
    explicit RouteFinder(Ptr<Ipv4> ipv4);

    /**
     * @param flow Where from and where to.
     * @param later Called once if the answer is pending, with whether a route was found.
     *              It is not called once the finder is gone.
     * @return The answer so far.
     */
    Answer Find(const Flow& flow, std::function<void(bool found)> later) const;

  private:
    Ptr<Ipv4> m_ipv4;                                     ///< The node's IP layer
    std::shared_ptr<int> m_life{std::make_shared<int>()}; ///< Searches watch it expire
};

} // namespace ns3::charging

#endif // CHARGING_ROUTE_FINDER_H
