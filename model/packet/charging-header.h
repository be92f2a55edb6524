// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HEADER_H
#define CHARGING_HEADER_H

#include "ns3/charging-bytes.h"
#include "ns3/charging-checked-header.h"
#include "ns3/charging-typed.h"

#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The first header of every packet under IP protocol 253, whatever the charging protocol.
 *
 * @verbatim
   kind (1) | protocol (1) | content (1) | sequence (4) | signature length (2) | signature |
   if the kind has HAS_PROOF: proof length (2) | proof
   if it has HAS_ENTRY, and again if it has HAS_EXIT: gateway (4) | outsider (4)
   if it has HAS_ENDS: sender (4) | destination (4)
   @endverbatim
 */
class ChargingHeader : public Typed<ChargingHeader, CheckedHeader>
{
  public:
    /// What follows the header.
    enum Kind : uint8_t
    {
        DATA = 1,    ///< The protocol's header, then a UDP or TCP segment
        CONTROL = 2, ///< A message of the protocol, uncharged
        PROBE = 3,   ///< Nothing; it makes routing notice a broken route
        SERVICE = 4  ///< A message about reports, certificates or proofs, uncharged
    };

    /// Set in the kind's byte if a proof follows the signature.
    static constexpr uint8_t HAS_PROOF = 0x80;

    /// Set in it if the packet comes from a node without charging.
    static constexpr uint8_t HAS_ENTRY = 0x40;

    /// Set in it if the packet is for such a node.
    static constexpr uint8_t HAS_EXIT = 0x20;

    /// Set in it if the packet changes flows at the access point.
    static constexpr uint8_t HAS_ENDS = 0x10;

    /// The two nodes whose packet it is, while the IP header names the access point.
    struct Ends
    {
        Ipv4Address source;      ///< The sender
        Ipv4Address destination; ///< The destination
    };

    /// A member that takes the part of the sender or destination, for a node without charging.
    struct Gate
    {
        Ipv4Address gateway;  ///< The member
        Ipv4Address outsider; ///< The node that the IP header names
    };

    /// @param bytes Gains the entry, the exit and the ends, as they go on the air.
    void AppendGates(Bytes& bytes) const;

    /// @return The first byte on the air.
    uint8_t GetKindByte() const;

    static constexpr const char* NAME = "ns3::charging::ChargingHeader"; ///< Of its TypeId
    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    Kind kind{DATA};      ///< What follows
    uint8_t protocol{0};  ///< The protocol's number
    uint8_t content{0};   ///< The segment's IP protocol number, or the type of a control message
    uint32_t sequence{0}; ///< From 1, per sender and destination
    Bytes signature;      ///< Empty in an unsigned packet
    Bytes proof;          ///< What the signing policy adds, if anything
    std::optional<Gate> entry; ///< Where the packet came into the network, if it did
    std::optional<Gate> exit;  ///< Where it is to leave, if it is
    std::optional<Ends> ends;  ///< If it goes through the access point

  private:
    bool ReadFields(FieldReader& in) override;
};

/**
 * @ingroup charging
 * A protocol's own header in a data packet.
 */
class ProtocolHeader : public CheckedHeader
{
  public:
    /// @param message Gains the fields that the sender's signature covers; none by default.
    virtual void AppendSignedFields(Bytes& message) const;
};

} // namespace ns3::charging

#endif // CHARGING_HEADER_H
