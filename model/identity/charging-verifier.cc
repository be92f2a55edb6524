// SPDX-License-Identifier: GPL-2.0-only

#include "charging-verifier.h"

namespace ns3::charging
{

namespace
{

/// More than are on their way in most networks. Only the speed depends on it.
constexpr size_t REMEMBERED = 1024;

uint32_t
GetSlot(const Flow& flow)
{
    return (389 * flow.source.Get() + 97 * flow.destination.Get()) % REMEMBERED;
}

} // namespace

Digest
Verifier::Hash(const Datagram& datagram)
{
    m_byFlow.resize(REMEMBERED);
    m_byPacket.resize(REMEMBERED);
    m_segment.resize(datagram.segment->GetSize());
    datagram.segment->CopyData(m_segment.data(), m_segment.size());
    const uint32_t slot = GetSlot(datagram.flow);
    Hashed& ofFlow = m_byFlow[slot];
    Hashed& ofPacket = m_byPacket[(slot + datagram.header.sequence) % REMEMBERED];
    for (const Hashed* known : {&ofFlow, &ofPacket})
    {
        if (known->segment == m_segment && !m_segment.empty())
        {
            return known->digest;
        }
    }
    ofFlow.segment = m_segment;
    ofFlow.digest = Sha256(m_segment);
    ofPacket = ofFlow;
    return ofFlow.digest;
}

bool
Verifier::Verify(KeyPair& keys, Datagram& datagram)
{
    m_known.resize(REMEMBERED);
    Known& known = m_known[(GetSlot(datagram.flow) + datagram.header.sequence) % REMEMBERED];
    datagram.digest = Hash(datagram);
    Bytes message = datagram.GetSignedMessage();
    const Bytes& signature = datagram.header.signature;
    if (&keys == known.keys && message == known.message && signature == known.signature)
    {
        return true;
    }
    if (!keys.Verify(message, signature))
    {
        return false;
    }
    known.keys = &keys;
    known.message = std::move(message);
    known.signature = signature;
    return true;
}

} // namespace ns3::charging
