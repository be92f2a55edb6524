// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTING_H
#define SOURCE_ROUTING_H

#include "radio-routing.h"
#include "source-route-control.h"
#include "source-route-tag.h"

#include "ns3/charging-message-splitter.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/traced-callback.h"

#include <memory>

namespace ns3::charging
{

/**
 * @ingroup charging
 * On-demand source routing for nodes with one radio, after the core of DSR (RFC 4728).
 *
 * Each packet carries its route in a header that is put on for one hop at a time. A node that
 * receives it takes the header off, and hands the plain packet to its top routing protocol again.
 * So a protocol that wraps this one sees ordinary packets and may hold them, as it cannot with
 * ns-3's DSR.
 */
class SourceRouting : public RadioRouting
{
  public:
    static constexpr uint8_t PROT_NUMBER = 254; ///< Set aside for experiments by RFC 3692

    /**
     * Requests go in frames of their own, with IEEE's EtherType for experiments. They are most of
     * what nodes receive, and have no use for IP.
     */
    static constexpr uint16_t REQUEST_ETHERTYPE = 0x88B5;

    /// Signature of the ControlTx trace source: a @p message that the node sends or passes on.
    typedef void (*ControlTracedCallback)(const SourceRouteHeader& message);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @internal
    /// Let @p signer sign and verify requests and replies. The radio must have its address.
    void SetSigner(RouteSigner* signer);

    bool RouteInput(Ptr<const Packet> packet,
                    const Ipv4Header& header,
                    Ptr<const NetDevice> device,
                    RouteInputArg<UnicastForwardCallback> forward,
                    RouteInputArg<MulticastForwardCallback> multicast,
                    RouteInputArg<LocalDeliverCallback> deliver,
                    RouteInputArg<ErrorCallback> error) override;
    int64_t AssignStreams(int64_t stream) override;
    std::optional<Ptr<Ipv4Route>> FindRoute(Ipv4Address destination) override;
    Path FindPath(const Registry& registry, Ipv4Address source, Ipv4Address destination) override;
    bool Pin(Packet& packet, const std::vector<Ipv4Address>& ahead) override;
    uint32_t CountHeaderBytes(const Packet& packet) const override;

  private:
    void Review() override;
    void PrintRoutes(std::ostream& os) const override;
    void DoInitialize() override;
    void DoDispose() override;

    /// Take the route header @p outer off @p packet and restore @p header.
    /// @return If it is ours.
    bool Unwrap(const SourceRouteHeader& outer, Ptr<Packet> packet, Ipv4Header& header);

    /// @p forward the plain @p packet under @p header from the node @p here of @p route to the
    /// next. The packet is used up.
    void Wrap(Ptr<Packet> packet,
              const Ipv4Header& header,
              const SourceRoute& route,
              uint8_t here,
              const UnicastForwardCallback& forward);

    /// Send @p message and its @p proof to @p neighbour, which may be the broadcast address.
    void SendControl(const SourceRouteHeader& message, const Bytes& proof, Ipv4Address neighbour);

    /// @return The message of @p neighbour that @p piece completes, or null.
    Ptr<const Packet> Join(const Address& neighbour, const Packet& piece);

    /// A @p neighbour has broadcast @p frame, which should be a request or a piece of one.
    void ReceiveRequest(const Packet& frame, const Address& neighbour);

    /// @return The ETX of the link to @p neighbour.
    double FindEtx(Ipv4Address neighbour) const;

    /// Cache @p route, which has this @p cost, and send what waited for it.
    void Learn(const SourceRoute& route, int64_t cost);

    /// The radio has this @p loss.
    void OnLoss(const Loss& loss);

    SourceRouteDiscovery::Settings m_search{}; ///< The limits of a search for a route
    Time m_maxJitter;                          ///< The longest wait before a broadcast

    SourceRouteCache m_cache;                          ///< The known routes
    std::unique_ptr<SourceRouteDiscovery> m_discovery; ///< The packets that wait for one
    std::unique_ptr<SourceRouteControl> m_control;     ///< Requests, replies and errors
    Ptr<UniformRandomVariable> m_random{CreateObject<UniformRandomVariable>()}; ///< Draws jitter
    SourceRouteHeader m_received; ///< Reused, so that reading a header allocates nothing
    SourceRouteHeader m_sent;     ///< Likewise
    SourceRouteTag m_tag;         ///< Likewise
    TracedCallback<const SourceRouteHeader&> m_controlTrace; ///< A message is sent
    TracedCallback<Ptr<const Packet>> m_requestFrameTrace;   ///< A frame that IP does not see is
    MessageSplitter m_splitter; ///< For signed messages that outgrow a frame
};

} // namespace ns3::charging

#endif // SOURCE_ROUTING_H
