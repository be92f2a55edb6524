// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_ROUTING_H
#define SHORTEST_ROUTING_H

#include "shortest-route-map.h"

#include "ns3/charging-compat.h"
#include "ns3/ipv4.h"

#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Ideal routing for nodes with one radio: the fewest hops over the nodes' true positions, found on
 * demand and kept until a link breaks. It sends nothing and adds no header. No real protocol knows
 * as much. Install it with ShortestRoutingHelper.
 */
class ShortestRouting : public Ipv4RoutingProtocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @param map What all nodes of the network share.
    explicit ShortestRouting(Ptr<ShortestRouteMap> map);

    /// @param isPresent Whether routes may lead to the node and through it.
    void SetPresent(bool isPresent);

    /// @return The route of a packet that this node sends to another, @p destination; or null.
    Ptr<Ipv4Route> FindRoute(Ipv4Address destination);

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
    void NotifyInterfaceUp(uint32_t interface) override;
    void NotifyInterfaceDown(uint32_t interface) override;
    void NotifyAddAddress(uint32_t interface, Ipv4InterfaceAddress address) override;
    void NotifyRemoveAddress(uint32_t interface, Ipv4InterfaceAddress address) override;
    void SetIpv4(Ptr<Ipv4> ipv4) override;
    void PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const override;

  private:
    void DoDispose() override;

    Ptr<ShortestRouteMap> m_map;        ///< The routes of all nodes
    std::optional<uint32_t> m_member;   ///< This node's number there, once it has an address
    Ptr<Ipv4> m_ipv4;                   ///< The node's IP layer
    Ptr<Ipv4Interface> m_radio;         ///< Its interface
    const NetDevice* m_device{nullptr}; ///< The device of that
    uint32_t m_interface{0};            ///< The index of the interface
    Ipv4Address m_address;              ///< Its address
};

} // namespace ns3::charging

#endif // SHORTEST_ROUTING_H
