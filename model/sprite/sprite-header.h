// SPDX-License-Identifier: GPL-2.0-only

#ifndef SPRITE_HEADER_H
#define SPRITE_HEADER_H

#include "ns3/charging-header.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Sprite's header in a data packet, all of it under the sender's signature.
 *
 * @verbatim
   covers (2) | relay count (1) | relay addresses (4 each)
   @endverbatim
 */
class SpriteHeader : public Typed<SpriteHeader, ProtocolHeader>
{
  public:
    static constexpr const char* NAME = "ns3::charging::SpriteHeader"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;
    void AppendSignedFields(Bytes& message) const override;

    uint16_t covers{0};              ///< The signature stands for this many packets, ending here
    std::vector<Ipv4Address> relays; ///< The path between the IP header's two addresses

  private:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // SPRITE_HEADER_H
