// SPDX-License-Identifier: GPL-2.0-only

#include "charging-journey-tag.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(JourneyTag);

TypeId
JourneyTag::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::JourneyTag")
                            .SetParent<Tag>()
                            .SetGroupName("Charging")
                            .AddConstructor<JourneyTag>();
    return tid;
}

TypeId
JourneyTag::GetInstanceTypeId() const
{
    return GetTypeId();
}

uint32_t
JourneyTag::GetSerializedSize() const
{
    return 24;
}

void
JourneyTag::Serialize(TagBuffer buffer) const
{
    buffer.WriteU32(message);
    buffer.WriteU32(relays);
    buffer.WriteU64(cpuWait.GetTimeStep());
    buffer.WriteU64(cpu.GetTimeStep());
}

void
JourneyTag::Deserialize(TagBuffer buffer)
{
    message = buffer.ReadU32();
    relays = buffer.ReadU32();
    cpuWait = TimeStep(buffer.ReadU64());
    cpu = TimeStep(buffer.ReadU64());
}

void
JourneyTag::Print(std::ostream& os) const
{
    os << "message=" << message << " relays=" << relays;
}

} // namespace ns3::charging
