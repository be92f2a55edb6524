// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRANSIT_H
#define CHARGING_TRANSIT_H

#include "charging-gateway.h"
#include "charging-outbound.h"
#include "charging-reassembler.h"

#include "ns3/charging-protocol.h"
#include "ns3/ipv4-route.h"
#include "ns3/ipv4-routing-protocol.h"

namespace ns3::charging
{

class Layer;

/// A packet's stay at a relay: all that routing needs to take it on afterwards.
struct Passage : SimpleRefCount<Passage>
{
    Ipv4Header header;                                   ///< Its IP header
    Ptr<const NetDevice> device;                         ///< Where it came in
    Ipv4RoutingProtocol::UnicastForwardCallback forward; ///< IP's way on
    Ipv4RoutingProtocol::ErrorCallback error;            ///< IP's way out
    Ptr<Datagram> datagram;           ///< Set once a charged packet has passed its checks
    std::optional<Time> refusedSince; ///< When the protocol first held it back
};

/**
 * @ingroup charging
 * The relay's side of a Layer: it takes a packet in transit from its arrival to its next hop.
 */
class Transit
{
  public:
    /// The other parts of the node, which outlive this one.
    struct Parts
    {
        Layer* layer;                  ///< Checks, counts and drops
        const Registry* registry;      ///< The members
        Protocol* protocol;            ///< Null in an uncharged run
        Gateway* gateway;              ///< Knows the nodes without charging
        Outbound* outbound;            ///< Sends what enters the network here
        Ipv4RoutingProtocol* routing;  ///< The node's own, without the RoutingHook
        const Time* reassemblyTimeout; ///< How long fragments wait
    };

    /// @param parts The rest of the node.
    explicit Transit(const Parts& parts);

    /// See what @p packet is, and go on with its @p passage if it may pass.
    void Inspect(Ptr<const Packet> packet, const Ptr<Passage>& passage);

  private:
    struct CheckedForward;

    /// Pass on, charge or refuse @p segment, whose @p passage began with no charging header.
    void InspectPlain(Ptr<Packet> segment, const Passage& passage) const;

    /// Go on with the @p passage of the accepted @p datagram.
    void Forward(Ptr<Datagram> datagram, const Ptr<Passage>& passage) const;

    /// Hand the charged packet of @p passage to routing, whose choice is then checked.
    void Depart(const Ptr<Passage>& passage) const;

    /// End the @p passage of @p packet: routing is to @p forward it.
    void Resume(const Ptr<const Packet>& packet,
                const Passage& passage,
                const Ipv4RoutingProtocol::UnicastForwardCallback& forward) const;

    /// @return The route that @p passage takes for routing's @p route; null if it takes none now.
    Ptr<Ipv4Route> Choose(const Ptr<Passage>& passage, Ptr<Ipv4Route> route) const;

    Parts m_node;              ///< The rest of the node
    Reassembler m_reassembler; ///< Joins fragments
};

} // namespace ns3::charging

#endif // CHARGING_TRANSIT_H
