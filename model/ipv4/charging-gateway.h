// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_GATEWAY_H
#define CHARGING_GATEWAY_H

#include "ns3/charging-registry.h"
#include "ns3/ipv4.h"

#include <set>
#include <utility>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Knows for which outsiders a node is the gateway. An outsider is a node without charging, and its
 * gateway is the last member on the route to it.
 */
class Gateway
{
  public:
    /// Work with the IP layer @p ipv4, for the members in @p registry.
    Gateway(Ptr<Ipv4> ipv4, const Registry* registry);

    /// @return Whether @p address is that of one node, which has no charging.
    bool IsOutsider(Ipv4Address address) const;

    /// @return Whether this node is the gateway to @p address.
    bool Serves(Ipv4Address address) const;

    /// @return Whether a packet of @p source that came in on @p device enters the network here.
    bool IsEntry(Ipv4Address source, const NetDevice& device) const;

    /**
     * A radio neighbour without charging must not ride at this node's cost, so it may only answer.
     * @return Whether this node pays for the packets that the @p outsider sends over @p device to
     * @p destination.
     */
    bool Admits(Ipv4Address outsider, const NetDevice& device, Ipv4Address destination) const;

    /// A packet of @p source leaves here for @p outsider.
    void NoteExit(Ipv4Address source, Ipv4Address outsider);

  private:
    /// @return The node's route to @p destination, or null.
    Ptr<Ipv4Route> FindRoute(Ipv4Address destination) const;

    /// @return Whether another member is on the link of @p device.
    bool HasMembers(const NetDevice& device) const;

    Ptr<Ipv4> m_ipv4;                                          ///< The node's IP layer
    const Registry* m_registry;                                ///< The members
    std::set<std::pair<Ipv4Address, Ipv4Address>> m_addressed; ///< Each source, and its outsider
};

} // namespace ns3::charging

#endif // CHARGING_GATEWAY_H
