// SPDX-License-Identifier: GPL-2.0-only

#include "scp-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ScpHeader);

uint32_t
ScpHeader::GetSerializedSize() const
{
    return chain.size() + SizeOfAddresses(relays);
}

void
ScpHeader::Serialize(Buffer::Iterator start) const
{
    start.Write(chain.data(), chain.size());
    WriteAddresses(start, relays);
}

bool
ScpHeader::ReadFields(FieldReader& in)
{
    in.Read(chain.data(), chain.size());
    in.Read(relays);
    return relays.size() < UINT8_MAX; // No TTL allows more, and one more must fit.
}

void
ScpHeader::Print(std::ostream& os) const
{
    os << "relays=";
    PrintAddresses(os, relays);
}

} // namespace ns3::charging
