// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SourceRouteHeader);

namespace
{

constexpr uint16_t MORE_FRAGMENTS = 0x2000;

} // namespace

uint32_t
SourceRouteHeader::GetSerializedSize() const
{
    const uint32_t byType[] = {0, 4, 6, 1, 5};
    return 1 + SizeOfAddresses(route) + byType[type] + (cost ? 8 : 0);
}

void
SourceRouteHeader::Serialize(Buffer::Iterator start) const
{
    start.WriteU8(type | (cost ? HAS_COST : 0));

    if (type == REQUEST)
    {
        start.WriteHtonU16(requestNumber);
    }
    else
    {
        start.WriteU8(hop);
    }
    if (type == DATA)
    {
        start.WriteU8(protocol);
        start.WriteHtonU16((moreFragments ? MORE_FRAGMENTS : 0) | fragmentOffset / 8);
    }
    else if (type != REPLY)
    {
        start.WriteHtonU32(subject.Get());
    }
    WriteAddresses(start, route);
    if (cost)
    {
        start.WriteHtonU64(*cost);
    }
}

bool
SourceRouteHeader::ReadFields(FieldReader& in)
{
    const uint8_t first = in.U8();
    const uint8_t number = first & ~HAS_COST;
    if (number < DATA || number > ROUTE_ERROR)
    {
        return false;
    }
    type = static_cast<Type>(number);

    if (type == REQUEST)
    {
        requestNumber = in.U16();
    }
    else
    {
        hop = in.U8();
    }
    if (type == DATA)
    {
        protocol = in.U8();
        const uint16_t fragment = in.U16();
        moreFragments = (fragment & MORE_FRAGMENTS) != 0;
        fragmentOffset = fragment % MORE_FRAGMENTS * 8;
    }
    else if (type != REPLY)
    {
        subject = in.Address();
    }
    in.Read(route);
    cost = first & HAS_COST ? std::optional<int64_t>(in.U64()) : std::nullopt;
    return type == REQUEST ? !route.empty() : hop > 0 && hop < route.size();
}

SourceRouteHeader::RequestId
SourceRouteHeader::PeekRequestId(const PacketStart& start)
{
    return {uint64_t{ReadU32(start, 8)} << 16 | ReadU16(start, 1),
            ReadU32(start, 3),
            (start[0] & HAS_COST) != 0};
}

bool
SourceRouteHeader::IsFirstPiece(const PacketStart& start)
{
    return ReadU16(start, 3) % MORE_FRAGMENTS == 0;
}

bool
SourceRouteHeader::IsLastPiece(const PacketStart& start)
{
    return ReadU16(start, 3) < MORE_FRAGMENTS;
}

void
SourceRouteHeader::Print(std::ostream& os) const
{
    const char* const names[] = {"", "data", "request", "reply", "error"};
    os << names[type] << " route=";
    PrintAddresses(os, route);
    if (type == REQUEST || type == ROUTE_ERROR)
    {
        os << " about " << subject;
    }
}

} // namespace ns3::charging
