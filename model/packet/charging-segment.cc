// SPDX-License-Identifier: GPL-2.0-only

#include "charging-segment.h"

#include "ns3/tcp-header.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/udp-l4-protocol.h"

namespace ns3::charging
{

std::optional<SegmentInfo>
InspectSegment(uint8_t ipProtocol, const Packet& segment)
{
    constexpr uint32_t udpHeaderBytes = 8;
    constexpr uint32_t minTcpHeaderBytes = 20;

    // UdpHeader and TcpHeader abort on a short packet, so the bytes are read directly.
    uint8_t start[minTcpHeaderBytes] = {};
    segment.CopyData(start, sizeof(start));
    const bool isTcp = ipProtocol == TcpL4Protocol::PROT_NUMBER;
    const uint32_t headerBytes = isTcp ? 4 * (start[12] >> 4) : udpHeaderBytes;
    if (headerBytes > segment.GetSize() ||
        (isTcp ? headerBytes < minTcpHeaderBytes : ipProtocol != UdpL4Protocol::PROT_NUMBER))
    {
        return std::nullopt;
    }

    SegmentInfo info;
    info.sourcePort = start[0] << 8 | start[1];
    info.destinationPort = start[2] << 8 | start[3];
    info.payloadBytes = segment.GetSize() - headerBytes;
    const uint8_t flags =
        start[13] & (TcpHeader::ACK | TcpHeader::SYN | TcpHeader::FIN | TcpHeader::RST);
    info.isBareAck = isTcp && info.payloadBytes == 0 && flags == TcpHeader::ACK;
    return info;
}

} // namespace ns3::charging
