// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_CONTROL_H
#define SOURCE_ROUTE_CONTROL_H

#include "charging-route-signer.h"
#include "source-route-cache.h"
#include "source-route-discovery.h"

#include "ns3/charging-flooder.h"
#include "ns3/charging-request-log.h"
#include "ns3/random-variable-stream.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The messages of SourceRouting: it floods requests, answers them, and passes on replies and
 * errors.
 *
 * Only the target replies, never a cache on the way: a path that a sender signs and pays for should
 * be one that has just been travelled. It replies to the first copy and to each better one.
 * In a search by cost, which is the relays' prices or the links' ETX, the relays pass on each
 * cheaper copy too.
 */
class SourceRouteControl
{
  public:
    /// Sends a message, with the proof of its signatures if it has any.
    using Send = std::function<void(const SourceRouteHeader&, const Bytes&, Ipv4Address)>;

    /// What the messages need from the node.
    struct Host
    {
        Ipv4Address address;                                    ///< Its own
        Send send;                                              ///< To a neighbour, or all
        std::function<int64_t()> getPrice;                      ///< What it asks as a relay
        std::function<int64_t(Ipv4Address)> getLinkCost;        ///< Of the link to a neighbour
        std::function<void(const SourceRoute&, int64_t)> learn; ///< A route works, at a cost
        std::function<void(Ipv4Address, Ipv4Address)> forget;   ///< A link is broken
        uint32_t mtu{UINT16_MAX}; ///< Of its radio, which must have room for a route
        double slowdown{1};       ///< Of its link
        Ptr<RequestLog> log;      ///< That of its channel, if it has one
    };

    /// Work for @p host. A request waits for at most @p maxJitter, drawn by @p random, before it is
    /// sent or passed on.
    SourceRouteControl(Host host, const Time* maxJitter, Ptr<UniformRandomVariable> random);

    /// Let @p signer sign and verify requests and replies from now on.
    void SetSigner(RouteSigner* signer);

    /// Flood a request for @p target, for the shortest route or for one @p byCost.
    void Request(Ipv4Address target, bool byCost);

    /// Tells the requests that a node may ignore. It is small enough to lie within the radio,
    /// which asks for every frame.
    struct Repeats
    {
        RequestLog* log;  ///< Has the requests that the node has seen
        uint32_t index;   ///< The node's there
        uint32_t address; ///< The node's, as a number

        /// @return Whether @p id is that of a known request for another node, as most are.
        bool Contain(const SourceRouteHeader::RequestId& id) const
        {
            return !id.hasCost && log->Has(id.key, index) && id.target != address;
        }
    };

    /// @return Those of this node.
    Repeats GetRepeats() const
    {
        return m_repeats;
    }

    /// Answer or pass on the request in @p packet, unless it is known.
    void ReceiveRequest(Ptr<const Packet> packet);

    /// Act on @p message, a reply or an error, which is the start of @p packet.
    void Receive(const SourceRouteHeader& message, const Packet& packet) const;

    /// The next node did not acknowledge a packet that this node sent under @p header.
    void HandleBrokenLink(const SourceRouteHeader& header) const;

  private:
    /// Answer or pass on the new or shorter @p request with this @p key, whose @p proof has held.
    void AcceptRequest(SourceRouteHeader request, uint64_t key, const Bytes& proof);

    /// Learn from the reply or error @p message, whose @p proof has held, and pass it on.
    void Accept(SourceRouteHeader message, const Bytes& proof) const;

    /// Add this relay to the cost of @p message, if that has one.
    void AddOwnPrice(SourceRouteHeader& message) const;

    /// Sign @p message if this node must, and @p send it. A new message has no @p proof yet.
    void Seal(const SourceRouteHeader& message,
              const Bytes& proof,
              const RouteSigner::Send& send) const;

    /// Sign @p request, which has this @p proof so far, and broadcast it.
    void Flood(SourceRouteHeader request, const Bytes& proof);

    /// Send the reply or error @p message with its @p proof to its next node.
    void Forward(const SourceRouteHeader& message, const Bytes& proof) const;

    Ptr<RequestLog> m_log;               ///< Has the requests that it has seen
    Repeats m_repeats;                   ///< Its view of those
    Time m_memory;                       ///< For how long it remembers a request
    Host m_host;                         ///< The node
    RouteSigner* m_signer{nullptr};      ///< Null unless discovery is signed
    const Time* m_maxJitter;             ///< The longest wait before a broadcast
    Ptr<UniformRandomVariable> m_random; ///< Draws it
    Flooder m_flooder;                   ///< Takes in signed requests
    uint16_t m_lastRequest{0};           ///< The number of this node's latest request
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_CONTROL_H
