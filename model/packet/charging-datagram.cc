// SPDX-License-Identifier: GPL-2.0-only

#include "charging-datagram.h"

#include <array>

namespace ns3::charging
{

Flow
Datagram::GetIpAddresses() const
{
    return {header.entry ? header.entry->outsider : flow.source,
            header.exit ? header.exit->outsider : flow.destination};
}

Ptr<Packet>
Datagram::Assemble() const
{
    Ptr<Packet> packet = segment->Copy();
    packet->AddHeader(*extension);
    packet->AddHeader(header);
    return packet;
}

const Bytes&
Datagram::ReadSegment() const
{
    m_segmentBytes.resize(segment->GetSize());
    segment->CopyData(m_segmentBytes.data(), m_segmentBytes.size());
    return m_segmentBytes;
}

void
Datagram::UpdateDigest()
{
    // The nodes of a route all hash the same bytes, and a flow's next packet often has them too.
    constexpr size_t remembered = 1024;
    static std::array<std::pair<Bytes, Digest>, remembered> byFlow;
    static std::array<std::pair<Bytes, Digest>, remembered> byPacket;
    static Bytes bytes; // So that reading a segment allocates nothing.
    bytes.resize(segment->GetSize());
    segment->CopyData(bytes.data(), bytes.size());
    const uint32_t slot = 389 * flow.source.Get() + 97 * flow.destination.Get();
    auto& ofFlow = byFlow[slot % remembered];
    auto& ofPacket = byPacket[(slot + header.sequence) % remembered];
    for (const auto* known : {&ofFlow, &ofPacket})
    {
        if (known->first == bytes && !bytes.empty())
        {
            digest = known->second;
            return;
        }
    }
    digest = Sha256(bytes);
    ofPacket = ofFlow = {bytes, digest};
}

Bytes
Datagram::GetSignedMessage() const
{
    return charging::GetSignedMessage(flow, header, digest, *extension);
}

Bytes
GetSignedMessage(const Flow& flow,
                 const ChargingHeader& header,
                 const Digest& digest,
                 const ProtocolHeader& extension)
{
    Bytes message;
    message.reserve(128);
    AppendInteger(message, header.GetKindByte());
    AppendInteger(message, header.protocol);
    AppendInteger(message, header.content);
    AppendInteger(message, header.sequence);
    AppendInteger(message, flow.source.Get());
    AppendInteger(message, flow.destination.Get());
    AppendBytes(message, digest);
    if (!header.proof.empty())
    {
        AppendBlock(message, header.proof);
    }
    header.AppendGates(message);
    extension.AppendSignedFields(message);
    return message;
}

} // namespace ns3::charging
