// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PATH_H
#define CHARGING_PATH_H

#include "charging-drop-reason.h"
#include "charging-registry.h"

#include "ns3/ipv4-route.h"
#include "ns3/packet.h"

#include <functional>

namespace ns3::charging
{

/// The relays on the way to a destination, or why they are not known.
struct Path
{
    std::vector<Ipv4Address> relays; ///< In order, without sender and destination
    DropReason failure{nullptr};     ///< Null if the path is whole
};

/// What the layer needs of a routing protocol whose senders choose the whole path.
struct SourceRoutingHooks
{
    /// The IP protocol number under which it carries packets.
    uint8_t ipProtocol{0};

    /// Gives the known route to a destination with both its ends, or null.
    std::function<const std::vector<Ipv4Address>*(Ipv4Address)> find;

    /// Makes a packet take such a route, even if another is known by the time it leaves.
    std::function<void(Ptr<Packet>, const std::vector<Ipv4Address>&)> pin;
};

/// @return The neighbour that @p route hands a packet for @p destination to.
Ipv4Address GetNextHop(const Ipv4Route& route, Ipv4Address destination);

/// @return Whether @p route is an on-demand protocol's way of saying "not yet known".
bool IsPlaceholder(const Ipv4Route& route);

/**
 * Read a path from the nodes' routing tables, as if a route reply had listed it. No real node
 * could.
 *
 * @param registry The members; the path may lead through no one else.
 * @param source The sender.
 * @param destination The destination.
 * @return The path.
 */
Path WalkRoutingTables(const Registry& registry, Ipv4Address source, Ipv4Address destination);

} // namespace ns3::charging

#endif // CHARGING_PATH_H
