// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SEGMENT_H
#define CHARGING_SEGMENT_H

#include "ns3/packet.h"

#include <optional>

namespace ns3::charging
{

/// What charging needs to know of a UDP or TCP segment.
struct SegmentInfo
{
    uint16_t sourcePort{0};      ///< Source port
    uint16_t destinationPort{0}; ///< Destination port
    uint32_t payloadBytes{0};    ///< Application bytes
    bool isBareAck{false};       ///< A TCP acknowledgement with no data, SYN, FIN or RST
};

/// @return What @p segment is under @p ipProtocol, if it starts with a whole UDP or TCP header.
std::optional<SegmentInfo> InspectSegment(uint8_t ipProtocol, const Packet& segment);

} // namespace ns3::charging

#endif // CHARGING_SEGMENT_H
