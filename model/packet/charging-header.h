// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HEADER_H
#define CHARGING_HEADER_H

#include "ns3/charging-bytes.h"
#include "ns3/charging-checked-header.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The first header of every packet under IP protocol 253, whatever the charging protocol.
 *
 * @verbatim
   kind (1) | protocol (1) | content (1) | sequence (4) | signature length (2) | signature |
   if the kind's top bit is set: proof length (2) | proof
   @endverbatim
 */
class ChargingHeader : public CheckedHeader
{
  public:
    /// What follows the header.
    enum Kind : uint8_t
    {
        DATA = 1,    ///< The protocol's header, then a UDP or TCP segment
        CONTROL = 2, ///< A message of the protocol, uncharged
        PROBE = 3,   ///< Nothing; it makes routing notice a broken route
        SERVICE = 4  ///< A message about reports or certificates, uncharged
    };

    /// Set in the kind's byte if a proof follows the signature.
    static constexpr uint8_t HAS_PROOF = 0x80;

    /// @return The first byte on the air.
    uint8_t GetKindByte() const;

    /// @return The header's TypeId.
    static TypeId GetTypeId();
    TypeId GetInstanceTypeId() const override;
    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    Kind kind{DATA};      ///< What follows
    uint8_t protocol{0};  ///< 1 for Sprite, 2 for SCP
    uint8_t content{0};   ///< The segment's IP protocol number, or the type of a control message
    uint32_t sequence{0}; ///< From 1, per sender and destination
    Bytes signature;      ///< Empty in an unsigned packet
    Bytes proof;          ///< What the signing policy adds, if anything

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
