// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DATAGRAM_H
#define CHARGING_DATAGRAM_H

#include "charging-header.h"

#include "ns3/charging-hash.h"
#include "ns3/charging-loss.h"

#include <memory>
#include <utility>

namespace ns3::charging
{

/// A sender and a destination, whatever the ports.
struct Flow
{
    Ipv4Address source;      ///< The sender
    Ipv4Address destination; ///< The destination

    /// @return Whether this flow sorts before @p other.
    bool operator<(const Flow& other) const
    {
        return source == other.source ? destination < other.destination : source < other.source;
    }
};

/**
 * @ingroup charging
 * A data packet taken apart, while one node works on it.
 */
struct Datagram : SimpleRefCount<Datagram>
{
    Flow flow;                                 ///< From the IP header, or its gateways
    ChargingHeader header;                     ///< The common header
    std::unique_ptr<ProtocolHeader> extension; ///< The protocol's header
    Ptr<Packet> segment;                       ///< UDP or TCP header and payload
    uint32_t payloadBytes{0};                  ///< Application bytes in the segment
    bool isSigned{false};                      ///< Whether it has, or is to get, a signature
    DropReason refusal{nullptr};               ///< Set by Protocol::Relay() to drop it after all
    Digest digest{};                           ///< Of the segment, once signed or verified
    std::vector<Ipv4Address> pathAhead; ///< If the protocol fixes it: the nodes still to visit

    /// @return The protocol's header as the type @p T that the protocol created.
    template <typename T>
    T& GetExtension() const
    {
        return static_cast<T&>(*extension);
    }

    /// @return The addresses in its IP header, which differ from #flow beyond a gateway.
    Flow GetIpAddresses() const;

    /// @return The packet as it goes under the IP header.
    Ptr<Packet> Assemble() const;

    /// @return The segment's bytes, valid until this datagram is read again or destroyed.
    const Bytes& ReadSegment() const;

    /// @internal
    /// Set #digest to the SHA-256 of the segment.
    void UpdateDigest();

    /// @return The bytes that the sender signs, once #digest is set.
    Bytes GetSignedMessage() const;

  private:
    mutable Bytes m_segmentBytes; ///< What ReadSegment() last returned
};

/// @return What the sender of @p flow signs: the common @p header, the @p digest of the segment and
/// the protocol's @p extension. An operator can rebuild that without the payload.
Bytes GetSignedMessage(const Flow& flow,
                       const ChargingHeader& header,
                       const Digest& digest,
                       const ProtocolHeader& extension);

} // namespace ns3::charging

#endif // CHARGING_DATAGRAM_H
