// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HOP_HEADER_H
#define CHARGING_HOP_HEADER_H

#include "scp-chain.h"

#include "ns3/charging-header.h"
#include "ns3/charging-ledger.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-typed.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The header of protocols in which each node deals only with its neighbours, and seals it anew.
 *
 * @verbatim
   previous node (4) | millionths of a credit (8) | seal (16)
   @endverbatim
 */
class HopHeader : public Typed<HopHeader, ProtocolHeader>
{
  public:
    static constexpr const char* NAME = "ns3::charging::HopHeader"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;
    void AppendSignedFields(Bytes& message) const override;

    /// Let @p node send @p datagram on with these @p credits, under a seal that @p coversData or
    /// not.
    static void Seal(Datagram& datagram, const Member& node, MicroCredits credits, bool coversData);

    /// @return Whether a member of @p registry has sealed @p datagram so, where that @p coversData.
    static bool IsSealed(const Datagram& datagram, const Registry& registry, bool coversData);

    /// @return The work of @p node on @p datagram: to check the seal that came, and to make the
    /// next.
    static Hashing PlanHashing(const Datagram& datagram, const Protocol& node);

    Ipv4Address previous;    ///< The node that has sent it over this hop
    MicroCredits credits{0}; ///< What the protocol says of the rest of the way
    ChainValue seal{};       ///< By that node

  private:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // CHARGING_HOP_HEADER_H
