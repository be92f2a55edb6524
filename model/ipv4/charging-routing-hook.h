// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTING_HOOK_H
#define CHARGING_ROUTING_HOOK_H

#include "ns3/charging-compat.h"
#include "ns3/ipv4-list-routing.h"

namespace ns3::charging
{

class Layer;

/**
 * @ingroup charging
 * Wraps a node's routing protocol, and shows the charging layer each packet in transit first.
 *
 * It is an Ipv4ListRouting because ns-3's helpers look inside that type, and no other, for the
 * protocol that they configure. It lists what the wrapped protocol lists, or else that protocol.
 */
class RoutingHook : public Ipv4ListRouting
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Go before the node's @p inner routing, which knows its IP layer already, for its @p layer.
    RoutingHook(Ptr<Ipv4RoutingProtocol> inner, Layer* layer);

    bool RouteInput(Ptr<const Packet> packet,
                    const Ipv4Header& header,
                    Ptr<const NetDevice> device,
                    RouteInputArg<UnicastForwardCallback> forward,
                    RouteInputArg<MulticastForwardCallback> multicast,
                    RouteInputArg<LocalDeliverCallback> deliver,
                    RouteInputArg<ErrorCallback> error) override;
    Ptr<Ipv4Route> RouteOutput(Ptr<Packet> packet,
                               const Ipv4Header& header,
                               Ptr<NetDevice> device,
                               Socket::SocketErrno& error) override;
    void SetIpv4(Ptr<Ipv4> ipv4) override;
    void PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const override;
    void AddRoutingProtocol(Ptr<Ipv4RoutingProtocol> protocol, int16_t priority) override;
    uint32_t GetNRoutingProtocols() const override;
    Ptr<Ipv4RoutingProtocol> GetRoutingProtocol(uint32_t index, int16_t& priority) const override;

  private:
    Ptr<Ipv4RoutingProtocol> m_inner; ///< The wrapped protocol
    Ptr<Ipv4ListRouting> m_innerList; ///< The same, if it is a list
    Layer* m_layer;                   ///< Not owned: the node owns both
};

} // namespace ns3::charging

#endif // CHARGING_ROUTING_HOOK_H
