// SPDX-License-Identifier: GPL-2.0-only

#include "charging-verifier.h"

namespace ns3::charging
{

namespace
{

/// More than are on their way in most networks. Only the speed depends on it.
constexpr size_t REMEMBERED = 1024;

} // namespace

bool
Verifier::Verify(KeyPair& keys, Datagram& datagram)
{
    m_known.resize(REMEMBERED);
    const uint32_t start = 389 * datagram.flow.source.Get() + 97 * datagram.flow.destination.Get();
    Known& known = m_known[(start + datagram.header.sequence) % REMEMBERED];
    const Bytes& segment = datagram.ReadSegment();
    datagram.digest = segment == known.segment ? known.digest : Sha256(segment);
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
    known.segment = segment;
    known.digest = datagram.digest;
    known.message = std::move(message);
    known.signature = signature;
    return true;
}

} // namespace ns3::charging
