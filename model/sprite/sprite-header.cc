// SPDX-License-Identifier: GPL-2.0-only

#include "sprite-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SpriteHeader);

uint32_t
SpriteHeader::GetSerializedSize() const
{
    return 2 + SizeOfAddresses(relays);
}

void
SpriteHeader::Serialize(Buffer::Iterator start) const
{
    start.WriteHtonU16(covers);
    WriteAddresses(start, relays);
}

bool
SpriteHeader::ReadFields(FieldReader& in)
{
    covers = in.U16();
    in.Read(relays);
    return true;
}

void
SpriteHeader::Print(std::ostream& os) const
{
    os << "covers=" << covers << " relays=";
    PrintAddresses(os, relays);
}

void
SpriteHeader::AppendSignedFields(Bytes& message) const
{
    AppendSerialized(message, *this);
}

} // namespace ns3::charging
