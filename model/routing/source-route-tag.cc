// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-tag.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SourceRouteTag);

uint32_t
SourceRouteTag::GetSerializedSize() const
{
    return 1 + SizeOfAddresses(route);
}

void
SourceRouteTag::Serialize(TagBuffer buffer) const
{
    buffer.WriteU8(here);
    buffer.WriteU8(route.size());
    for (const auto& address : route)
    {
        buffer.WriteU32(address.Get());
    }
}

void
SourceRouteTag::Deserialize(TagBuffer buffer)
{
    here = buffer.ReadU8();
    route.resize(buffer.ReadU8());
    for (auto& address : route)
    {
        address.Set(buffer.ReadU32());
    }
}

void
SourceRouteTag::Print(std::ostream& os) const
{
    PrintAddresses(os, route);
}

} // namespace ns3::charging
