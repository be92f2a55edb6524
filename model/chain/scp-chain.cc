// SPDX-License-Identifier: GPL-2.0-only

#include "scp-chain.h"

#include <algorithm>

namespace ns3::charging
{

namespace
{

/// Starts each input, so that a value made for one purpose is useless for another.
enum Purpose : uint8_t
{
    FIRST_LINK,
    LATER_LINK,
    SEAL = 0xff
};

/// @return A buffer that holds until the next call. Every hop and its account need one.
Bytes&
StartInput(Purpose purpose)
{
    static Bytes input;
    input.assign(1, purpose);
    return input;
}

ChainValue
Link(const KeyedHash& key, const Bytes& input)
{
    const Digest digest = key.Compute(input);
    ChainValue value{};
    std::copy_n(digest.begin(), value.size(), value.begin());
    return value;
}

} // namespace

ChainValue
StartChain(const KeyedHash& senderKey, const Flow& flow, uint32_t sequence, uint16_t payloadBytes)
{
    Bytes& input = StartInput(FIRST_LINK);
    AppendInteger(input, flow.source.Get());
    AppendInteger(input, flow.destination.Get());
    AppendInteger(input, sequence);
    AppendInteger(input, payloadBytes);
    return Link(senderKey, input);
}

ChainValue
ExtendChain(const KeyedHash& relayKey, const ChainValue& previous, Ipv4Address relay)
{
    Bytes& input = StartInput(LATER_LINK);
    AppendBytes(input, previous);
    AppendInteger(input, relay.Get());
    return Link(relayKey, input);
}

ChainValue
SealDatagram(const KeyedHash& key, const Datagram& datagram, bool coversData)
{
    Bytes& input = StartInput(SEAL);
    const Digest digest = coversData ? Sha256(datagram.ReadSegment()) : Digest{};
    AppendBytes(input,
                GetSignedMessage(datagram.flow, datagram.header, digest, *datagram.extension));
    return Link(key, input);
}

void
AggregateChain(ChainValue& aggregate, const ChainValue& value)
{
    for (size_t i = 0; i < aggregate.size(); ++i)
    {
        aggregate[i] ^= value[i];
    }
}

Bytes
Authenticate(const KeyedHash& destinationKey, const Bytes& message)
{
    const ChainValue value = Link(destinationKey, message);
    return {value.begin(), value.end()};
}

} // namespace ns3::charging
