// SPDX-License-Identifier: GPL-2.0-only

#ifndef SPRITE_RECEIPT_H
#define SPRITE_RECEIPT_H

#include "sprite-header.h"

#include "ns3/charging-datagram.h"
#include "ns3/charging-operator.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Proof that a node saw a signed packet: everything under the signature but the payload.
 * @verbatim
   sender (4) | destination (4) | common header | digest (32) | Sprite's header | seen (2)
   @endverbatim
 */
struct SpriteReceipt : Report
{
    /// The type of a control message that holds one. Honest nodes refuse it.
    static constexpr uint8_t TYPE = 1;

    void Write(Bytes& bytes) const override;

    /// @return The receipt in @p in, or null if it is not valid.
    static Ptr<SpriteReceipt> Read(FieldReader& in);

    Flow flow;             ///< Sender and destination
    ChargingHeader header; ///< Sequence number and signature
    Digest digest{};       ///< Of the segment
    SpriteHeader path;     ///< Path and range
    uint16_t seen{1};      ///< How many packets of the range the node says it saw
};

} // namespace ns3::charging

#endif // SPRITE_RECEIPT_H
