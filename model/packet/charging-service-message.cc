// SPDX-License-Identifier: GPL-2.0-only

#include "charging-service-message.h"

#include "charging-header.h"

namespace ns3::charging
{

Bytes
ServiceMessage::Authenticate(const KeyedHash& operatorKey) const
{
    // The first byte sets it apart from other keyed hashes.
    Bytes input{ChargingHeader::SERVICE, type};
    AppendInteger(input, number);
    AppendBytes(input, body);
    const Digest digest = operatorKey.Compute(input);
    return {digest.begin(), digest.begin() + 16};
}

} // namespace ns3::charging
