// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_HEADER_H
#define SOURCE_ROUTE_HEADER_H

#include "ns3/charging-checked-header.h"

#include <optional>

namespace ns3::charging
{

/// Nodes in the order that a packet visits them, both ends included.
using SourceRoute = std::vector<Ipv4Address>;

/**
 * @ingroup charging
 * The header of every packet of SourceRouting.
 *
 * @verbatim
   type (1) | the type's fields | node count (1) | node addresses (4 each) |
   if the type has HAS_COST: millionths of a credit for a byte, or of a transmission (8)
   data     hop (1) | inner protocol (1) | inner fragment: more flag and offset / 8 (2)
   request  request number (2) | target (4)
   reply    hop (1)
   error    hop (1) | unreachable node (4)
   @endverbatim
 */
class SourceRouteHeader : public Typed<SourceRouteHeader, CheckedHeader>
{
  public:
    /// What the packet is, and so what its route means.
    enum Type : uint8_t
    {
        DATA = 1,        ///< Carries an IP payload along the route
        REQUEST = 2,     ///< Flooded; the route is the way that it has come
        REPLY = 3,       ///< Goes along the route from the target to the node that asked
        ROUTE_ERROR = 4, ///< Goes along the route from a broken link to a packet's sender
    };

    static constexpr const char* NAME = "ns3::charging::SourceRouteHeader"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    /// Set in the type's byte of a request or reply that adds up the cost of its way.
    static constexpr uint8_t HAS_COST = 0x40;

    /// Tells one request from another, whichever way its copies have come.
    struct RequestId
    {
        uint64_t key;    ///< Its first node and number
        uint32_t target; ///< Whom it is for
        bool hasCost;    ///< Whether a later copy may be cheaper
    };

    /// @return The identity of the request with this @p start.
    static RequestId PeekRequestId(const PacketStart& start);

    /// @return Whether the data with this @p start is a whole packet, or the first piece of one.
    static bool IsFirstPiece(const PacketStart& start);

    /// @return Whether no piece follows the data with this @p start.
    static bool IsLastPiece(const PacketStart& start);

    Type type{DATA};             ///< What the packet is
    SourceRoute route;           ///< See Type
    uint8_t hop{1};              ///< The index in the route of the node that is to receive it
    uint8_t protocol{0};         ///< The payload's IP protocol
    uint16_t fragmentOffset{0};  ///< Where the payload belongs in its datagram, in bytes
    bool moreFragments{false};   ///< Whether the datagram goes on after it
    uint16_t requestNumber{0};   ///< Counts the requests of the route's first node
    Ipv4Address subject;         ///< A request's target, or the node that an error's sender lost
    std::optional<int64_t> cost; ///< Of the way so far, in a search by cost

  private:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_HEADER_H
