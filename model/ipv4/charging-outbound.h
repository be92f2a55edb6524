// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OUTBOUND_H
#define CHARGING_OUTBOUND_H

#include "charging-route-finder.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-path.h"
#include "ns3/charging-registry.h"

namespace ns3::charging
{

class Layer;
class Pipeline;
class Router;

/**
 * @ingroup charging
 * The sender's side of a Layer: it gets a segment its route, has it sealed, and hands it to IP.
 */
class Outbound
{
  public:
    /// Send for the @p layer of the member @p self of @p registry, through @p ipv4 and @p router.
    /// The @p pipeline seals packets, and is null in an uncharged run.
    Outbound(Layer* layer,
             Ptr<Ipv4> ipv4,
             Router* router,
             const Registry* registry,
             const Member* self,
             Pipeline* pipeline);

    /// Send @p segment of @p flow and @p ipProtocol, which @p isCharged or free.
    void Send(Ptr<Packet> segment, const Flow& flow, uint8_t ipProtocol, bool isCharged);

    /// Send @p segment of @p ipProtocol over the @p leg to or from the access point, for its @p
    /// ends.
    void SendLeg(Ptr<Packet> segment,
                 const Flow& leg,
                 uint8_t ipProtocol,
                 const ChargingHeader::Ends& ends);

    /// Let @p segment, which came under @p header, keep its age and class under a new header.
    /// @return False if it was dropped as too old.
    bool CarryOver(Ptr<Packet> segment, const Ipv4Header& header) const;

    /// As its gateway, sign and send the outsider's @p segment that came under @p header.
    void Import(Ptr<Packet> segment, const Ipv4Header& header);

    /// @return The path that a packet of this node for @p destination would take now.
    Path FindPath(Ipv4Address destination);

  private:
    struct Outgoing;

    /// @return Whether @p outgoing has a route now. If not, it has been dropped, or waits to run
    /// @p retry once a route is found.
    bool HasRoute(Ptr<Outgoing> outgoing, void (Outbound::*retry)(Ptr<Outgoing>));

    /// Queue @p outgoing for the CPU.
    void Sign(Ptr<Outgoing> outgoing);

    /// @return The CPU's work to seal @p outgoing, which has a route, and then to transmit it.
    Cpu::Work Seal(Ptr<Outgoing> outgoing);

    /// Hand @p outgoing to IP.
    void Transmit(Ptr<Outgoing> outgoing);

    /// Hand IP the @p packet of @p datagram, which has a fixed path through routing tables.
    void TransmitOnPath(Ptr<Packet> packet, const Datagram& datagram);

    Layer* m_layer;                      ///< It owns this
    Ptr<Ipv4> m_ipv4;                    ///< The node's IP layer
    Router* m_router;                    ///< Finds and pins paths
    const Registry* m_registry;          ///< The members
    const Member* m_self;                ///< This node
    Pipeline* m_pipeline;                ///< Null in an uncharged run
    RouteFinder m_routeFinder;           ///< Waits for routes
    std::optional<Path> m_pathToGateway; ///< While a packet for an outsider is being sealed
};

} // namespace ns3::charging

#endif // CHARGING_OUTBOUND_H
