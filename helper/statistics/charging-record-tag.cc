// SPDX-License-Identifier: GPL-2.0-only

#include "charging-record-tag.h"

#include "ns3/charging-plain-tag.h"

namespace ns3::charging
{

namespace
{

/// @return The highest number that @p owner has tied to the bytes of @p packet, as far as they are
/// its first or @p anywhere. An application may resend the bytes that it got.
std::optional<uint64_t>
ReadByteTags(const Packet& packet, const void* owner, bool anywhere)
{
    std::optional<uint64_t> latest;
    for (auto tags = packet.GetByteTagIterator(); tags.HasNext();)
    {
        if (const auto item = tags.Next(); item.GetTypeId() == PlainTag<RecordTag>::GetTypeId() &&
                                           (anywhere || item.GetStart() == 0))
        {
            PlainTag<RecordTag> tag{};
            item.GetTag(tag);
            latest = tag.tracker == owner ? std::max(latest.value_or(0), tag.record) : latest;
        }
    }
    return latest;
}

} // namespace

std::optional<uint64_t>
RecordTag::Read(const Packet& packet, const void* owner)
{
    static PlainTag<RecordTag> tag; // Making one costs as much as reading it.
    return packet.PeekPacketTag(tag) && tag.tracker == owner ? tag.record
                                                             : ReadByteTags(packet, owner, true);
}

void
RecordTag::Write(const Packet& packet, const void* owner, uint64_t number)
{
    PlainTag<RecordTag> tag{};
    tag.tracker = owner;
    tag.record = number;
    const_cast<Packet&>(packet).ReplacePacketTag(tag);
}

void
RecordTag::Secure(const Packet& packet, const void* owner, uint64_t number)
{
    Write(packet, owner, number);
    if (PlainTag<RecordTag> tag{};
        ReadByteTags(packet, owner, false) != number && packet.PeekPacketTag(tag))
    {
        packet.AddByteTag(tag);
    }
}

} // namespace ns3::charging
