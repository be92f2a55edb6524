// SPDX-License-Identifier: GPL-2.0-only

#include "charging-hop-header.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(HopHeader);

uint32_t
HopHeader::GetSerializedSize() const
{
    return 12 + seal.size();
}

void
HopHeader::Serialize(Buffer::Iterator start) const
{
    start.WriteHtonU32(previous.Get());
    start.WriteHtonU64(credits);
    start.Write(seal.data(), seal.size());
}

bool
HopHeader::ReadFields(FieldReader& in)
{
    previous = in.Address();
    credits = static_cast<MicroCredits>(in.U64());
    in.Read(seal.data(), seal.size());
    return credits >= 0;
}

void
HopHeader::Print(std::ostream& os) const
{
    os << "previous=" << previous << " credits=" << ToCredits(credits);
}

void
HopHeader::AppendSignedFields(Bytes& message) const
{
    AppendInteger(message, previous.Get());
    AppendInteger(message, static_cast<uint64_t>(credits));
}

void
HopHeader::Seal(Datagram& datagram, const Member& node, MicroCredits credits, bool coversData)
{
    auto& header = datagram.GetExtension<HopHeader>();
    header.previous = node.address;
    header.credits = credits;
    header.seal = SealDatagram(node.operatorKey, datagram, coversData);
}

bool
HopHeader::IsSealed(const Datagram& datagram, const Registry& registry, bool coversData)
{
    // Neighbours share a key from the start, for which that of the one who seals stands in.
    const auto& header = datagram.GetExtension<HopHeader>();
    const Member* node = registry.Find(header.previous);
    return node && header.seal == SealDatagram(node->operatorKey, datagram, coversData);
}

Hashing
HopHeader::PlanHashing(const Datagram& datagram, const Protocol& node)
{
    const uint32_t count =
        node.IsOwn(datagram.flow.source) || node.IsOwn(datagram.flow.destination) ? 1 : 2;
    return {count, count * datagram.segment->GetSize()};
}

} // namespace ns3::charging
