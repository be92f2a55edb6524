// SPDX-License-Identifier: GPL-2.0-only

#include "charging-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ChargingHeader);

uint32_t
ChargingHeader::GetSerializedSize() const
{
    return 9 + signature.size() + (proof.empty() ? 0 : 2 + proof.size()) + (entry ? 8 : 0) +
           (exit ? 8 : 0) + (ends ? 8 : 0);
}

uint8_t
ChargingHeader::GetKindByte() const
{
    return kind | (proof.empty() ? 0 : HAS_PROOF) | (entry ? HAS_ENTRY : 0) |
           (exit ? HAS_EXIT : 0) | (ends ? HAS_ENDS : 0);
}

void
ChargingHeader::AppendGates(Bytes& bytes) const
{
    for (const auto* gate : {&entry, &exit})
    {
        if (*gate)
        {
            AppendInteger(bytes, (*gate)->gateway.Get());
            AppendInteger(bytes, (*gate)->outsider.Get());
        }
    }
    if (ends)
    {
        AppendInteger(bytes, ends->source.Get());
        AppendInteger(bytes, ends->destination.Get());
    }
}

void
ChargingHeader::Serialize(Buffer::Iterator start) const
{
    start.WriteU8(GetKindByte());
    start.WriteU8(protocol);
    start.WriteU8(content);
    start.WriteHtonU32(sequence);
    start.WriteHtonU16(signature.size());
    if (!signature.empty())
    {
        start.Write(signature.data(), signature.size());
    }
    if (!proof.empty())
    {
        start.WriteHtonU16(proof.size());
        start.Write(proof.data(), proof.size());
    }
    if (entry || exit || ends)
    {
        Bytes gates;
        AppendGates(gates);
        start.Write(gates.data(), gates.size());
    }
}

bool
ChargingHeader::ReadFields(FieldReader& in)
{
    const uint8_t kindByte = in.U8();
    kind = static_cast<Kind>(kindByte & ~(HAS_PROOF | HAS_ENTRY | HAS_EXIT | HAS_ENDS));
    protocol = in.U8();
    content = in.U8();
    sequence = in.U32();
    signature = in.Block();
    proof = kindByte & HAS_PROOF ? in.Block() : Bytes();
    entry = kindByte & HAS_ENTRY ? std::optional(Gate{in.Address(), in.Address()}) : std::nullopt;
    exit = kindByte & HAS_EXIT ? std::optional(Gate{in.Address(), in.Address()}) : std::nullopt;
    ends = kindByte & HAS_ENDS ? std::optional(Ends{in.Address(), in.Address()}) : std::nullopt;
    return kind >= DATA && kind <= SERVICE && kindByte == GetKindByte() &&
           (kind == DATA || !(entry || exit || ends));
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
