// SPDX-License-Identifier: GPL-2.0-only

#include "charging-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ChargingHeader);

TypeId
ChargingHeader::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::ChargingHeader")
                            .SetParent<Header>()
                            .SetGroupName("Charging")
                            .AddConstructor<ChargingHeader>();
    return tid;
}

TypeId
ChargingHeader::GetInstanceTypeId() const
{
    return GetTypeId();
}

uint32_t
ChargingHeader::GetSerializedSize() const
{
    return 9 + signature.size();
}

void
ChargingHeader::Serialize(Buffer::Iterator start) const
{
    start.WriteU8(kind);
    start.WriteU8(protocol);
    start.WriteU8(content);
    start.WriteHtonU32(sequence);
    start.WriteHtonU16(signature.size());
    if (!signature.empty())
    {
        start.Write(signature.data(), signature.size());
    }
}

bool
ChargingHeader::ReadFields(FieldReader& in)
{
    kind = static_cast<Kind>(in.U8());
    protocol = in.U8();
    content = in.U8();
    sequence = in.U32();
    signature.resize(in.U16());
    in.Read(signature.data(), signature.size());
    return kind >= DATA && kind <= PROBE;
}

void
ChargingHeader::Print(std::ostream& os) const
{
    os << "kind=" << +kind << " protocol=" << +protocol << " content=" << +content
       << " sequence=" << sequence << " signature=" << signature.size() << "B";
}

void
ProtocolHeader::AppendSignedFields(Bytes& /* message */) const
{
}

} // namespace ns3::charging
