// SPDX-License-Identifier: GPL-2.0-only

#include "charging-record-tag.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(RecordTag);

std::optional<uint64_t>
RecordTag::Read(const Packet& packet, const void* owner)
{
    const auto wanted = reinterpret_cast<uintptr_t>(owner);
    static RecordTag tag; // Making one costs as much as reading it.
    if (packet.PeekPacketTag(tag) && tag.m_owner == wanted)
    {
        return tag.m_number;
    }
    std::optional<uint64_t> latest; // An application may resend the bytes that it got.
    for (auto tags = packet.GetByteTagIterator(); tags.HasNext();)
    {
        if (const auto item = tags.Next(); item.GetTypeId() == GetTypeId())
        {
            item.GetTag(tag);
            latest = tag.m_owner == wanted ? std::max(latest.value_or(0), tag.m_number) : latest;
        }
    }
    return latest;
}

void
RecordTag::Write(const Packet& packet, const void* owner, uint64_t number)
{
    RecordTag tag;
    tag.m_owner = reinterpret_cast<uintptr_t>(owner);
    tag.m_number = number;
    const_cast<Packet&>(packet).ReplacePacketTag(tag);
}

void
RecordTag::Secure(const Packet& packet, const void* owner, uint64_t number)
{
    Write(packet, owner, number);
    RecordTag tag;
    for (auto tags = packet.GetByteTagIterator(); tags.HasNext();)
    {
        if (const auto item = tags.Next(); item.GetTypeId() == GetTypeId() && item.GetStart() == 0)
        {
            item.GetTag(tag);
            if (tag.m_owner == reinterpret_cast<uintptr_t>(owner) && tag.m_number == number)
            {
                return;
            }
        }
    }
    packet.PeekPacketTag(tag);
    packet.AddByteTag(tag);
}

TypeId
RecordTag::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::RecordTag")
                            .SetParent<Tag>()
                            .SetGroupName("Charging")
                            .AddConstructor<RecordTag>();
    return tid;
}

TypeId
RecordTag::GetInstanceTypeId() const
{
    return GetTypeId();
}

uint32_t
RecordTag::GetSerializedSize() const
{
    return 16;
}

void
RecordTag::Serialize(TagBuffer buffer) const
{
    // Unlike those for 64 bits, these are inline.
    for (const uint64_t value : {m_owner, m_number})
    {
        buffer.WriteU32(value >> 32);
        buffer.WriteU32(value);
    }
}

void
RecordTag::Deserialize(TagBuffer buffer)
{
    for (uint64_t* value : {&m_owner, &m_number})
    {
        *value = uint64_t{buffer.ReadU32()} << 32;
        *value |= buffer.ReadU32();
    }
}

void
RecordTag::Print(std::ostream& os) const
{
    os << "record=" << m_number;
}

} // namespace ns3::charging
