// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_CONTROL_H
#define SOURCE_ROUTE_CONTROL_H

#include "source-route-cache.h"
#include "source-route-discovery.h"

#include "ns3/random-variable-stream.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The messages of SourceRouting: it floods requests, answers them, and passes on replies and
 * errors.
 *
 * Only the target replies, never a cache on the way: a path that a sender signs and pays for should
 * be one that has just been travelled. It replies to the first copy and to each shorter one.
 */
class SourceRouteControl
{
  public:
    /// What the messages need from the node.
    struct Host
    {
        Ipv4Address address;                                             ///< Its own
        std::function<void(const SourceRouteHeader&, Ipv4Address)> send; ///< To a neighbour, or all
        std::function<void(const SourceRoute&)> learn;                   ///< A route works
        std::function<void(Ipv4Address, Ipv4Address)> forget;            ///< A link is broken
    };

    /**
     * @param host The node.
     * @param maxJitter The longest random wait before a request is sent or passed on.
     * @param random Draws that wait.
     */
    SourceRouteControl(Host host, const Time* maxJitter, Ptr<UniformRandomVariable> random);

    /// Flood a request for @p target.
    void Request(Ipv4Address target);

    /// Answer or pass on the request in @p packet, unless it is known.
    void ReceiveRequest(const Packet& packet);

    /// Act on @p message, a reply or an error, which may be changed.
    void Receive(SourceRouteHeader& message) const;

    /// The next node did not acknowledge a packet that this node sent under @p header.
    void HandleBrokenLink(const SourceRouteHeader& header) const;

  private:
    /// A request that this node has seen.
    struct Seen
    {
        uint64_t key; ///< Its first node and number
        Time time;    ///< When
        size_t nodes; ///< The length of its shortest copy
    };

    /// Broadcast @p request after a random wait, so that neighbours do not all send at once.
    void Flood(const SourceRouteHeader& request);

    /// Broadcast @p request now.
    void Broadcast(const SourceRouteHeader& request) const;

    Host m_host;                         ///< The node
    const Time* m_maxJitter;             ///< The longest wait before a broadcast
    Ptr<UniformRandomVariable> m_random; ///< Draws it
    uint16_t m_lastRequest{0};           ///< The number of this node's latest request
    std::vector<Seen> m_seen;            ///< Recent requests, oldest first
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_CONTROL_H
