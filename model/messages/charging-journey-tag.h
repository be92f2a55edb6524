// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_JOURNEY_TAG_H
#define CHARGING_JOURNEY_TAG_H

#include "ns3/nstime.h"
#include "ns3/tag.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * How far one copy of a broadcast has come. It serves measurement alone.
 */
class JourneyTag : public Tag
{
  public:
    /// @return The tag's TypeId.
    static TypeId GetTypeId();
    TypeId GetInstanceTypeId() const override;
    uint32_t GetSerializedSize() const override;
    void Serialize(TagBuffer buffer) const override;
    void Deserialize(TagBuffer buffer) override;
    void Print(std::ostream& os) const override;

    uint32_t message{0}; ///< Its number among all of the network
    uint32_t relays{0};  ///< The nodes that have passed it on
    Time cpuWait;        ///< In their queues and those of its two ends
    Time cpu;            ///< On those CPUs
};

} // namespace ns3::charging

#endif // CHARGING_JOURNEY_TAG_H
