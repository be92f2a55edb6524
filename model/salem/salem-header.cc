// SPDX-License-Identifier: GPL-2.0-only

#include "salem-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SalemHeader);

uint32_t
SalemHeader::GetSerializedSize() const
{
    return Typed::GetSerializedSize() + seal.size();
}

void
SalemHeader::Serialize(Buffer::Iterator start) const
{
    Typed::Serialize(start);
    start.Next(Typed::GetSerializedSize());
    start.Write(seal.data(), seal.size());
}

bool
SalemHeader::ReadFields(FieldReader& in)
{
    const bool hasChain = Typed::ReadFields(in);
    in.Read(seal.data(), seal.size());
    return hasChain;
}

} // namespace ns3::charging
