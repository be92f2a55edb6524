// SPDX-License-Identifier: GPL-2.0-only

#include "charging-verifier.h"

namespace ns3::charging
{

namespace
{

/// As many as routing releases at once.
constexpr size_t REMEMBERED = 64;

} // namespace

bool
Verifier::Verify(KeyPair& keys, Datagram& datagram)
{
    m_known.resize(REMEMBERED);
    Known& known =
        m_known[(datagram.header.sequence + datagram.flow.destination.Get()) % REMEMBERED];
    const Bytes& segment = datagram.ReadSegment();
    datagram.digest = segment == known.segment ? known.digest : Sha256(segment);
    Bytes message = datagram.GetSignedMessage();
    const Bytes& signature = datagram.header.signature;
    if (message == known.message && signature == known.signature)
    {
        return true;
    }
    if (!keys.Verify(message, signature))
    {
        return false;
    }
    known.segment = segment;
    known.digest = datagram.digest;
    known.message = std::move(message);
    known.signature = signature;
    return true;
}

} // namespace ns3::charging
