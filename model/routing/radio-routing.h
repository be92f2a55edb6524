// SPDX-License-Identifier: GPL-2.0-only

#ifndef RADIO_ROUTING_H
#define RADIO_ROUTING_H

#include "charging-router.h"

#include "ns3/charging-compat.h"
#include "ns3/object-factory.h"

#include <cmath>
#include <functional>

namespace ns3::charging
{

/// @return The @p etx of a link in millionths, as routings add it up.
inline int64_t
ToEtxCost(double etx)
{
    return std::llround(1e6 * std::min(etx, 1e8));
}

/**
 * @ingroup charging
 * The base of routings for nodes with one radio, which keeps track of its interface and of the
 * node's presence. One that knows its next hops at once needs only ChooseRoute().
 */
class RadioRouting : public Ipv4RoutingProtocol, public Router
{
  public:
    /// What a route is to have least of.
    enum class Metric : uint8_t
    {
        HOPS, ///< Links
        ETX,  ///< Expected transmissions
        PRICE ///< What its relays ask
    };

    /// @return The attribute Metric.
    Metric GetMetric() const
    {
        return m_metric;
    }

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Fix its random streams, from @p stream on.
    /// @return How many were used.
    virtual int64_t AssignStreams(int64_t stream);

    /// @param isPresent Whether the node is in the network.
    void SetPresent(bool isPresent);

    std::optional<Ptr<Ipv4Route>> FindRoute(Ipv4Address destination) override;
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

    /// @internal
    /// Tells which timeouts the user has set, and which thus stay on a slow link.
    ObjectFactory maker;

    /// @internal
    /// Gives what the node asks for a relayed byte, in millionths of a credit.
    std::function<int64_t()> getPrice{[] { return 0; }};

  protected:
    void DoDispose() override;

    /// @return A route to @p destination through the neighbour @p gateway. Through the loopback
    /// address, the packet comes back to RouteInput().
    Ptr<Ipv4Route> MakeRoute(Ipv4Address destination, Ipv4Address gateway) const;

    /// @p deliver @p packet, which has come in on @p device, if its @p header names this node.
    /// @return Whether it does.
    bool Deliver(const Ptr<const Packet>& packet,
                 const Ipv4Header& header,
                 const NetDevice& device,
                 const LocalDeliverCallback& deliver) const;

    Ptr<Ipv4> m_ipv4;              ///< The node's IP layer
    Ptr<NetDevice> m_radio;        ///< Null until it has an address
    uint32_t m_interface{0};       ///< The radio's interface
    Ipv4Address m_address;         ///< Its address
    Metric m_metric{Metric::HOPS}; ///< What routes minimise
    bool m_isUp{false};            ///< Whether it is up
    bool m_isPresent{true};        ///< Whether the node is in the network

  private:
    /// @return The route to @p destination of a packet that @p isOwn or relayed; null for none.
    virtual Ptr<Ipv4Route> ChooseRoute(Ipv4Address destination, bool isOwn);

    /// The radio has got its address, or it has gone up or down, or the node has come or left.
    virtual void Review()
    {
    }

    /// Print a line for each route.
    virtual void PrintRoutes(std::ostream&) const
    {
    }

    /// Set the attribute Metric to @p metric.
    void SetMetricName(std::string metric);

    /// @return The attribute Metric.
    std::string GetMetricName() const;

    /// @return Whether @p destination stands for many nodes.
    bool IsForAll(Ipv4Address destination) const;

    Ipv4Address m_broadcast; ///< That of the radio's subnet
};

} // namespace ns3::charging

#endif // RADIO_ROUTING_H
