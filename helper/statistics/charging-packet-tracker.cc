// SPDX-License-Identifier: GPL-2.0-only

#include "charging-packet-tracker.h"

#include "charging-record-tag.h"

#include "ns3/charging-compat.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-segment.h"
#include "ns3/charging-service-message.h"
#include "ns3/charging-stack-bypass.h"
#include "ns3/charging-timeout.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/queue-disc.h"
#include "ns3/simulator.h"
#include "ns3/source-routing.h"
#include "ns3/traffic-control-layer.h"
#include "ns3/udp-l4-protocol.h"

#include <algorithm>
#include <cstring>

namespace ns3::charging
{

namespace
{

/// A packet that left a node this long ago and never showed up again is lost, as in FlowMonitor.
constexpr int MAX_HOP_SECONDS = 10;

/// In place of a record's number, for messages whose bytes alone are counted.
constexpr uint64_t UPLOAD = UINT64_MAX;
constexpr uint64_t CERTIFICATE = UINT64_MAX - 1;

/// @return The size of a payload with the IP header of each of its fragments.
uint32_t
CountIpBytes(uint32_t payloadBytes, uint32_t mtu)
{
    constexpr uint32_t headerBytes = 20;
    const uint32_t perFragment = (mtu - headerBytes) / 8 * 8;
    return payloadBytes + headerBytes * (payloadBytes + headerBytes <= mtu
                                             ? 1
                                             : (payloadBytes + perFragment - 1) / perFragment);
}

/// Which part of a packet something is.
struct Piece
{
    bool isFirst; ///< Whether nothing comes before it
    bool isLast;  ///< Whether nothing follows
};

/// @return That of @p packet under @p header.
Piece
FindPiece(const Ipv4Header& header, const Packet& packet)
{
    if (header.GetProtocol() != SourceRouting::PROT_NUMBER)
    {
        return {header.GetFragmentOffset() == 0, header.IsLastFragment()};
    }
    // Source routing makes its own fragments, each of which IP takes for a whole packet.
    const auto start = PeekStart(packet);
    return {SourceRouteHeader::IsFirstPiece(start), SourceRouteHeader::IsLastPiece(start)};
}

} // namespace

PacketTracker::PacketTracker(Ptr<const Stream> stream)
    : m_stream(stream)
{
}

void
PacketTracker::Watch(Ptr<Node> node)
{
    const auto layer = node->GetObject<Layer>();
    const auto ipv4 = node->GetObject<Ipv4>();
    const uint32_t id = node->GetId();
    records.AllowFor(Stretch(Seconds(MAX_HOP_SECONDS), layer->GetSlowdown()));

    // The listeners for every packet are quicker with a plain pointer. This one keeps it alive.
    WatchLosses(node, [self = Ptr<PacketTracker>(this)](const Loss& loss) { self->OnLost(loss); });
    for (uint32_t i = 0; i < node->GetNDevices(); ++i)
    {
        WatchFrames(node->GetDevice(i), [this, id](const Frame& frame) { OnFrame(id, frame); });
        if (const auto queue = node->GetObject<TrafficControlLayer>()->GetRootQueueDiscOnDevice(
                node->GetDevice(i)))
        {
            Listen(queue, "Enqueue", [this](Ptr<const QueueDiscItem> item) {
                OnQueue(*item->GetPacket(), 1);
            });
            Listen(queue, "Dequeue", [this](Ptr<const QueueDiscItem> item) {
                OnQueue(*item->GetPacket(), -1);
            });
        }
    }
    Listen(layer, "Tx", [this, id](Ptr<const Packet> segment, const Ipv4Header& header) {
        OnSent(id, segment, header);
    });
    Listen(layer, "ServiceTx", &PacketTracker::OnService, this);
    Listen(layer, "Rx", [this, id](Ptr<const Packet> segment, const Ipv4Header& header) {
        OnDelivered(id, segment, header);
    });
    Listen(layer, "Drop", [this, id](Ptr<const Packet> packet, const char* reason) {
        OnRefused(id, *packet, reason);
    });
    Listen(layer, "Hold", [this, id](Ptr<const Packet> packet) {
        if (Record* record = Find(*packet))
        {
            record->isHeld = true;
            record->wholeAt = id;
            record->Spend(std::exchange(record->stage, &DelayParts::cpuWait), Simulator::Now());
            record->reason = nullptr; // Whoever reported it lost had only missed an answer.
        }
    });
    Listen(layer, "RouteWait", [this](Ptr<const Packet> segment, Time waited) {
        if (Record* record = Find(*segment))
        {
            record->Spend(record->stage, Simulator::Now() - waited);
            record->Spend(&DelayParts::routeWait, Simulator::Now());
        }
    });
    const auto onWork =
        [this, id, &layer = *layer](Ptr<const Packet> packet, Time waited, Time duration) {
            if (Record* record = Find(*packet))
            {
                const Time now = Simulator::Now();
                record->Spend(record->stage, now - waited);
                record->Spend(&DelayParts::cpuWait, now);
                record->Spend(&DelayParts::cpu, now + duration);
                if (!layer.Owns(record->flow.source) && !layer.Owns(record->flow.destination))
                {
                    m_stream->Emit(&Sink::OnSample, id, Quantity::RELAY_WORK, 1.0, duration);
                }
            }
        };
    Listen(node->GetObject<Cpu>(), "PacketJob", onWork);
    Listen(node->GetObject<Cpu>(), "Powered", [this, id](bool, bool isPowered) {
        if (!isPowered)
        {
            records.Strand(id);
        }
    });

    // The trace source Tx would do for both, but makes IP copy and serialize every packet.
    const auto onTransmitted = [this, id, &ip = *ipv4](const Ipv4Header& header,
                                                       Ptr<const Packet> packet,
                                                       uint32_t interface) {
        OnTransmitted(id, ip, header, *packet, interface);
    };
    Listen(ipv4, "SendOutgoing", onTransmitted);
    Listen(ipv4, "UnicastForward", onTransmitted);
    if (const auto bypass = node->GetObject<StackBypass>())
    {
        Listen(bypass, "UnicastForward", onTransmitted);
    }
    Listen(ipv4,
           "LocalDeliver",
           [this, id](const Ipv4Header& header, Ptr<const Packet> packet, uint32_t) {
               if (header.GetProtocol() != Layer::PROT_NUMBER) // Or the layer has yet to check it.
               {
                   OnDelivered(id, packet, header);
               }
           });
    if (const auto routing = node->GetObject<SourceRouting>();
        routing && !IsRadio(ipv4->GetNetDevice(LOOPBACK_INTERFACE + 1)))
    {
        Listen(routing, "RequestFrameTx", [this, id](Ptr<const Packet> frame) {
            OnFrame(id, {*frame, SourceRouting::REQUEST_ETHERTYPE});
        });
    }
}

void
PacketTracker::WatchBehaviour(Ptr<Object> behaviour)
{
    Listen(behaviour, "Alter", [this](Ptr<const Packet> segment) {
        if (Record* record = Find(*segment))
        {
            record->isAltered = true;
        }
    });
}

PacketTracker::Record*
PacketTracker::Find(const Packet& packet)
{
    return records.Find(RecordTag::Read(packet, this));
}

void
PacketTracker::OnService(Ptr<const Packet> message)
{
    ChargingHeader header;
    message->PeekHeader(header);
    if (header.content == ServiceMessage::PROOF_REQUEST || header.content == ServiceMessage::PROOF)
    {
        return; // They count among the other bytes, like a protocol's own messages.
    }
    const bool isUpload =
        header.content == ServiceMessage::UPLOAD || header.content == ServiceMessage::UPLOAD_ACK;
    RecordTag::Write(*message, this, isUpload ? UPLOAD : CERTIFICATE);
}

void
PacketTracker::OnSent(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header)
{
    Record record;
    record.flow = {header.GetSource(), header.GetDestination()};
    record.firstNode = record.lastNode = record.wholeAt = node;
    record.sent = record.lastSeen = Simulator::Now();
    record.payloadBytes =
        InspectSegment(header.GetProtocol(), *segment).value_or(SegmentInfo{}).payloadBytes;
    const uint64_t number = records.Add(record, *m_stream);
    RecordTag::Write(*segment, this, number);
    m_stream->Emit(&Sink::OnStep, Step{Step::SENT, number, node, segment, &header});
}

void
PacketTracker::OnTransmitted(uint32_t node,
                             Ipv4& ip,
                             const Ipv4Header& header,
                             const Packet& packet,
                             uint32_t interface)
{
    const bool isOnAir = interface != LOOPBACK_INTERFACE;
    const auto number = RecordTag::Read(packet, this);
    Record* record = records.Find(number);
    if (record)
    {
        record->lastNode = node;
        record->firstTtl = record->firstTtl == 0 && isOnAir ? header.GetTtl() : record->firstTtl;
        record->isHeld = false;
        record->Spend(record->stage, Simulator::Now());
        record->stage = isOnAir ? &DelayParts::network : &DelayParts::routeWait;
    }
    if (!isOnAir)
    {
        return;
    }
    // The disk radio keeps packet tags, and its runs should not pay for byte tags.
    const auto device = ip.GetNetDevice(interface);
    if (number && !DynamicCast<DiskNetDevice>(device))
    {
        RecordTag::Secure(packet, this, *number);
    }
    const uint32_t bytes = CountIpBytes(packet.GetSize(), ip.GetMtu(interface));
    const Piece piece = record ? FindPiece(header, packet) : Piece{};
    // The pieces that reach a node need not add up to a packet, so the first stands for it.
    if (record && node == record->wholeAt)
    {
        record->packedBytes = bytes + (piece.isFirst ? 0 : record->packedBytes);
        m_stream->Emit(&Sink::OnSample, node, Quantity::PACKED, bytes, Time());
    }
    else if (piece.isFirst)
    {
        m_stream->Emit(&Sink::OnSample,
                       node,
                       Quantity::PACKED,
                       piece.isLast ? bytes : record->packedBytes,
                       Time());
    }
    if (piece.isFirst)
    {
        m_stream->Emit(&Sink::OnSample, node, Quantity::PAYLOAD, record->payloadBytes, Time());
    }
    if (piece.isFirst && node != record->firstNode)
    {
        m_stream->Emit(&Sink::OnStep, Step{Step::RELAYED, *number, node});
    }
    if (!IsRadio(device))
    {
        OnAir(node,
              packet,
              {bytes,
               header.GetProtocol(),
               header.GetFragmentOffset() == 0,
               header.IsLastFragment(),
               PeekStart(packet)});
    }
}

void
PacketTracker::OnQueue(const Packet& packet, int change)
{
    if (Record* record = Find(packet))
    {
        record->queued += change;
        record->Spend(record->stage, Simulator::Now());
    }
}

void
PacketTracker::OnFrame(uint32_t node, const Frame& frame)
{
    if (frame.etherType == SourceRouting::REQUEST_ETHERTYPE)
    {
        m_stream->Emit(&Sink::OnHop,
                       Hop{node,
                           Hop::ROUTING,
                           frame.packet.GetSize(),
                           MessageSplitter::IsLast(PeekStart(frame.packet))});
    }
    else if (frame.etherType == Ipv4L3Protocol::PROT_NUMBER)
    { // Reading an Ipv4Header would cost every frame a copy.
        constexpr size_t lengthAt = 2;
        constexpr size_t flagsAt = 6;
        constexpr size_t protocolAt = 9;
        constexpr uint32_t moreFragments = 0x2000;
        std::array<PacketStart, 2> start{}; // IP's header, and what follows it.
        frame.packet.CopyData(reinterpret_cast<uint8_t*>(&start), sizeof(start));
        const uint32_t flags = ReadU16(start[0], flagsAt);
        OnAir(node,
              frame.packet,
              {ReadU16(start[0], lengthAt),
               start[0][protocolAt],
               flags % moreFragments == 0,
               (flags & moreFragments) == 0,
               start[1]});
    }
}

bool
PacketTracker::IsRouting(uint32_t node, const Outline& outline)
{
    if (outline.protocol != UdpL4Protocol::PROT_NUMBER)
    {
        return outline.protocol == SourceRouting::PROT_NUMBER &&
               outline.start[0] != SourceRouteHeader::DATA;
    }
    bool& isRouting = m_sendsRouting[node];
    if (outline.isFirst) // Only that fragment has the ports.
    {
        const auto& ports = Layer::ROUTING_PORTS;
        isRouting = std::count(ports.begin(), ports.end(), ReadU16(outline.start, 2)) > 0;
    }
    return isRouting;
}

void
PacketTracker::OnAir(uint32_t node, const Packet& packet, const Outline& outline)
{
    const auto number = RecordTag::Read(packet, this);
    const Record* record = records.Find(number);
    const auto cargo = record             ? (node == record->firstNode ? Hop::OWN : Hop::RELAYED)
                       : number == UPLOAD ? Hop::UPLOAD
                       : number == CERTIFICATE               ? Hop::CERTIFICATE
                       : !number && IsRouting(node, outline) ? Hop::ROUTING
                                                             : Hop::OTHER;
    const bool isLastPiece = outline.protocol != SourceRouting::PROT_NUMBER ? outline.isLast
                             : cargo == Hop::ROUTING
                                 ? MessageSplitter::IsLast(outline.start)
                                 : SourceRouteHeader::IsLastPiece(outline.start);
    m_stream->Emit(
        &Sink::OnHop,
        Hop{node, cargo, outline.bytes, isLastPiece, record ? record->payloadBytes : 0U});
}

void
PacketTracker::OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header)
{
    const auto number = RecordTag::Read(*segment, this);
    if (Record* record = records.Find(number))
    {
        record->isDelivered = true;
        record->Spend(record->stage, Simulator::Now());
        // Another node may still be at work on a copy.
        record->parts.cpu -= Max(Time(), record->lastSeen - Simulator::Now());
        record->lastSeen = Simulator::Now();
        record->lastNode = node;
        // Counting forwardings instead would count fragments, and a sender that waited for a route.
        record->relays = record->firstTtl - header.GetTtl();
        m_stream->Emit(&Sink::OnStep, Step{Step::DELIVERED, *number, node, segment, &header});
    }
}

void
PacketTracker::OnRefused(uint32_t node, const Packet& packet, const char* reason)
{
    const auto number = RecordTag::Read(packet, this);
    Record* record = records.Find(number);
    m_stream->Emit(&Sink::OnRefusal, node, record ? Refused::PACKET : Refused::MESSAGE, reason);
    if (record)
    {
        if (!record->reason)
        {
            m_stream->Emit(&Sink::OnStep, Step{Step::REFUSED, *number, node, {}, {}, reason});
        }
        record->isHeld = false;
        OnLost({packet, reason});
    }
}

void
PacketTracker::OnLost(const Loss& loss)
{
    Record* record = Find(loss.packet);
    // A MAC that gives up on a packet which the next node holds has only missed acknowledgements.
    // A reassembly timeout only follows from the loss of a fragment, which is the better reason.
    if (record && !(record->isHeld && IsReportedByMac(loss.reason)) &&
        !(record->reason && std::strcmp(loss.reason, drop::REASSEMBLY_TIMEOUT) == 0))
    {
        record->reason = m_reasons.emplace(loss.reason).first->c_str();
    }
}

} // namespace ns3::charging
