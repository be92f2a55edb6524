// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_TAG_H
#define SOURCE_ROUTE_TAG_H

#include "source-route-header.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Holds a packet's route while the packet is inside one node. It never goes on the air.
 */
class SourceRouteTag : public Typed<SourceRouteTag, Tag>
{
  public:
    static constexpr const char* NAME = "ns3::charging::SourceRouteTag"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(TagBuffer buffer) const override;
    void Deserialize(TagBuffer buffer) override;
    void Print(std::ostream& os) const override;

    SourceRoute route; ///< From sender to destination
    uint8_t here{0};   ///< This node's index in it
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_TAG_H
