// SPDX-License-Identifier: GPL-2.0-only

#ifndef SALEM_HEADER_H
#define SALEM_HEADER_H

#include "ns3/scp-header.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The header of Salem's protocol: SCP's chain of the relays on this leg, and a seal that only the
 * access point and the leg's other end can make or check.
 *
 * @verbatim
   SCP's header | seal (16)
   @endverbatim
 */
class SalemHeader : public Typed<SalemHeader, ScpHeader>
{
  public:
    static constexpr const char* NAME = "ns3::charging::SalemHeader"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;

    ChainValue seal{}; ///< On the headers and the segment

  private:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // SALEM_HEADER_H
