// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTER_H
#define CHARGING_ROUTER_H

#include "ns3/charging-path.h"
#include "ns3/charging-registry.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4.h"

#include <optional>

namespace ns3::charging
{

/// @return The neighbour that @p route hands a packet for @p destination to.
Ipv4Address GetNextHop(const Ipv4Route& route, Ipv4Address destination);

/// @return Whether @p route is an on-demand protocol's way of saying "not yet known".
bool IsPlaceholder(const Ipv4Route& route);

/// @return The route that @p ipv4 has for @p header now, or null. It starts no search.
Ptr<Ipv4Route> LookUpRoute(Ipv4& ipv4, const Ipv4Header& header);

/**
 * @ingroup charging
 * All that charging asks of a node's routing. This class serves any protocol of ns-3, through its
 * routing tables. The module's own derive from it, and answer for themselves.
 */
class Router
{
  public:
    virtual ~Router() = default;

    /// @return The route that IP is to use for a packet of this node to @p destination, or null if
    /// there is none. Nothing, if only a packet can find that out, and may have to wait.
    virtual std::optional<Ptr<Ipv4Route>> FindRoute(Ipv4Address destination);

    /**
     * Tell the whole path. By default it is read from the nodes' tables, as no real node could.
     * @param registry The members; the path may lead through no one else.
     * @param source This node.
     * @param destination If that is no member, the last relay is the gateway to it.
     * @return The path.
     */
    virtual Path FindPath(const Registry& registry, Ipv4Address source, Ipv4Address destination);

    /// Make @p packet, which this node is about to send, carry the path of the nodes @p ahead.
    /// @return Whether it does. If not, each node must Steer() it.
    virtual bool Pin(Packet& packet, const std::vector<Ipv4Address>& ahead);

    /// @return The bytes that the routing adds to each frame of @p packet, which this node relays.
    virtual uint32_t CountHeaderBytes(const Packet& packet) const;

    /// @return The @p route of @p ipv4, but through @p neighbour; null if that cannot be.
    Ptr<Ipv4Route> Steer(Ipv4& ipv4, const Ipv4Route& route, const Member& neighbour) const;

    /// The IP protocol under which packets carry their paths, if they do. They can then neither be
    /// steered nor leave the members.
    std::optional<uint8_t> wrapper;
};

} // namespace ns3::charging

#endif // CHARGING_ROUTER_H
