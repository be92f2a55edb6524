// SPDX-License-Identifier: GPL-2.0-only

#include "scp-header.h"

#include <algorithm>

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

void
ScpHeader::Extend(const KeyedHash& key, Ipv4Address address)
{
    chain = ExtendChain(key, chain, address);
    relays.push_back(address);
}

bool
ScpHeader::HasPassed(Ipv4Address address) const
{
    return std::find(relays.begin(), relays.end(), address) != relays.end();
}

} // namespace ns3::charging
