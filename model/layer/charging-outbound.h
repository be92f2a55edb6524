// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OUTBOUND_H
#define CHARGING_OUTBOUND_H

#include "charging-path.h"
#include "charging-route-finder.h"

#include "ns3/charging-cpu.h"

namespace ns3::charging
{

class Layer;
class Protocol;

/**
 * @ingroup charging
 * The sender's side of a Layer: it gets a segment its route, has it sealed, and hands it to IP.
 */
class Outbound
{
  public:
    /// Serve @p layer on @p ipv4, as the member @p self of @p registry, under @p protocol or none.
    Outbound(Layer* layer,
             Ptr<Ipv4> ipv4,
             const Registry* registry,
             const Member* self,
             Protocol* protocol);

    /// Take paths from the node's source routing, through @p hooks, and not from routing tables.
    void UseSourceRouting(SourceRoutingHooks hooks);

    /// Send @p segment of @p flow and @p ipProtocol, which @p isCharged or free.
    void Send(Ptr<Packet> segment, const Flow& flow, uint8_t ipProtocol, bool isCharged);

    /// @return The path that a packet of this node for @p destination would take now.
    Path FindPath(Ipv4Address destination);

  private:
    struct Outgoing;

    /**
     * @param outgoing A packet of this node.
     * @param retry The step to run again once a route has been found.
     * @return Whether it has a route now. If not, it waits or has been dropped.
     */
    bool HasRoute(Ptr<Outgoing> outgoing, void (Outbound::*retry)(Ptr<Outgoing>));

    /// Queue @p outgoing for the CPU.
    void Sign(Ptr<Outgoing> outgoing);

    /// Hand @p outgoing to IP.
    void Transmit(Ptr<Outgoing> outgoing);

    Layer* m_layer;                                    ///< It owns this
    const Registry* m_registry;                        ///< The members
    const Member* m_self;                              ///< This node
    Protocol* m_protocol;                              ///< Null in an uncharged run
    RouteFinder m_routeFinder;                         ///< Waits for routes
    std::optional<SourceRoutingHooks> m_sourceRouting; ///< If the node has it
};

} // namespace ns3::charging

#endif // CHARGING_OUTBOUND_H
