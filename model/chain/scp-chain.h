// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_CHAIN_H
#define SCP_CHAIN_H

#include "ns3/charging-datagram.h"

namespace ns3::charging
{

/// A link of SCP's hash chain: HMAC-SHA-256 cut to 128 bits.
using ChainValue = std::array<uint8_t, 16>;

/// The size of the input of one link, for its cost per byte.
constexpr uint32_t CHAIN_INPUT_BYTES = 21;

/// @return The first link, for the packet @p sequence of @p flow with @p payloadBytes.
ChainValue StartChain(const KeyedHash& senderKey,
                      const Flow& flow,
                      uint32_t sequence,
                      uint16_t payloadBytes);

/// @return The link that the node at @p relay adds after @p previous.
ChainValue ExtendChain(const KeyedHash& relayKey, const ChainValue& previous, Ipv4Address relay);

/// @return A seal with @p key on the headers of @p datagram, and on its segment if it @p
/// coversData.
ChainValue SealDatagram(const KeyedHash& key, const Datagram& datagram, bool coversData);

/// Fold @p value into @p aggregate, in a way that does not depend on order.
void AggregateChain(ChainValue& aggregate, const ChainValue& value);

/// @return The authenticator of a confirmation's @p message under the destination's operator key.
Bytes Authenticate(const KeyedHash& destinationKey, const Bytes& message);

} // namespace ns3::charging

#endif // SCP_CHAIN_H
