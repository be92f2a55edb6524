// SPDX-License-Identifier: GPL-2.0-only

#include "charging-packet-tracker.h"

#include "charging-loss-sources.h"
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
#include "ns3/simulator.h"
#include "ns3/source-routing.h"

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

} // namespace

void
PacketTracker::Watch(Ptr<Node> node)
{
    const Ptr<PacketTracker> self(this);
    const auto layer = node->GetObject<Layer>();
    const uint32_t id = node->GetId();
    m_records.AllowFor(Stretch(Seconds(MAX_HOP_SECONDS), layer->GetSlowdown()));
    Listen(layer, "Tx", [self, id](Ptr<const Packet> segment, const Ipv4Header& header) {
        self->OnSent(id, segment, header);
    });
    Listen(layer, "ServiceTx", &PacketTracker::OnService, self);
    Listen(layer, "Hold", &PacketTracker::OnHeld, self);
    Listen(layer, "Rx", [self, id](Ptr<const Packet> segment, const Ipv4Header& header) {
        self->OnDelivered(id, segment, header);
    });
    Listen(layer, "Drop", [self, id](Ptr<const Packet> packet, const char* reason) {
        self->OnRefused(id, packet, reason);
    });
    Listen(layer, "RouteWait", &PacketTracker::OnRouteFound, self);
    const auto ipv4 = node->GetObject<Ipv4>();
    Listen(node->GetObject<Cpu>(),
           "PacketJob",
           [this, &layer = *layer, &service = m_services[id]](Ptr<const Packet> packet,
                                                              Time waited,
                                                              Time duration) {
               OnWork(layer, service, *packet, waited, duration);
           });
    // The trace source Tx would do for both, but makes IP copy and serialize every packet.
    const auto onTransmitted =
        [this, ip = PeekPointer(ipv4), id, &service = m_services[id]](const Ipv4Header& header,
                                                                      Ptr<const Packet> packet,
                                                                      uint32_t interface) {
            OnTransmitted(id, service, *ip, header, *packet, interface);
        };
    Listen(ipv4, "SendOutgoing", onTransmitted);
    Listen(ipv4, "UnicastForward", onTransmitted);
    if (const auto bypass = node->GetObject<StackBypass>())
    {
        Listen(bypass, "UnicastForward", onTransmitted);
    }
    Listen(ipv4,
           "LocalDeliver",
           [self, id](const Ipv4Header& header, Ptr<const Packet> packet, uint32_t) {
               if (header.GetProtocol() != Layer::PROT_NUMBER) // Or the layer has yet to check it.
               {
                   self->OnDelivered(id, packet, header);
               }
           });
    if (const auto routing = node->GetObject<SourceRouting>())
    {
        Listen(routing, "RequestFrameTx", &PacketTracker::OnRequestFrame, self);
    }
    WatchLosses(node, [self, id](const Loss& loss) {
        self->OnLost(loss.packet, loss.reason);
        self->OnUnsent(id, loss);
    });
}

void
PacketTracker::WatchBehaviour(Ptr<Object> behaviour)
{
    Listen(behaviour, "Alter", &PacketTracker::OnAltered, Ptr<PacketTracker>(this));
}

void
PacketTracker::AddObserver(Ptr<PacketObserver> observer)
{
    m_observers.push_back(observer);
}

bool
PacketTracker::IsHeld(uint64_t number)
{
    return m_records.IsHeld(number);
}

PacketTracker::Record*
PacketTracker::Find(const Packet& packet)
{
    return m_records.Find(RecordTag::Read(packet, this));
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
PacketTracker::OnAltered(Ptr<const Packet> segment)
{
    if (Record* record = Find(*segment))
    {
        record->isAltered = true;
    }
}

void
PacketTracker::OnSent(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header)
{
    Record record;
    record.flow = {header.GetSource(), header.GetDestination()};
    record.firstNode = node;
    record.sent = record.lastSeen = Simulator::Now();
    record.payloadBytes =
        InspectSegment(header.GetProtocol(), *segment).value_or(SegmentInfo{}).payloadBytes;
    const uint64_t number = m_records.Add(record);
    RecordTag::Write(*segment, this, number);
    for (const auto& observer : m_observers)
    {
        observer->OnSent(number, node, segment, header);
    }
}

void
PacketTracker::OnRouteFound(Ptr<const Packet> segment, Time waited)
{
    if (Record* record = Find(*segment))
    {
        record->Spend(record->stage, Simulator::Now() - waited);
        record->Spend(&DelayParts::routeWait, Simulator::Now());
    }
}

void
PacketTracker::OnWork(const Layer& layer,
                      Service& service,
                      const Packet& packet,
                      Time waited,
                      Time duration)
{
    if (Record* record = Find(packet))
    {
        const Time now = Simulator::Now();
        record->Spend(record->stage, now - waited);
        record->Spend(&DelayParts::cpuWait, now);
        record->Spend(&DelayParts::cpu, now + duration);
        if (!layer.Owns(record->flow.source) && !layer.Owns(record->flow.destination))
        {
            service.cpuTime += duration;
        }
    }
}

void
PacketTracker::OnTransmitted(uint32_t node,
                             Service& service,
                             Ipv4& ip,
                             const Ipv4Header& header,
                             const Packet& packet,
                             uint32_t interface)
{
    const bool isOnAir = interface != LOOPBACK_INTERFACE;
    const auto number = RecordTag::Read(packet, this);
    Record* record = m_records.Find(number);
    if (record)
    {
        record->lastNode = node;
        record->firstTtl = record->firstTtl == 0 && isOnAir ? header.GetTtl() : record->firstTtl;
        record->isHeld = false;
        record->Spend(record->stage, Simulator::Now());
        record->stage = isOnAir ? &DelayParts::network : &DelayParts::routeWait;
    }
    if (isOnAir)
    {
        // The disk radio keeps packet tags, and its runs should not pay for byte tags.
        if (number && !DynamicCast<DiskNetDevice>(ip.GetNetDevice(interface)))
        {
            RecordTag::Secure(packet, this, *number);
        }
        const uint32_t bytes = CountIpBytes(packet.GetSize(), ip.GetMtu(interface));
        (record ? m_dataBytes : m_otherBytes) += bytes;
        m_uploadBytes += number == UPLOAD ? bytes : 0;
        m_certificateBytes += number == CERTIFICATE ? bytes : 0;
        const bool isFirstPiece = record && IsFirstPiece(header, packet);
        m_dataHops += isFirstPiece ? 1 : 0;
        m_payloadBytes += isFirstPiece ? record->payloadBytes : 0;
        if (record)
        {
            m_overhead.packets += isFirstPiece ? 1 : 0;
            m_overhead.bytes += uint64_t{bytes} - (isFirstPiece ? record->payloadBytes : 0);
        }
        if (record && node != record->firstNode)
        {
            service.packets += isFirstPiece ? 1 : 0;
            service.bytes += bytes;
            for (size_t i = 0; isFirstPiece && i < m_observers.size(); ++i)
            {
                m_observers[i]->OnRelayed(*number, node);
            }
        }
    }
}

void
PacketTracker::OnUnsent(uint32_t node, const Loss& loss)
{
    const uint32_t bytes = loss.unsentBytes;
    if (bytes == 0 || (loss.etherType != Ipv4L3Protocol::PROT_NUMBER &&
                       loss.etherType != SourceRouting::REQUEST_ETHERTYPE))
    {
        return;
    }
    const auto number = RecordTag::Read(loss.packet, this);
    if (!number || number >= CERTIFICATE)
    {
        m_otherBytes -= bytes;
        m_uploadBytes -= number == UPLOAD ? bytes : 0;
        m_certificateBytes -= number == CERTIFICATE ? bytes : 0;
    }
    else if (Record* record = m_records.Find(number))
    {
        const bool isNews = std::exchange(record->cutAt, node) != node;
        m_dataBytes -= bytes;
        m_dataHops -= isNews ? 1 : 0;
        m_payloadBytes -= isNews ? record->payloadBytes : 0;
        if (node != record->firstNode)
        {
            m_services[node].packets -= isNews ? 1 : 0;
            m_services[node].bytes -= bytes;
        }
    }
}

bool
PacketTracker::IsFirstPiece(const Ipv4Header& header, const Packet& packet)
{
    // Source routing makes its own fragments, each of which IP takes for a whole packet.
    return header.GetProtocol() == SourceRouting::PROT_NUMBER
               ? SourceRouteHeader::IsFirstPiece(PeekStart(packet))
               : header.GetFragmentOffset() == 0;
}

void
PacketTracker::OnRequestFrame(Ptr<const Packet> frame)
{
    m_otherBytes += frame->GetSize();
}

void
PacketTracker::OnHeld(Ptr<const Packet> packet)
{
    if (Record* record = Find(*packet))
    {
        record->isHeld = true;
        record->Spend(std::exchange(record->stage, &DelayParts::cpuWait), Simulator::Now());
        record->reason = nullptr; // Whoever reported it lost had only missed an acknowledgement.
    }
}

void
PacketTracker::OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header)
{
    const auto number = RecordTag::Read(*segment, this);
    if (Record* record = m_records.Find(number))
    {
        record->isDelivered = true;
        record->Spend(record->stage, Simulator::Now());
        // Another node may still be at work on a copy.
        record->parts.cpu -= Max(Time(), record->lastSeen - Simulator::Now());
        record->lastSeen = Simulator::Now();
        // Counting forwardings instead would count fragments, and a sender that waited for a route.
        record->relays = record->firstTtl - header.GetTtl();
        for (const auto& observer : m_observers)
        {
            observer->OnDelivered(*number, node, segment, header);
        }
    }
}

void
PacketTracker::OnRefused(uint32_t node, Ptr<const Packet> packet, const char* reason)
{
    const auto number = RecordTag::Read(*packet, this);
    if (Record* record = m_records.Find(number))
    {
        for (size_t i = 0; !record->reason && i < m_observers.size(); ++i)
        {
            m_observers[i]->OnRefused(*number, node, reason);
        }
        record->isHeld = false;
        OnLost(*packet, reason);
    }
    else
    {
        ++m_otherDropped[reason];
    }
}

void
PacketTracker::OnLost(const Packet& packet, const char* reason)
{
    // A MAC that gives up on a packet which the next node holds has only missed acknowledgements.
    // A reassembly timeout only follows from the loss of a fragment, which is the better reason.
    Record* record = Find(packet);
    if (record && !(record->isHeld && IsReportedByMac(reason)) &&
        !(record->reason && std::strcmp(reason, drop::REASSEMBLY_TIMEOUT) == 0))
    {
        record->reason = m_reasons.emplace(reason).first->c_str();
    }
}

bool
PacketTracker::HasPacketsInFlight() const
{
    return m_records.HasPacketsInFlight();
}

void
PacketTracker::Summarize(Statistics& statistics) const
{
    m_records.Summarize(statistics);
    for (const auto& [id, service] : m_services)
    {
        NodeStatistics& node = statistics.nodes[id];
        node.relayed = service.packets;
        node.relayedBytes = service.bytes;
        node.relayCpuTime = service.cpuTime;
    }
    statistics.otherDropped = m_otherDropped;
    statistics.overhead = m_overhead;
    statistics.dataHops = m_dataHops;
    statistics.payloadBytesOnAir = m_payloadBytes;
    statistics.dataBytesOnAir = m_dataBytes;
    statistics.otherBytesOnAir = m_otherBytes;
    if (statistics.uploads)
    {
        statistics.uploads->bytesOnAir = m_uploadBytes;
    }
    if (statistics.certificates)
    {
        statistics.certificates->bytesOnAir = m_certificateBytes;
    }
}

} // namespace ns3::charging
