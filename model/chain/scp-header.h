// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_HEADER_H
#define SCP_HEADER_H

#include "scp-chain.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * SCP's header in a data packet, on which that of Salem's protocol builds. Each relay changes it,
 * so the operator checks it and the sender's signature does not cover it.
 *
 * @verbatim
   chain value (16) | relay count (1) | relay addresses (4 each)
   @endverbatim
 */
class ScpHeader : public Typed<ScpHeader, ProtocolHeader>
{
  public:
    static constexpr const char* NAME = "ns3::charging::ScpHeader"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    /// Add the relay at @p address, which has this @p key.
    void Extend(const KeyedHash& key, Ipv4Address address);

    /// @return Whether @p address is among the relays.
    bool HasPassed(Ipv4Address address) const;

    ChainValue chain{};              ///< The latest link
    std::vector<Ipv4Address> relays; ///< The relays so far

  protected:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // SCP_HEADER_H
