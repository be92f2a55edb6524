// SPDX-License-Identifier: GPL-2.0-only

#include "charging-packet-tracker.h"

#include "charging-loss-sources.h"
#include "charging-record-tag.h"

#include "ns3/charging-compat.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-segment.h"
#include "ns3/charging-service-message.h"
#include "ns3/disk-net-device.h"
#include "ns3/disk-slow-link.h"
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

/// A copy of a packet that was reported lost is waited for this many times as long.
constexpr int HOPS_UNTIL_FINAL = 12;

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

bool
PacketTracker::Record::IsInFlight(Time longestHop) const
{
    return !isDelivered && !reason && (isHeld || Simulator::Now() - lastSeen < longestHop);
}

bool
PacketTracker::Record::IsFinal(Time longestHop) const
{
    // That a copy was refused as a replay says nothing of the original.
    return isDelivered || (reason && Simulator::Now() - lastSeen > HOPS_UNTIL_FINAL * longestHop &&
                           std::strcmp(reason, drop::REPLAY) != 0);
}

void
PacketTracker::Record::Spend(Time& part, Time from, Time until)
{
    // Fragments and copies of one packet can be in several places at once.
    part += Max(Time(), until - Max(from, lastSeen));
    lastSeen = Max(lastSeen, until);
}

void
PacketTracker::Watch(Ptr<Node> node)
{
    const Ptr<PacketTracker> self(this);
    const auto layer = node->GetObject<Layer>();
    const uint32_t id = node->GetId();
    m_longestHop = Max(m_longestHop, Stretch(Seconds(MAX_HOP_SECONDS), layer->GetSlowdown()));
    Connect(layer,
            "Tx",
            MakeListener([self, id](Ptr<const Packet> segment, const Ipv4Header& header) {
                self->OnSent(id, segment, header);
            }));
    Connect(layer, "ServiceTx", MakeListener(&PacketTracker::OnService, self));
    Connect(layer, "Hold", MakeListener(&PacketTracker::OnHeld, self));
    Connect(layer,
            "Rx",
            MakeListener([self, id](Ptr<const Packet> segment, const Ipv4Header& header) {
                self->OnDelivered(id, segment, header);
            }));
    Connect(layer, "Drop", MakeListener([self, id](Ptr<const Packet> packet, const char* reason) {
                self->OnRefused(id, packet, reason);
            }));
    Connect(layer, "RouteWait", MakeListener(&PacketTracker::OnRouteFound, self));
    const auto ipv4 = node->GetObject<Ipv4>();
    Connect(node->GetObject<Cpu>(),
            "PacketJob",
            MakeListener([this, ip = PeekPointer(ipv4), &service = m_services[node->GetId()]](
                             Ptr<const Packet> packet,
                             Time waited,
                             Time duration) { OnWork(*ip, service, *packet, waited, duration); }));
    // The trace source Tx would do for both, but makes IP copy and serialize every packet.
    const auto onTransmitted = MakeListener(
        [this, ip = PeekPointer(ipv4), id, &service = m_services[id]](const Ipv4Header& header,
                                                                      Ptr<const Packet> packet,
                                                                      uint32_t interface) {
            OnTransmitted(id, service, *ip, header, *packet, interface);
        });
    Connect(ipv4, "SendOutgoing", onTransmitted);
    Connect(ipv4, "UnicastForward", onTransmitted);
    Connect(ipv4,
            "LocalDeliver",
            MakeListener([self, id](const Ipv4Header& header, Ptr<const Packet> packet, uint32_t) {
                if (header.GetProtocol() != Layer::PROT_NUMBER) // Or the layer has yet to check it.
                {
                    self->OnDelivered(id, packet, header);
                }
            }));
    if (const auto routing = node->GetObject<SourceRouting>())
    {
        Connect(routing, "RequestFrameTx", MakeListener(&PacketTracker::OnRequestFrame, self));
    }
    WatchLosses(node, MakeListener(&PacketTracker::OnLost, self));
}

void
PacketTracker::WatchBehaviour(Ptr<Object> behaviour)
{
    Connect(behaviour, "Alter", MakeListener(&PacketTracker::OnAltered, Ptr<PacketTracker>(this)));
}

void
PacketTracker::AddObserver(Ptr<PacketObserver> observer)
{
    m_observers.push_back(observer);
}

bool
PacketTracker::IsHeld(uint64_t number)
{
    const Record* record = Find(std::optional(number));
    return record && record->isHeld && record->IsInFlight(m_longestHop);
}

PacketTracker::Record*
PacketTracker::Find(std::optional<uint64_t> number)
{
    Record* record = nullptr;
    if (number && *number - m_firstNumber < m_records.size())
    {
        record = &m_records[*number - m_firstNumber];
    }
    else if (const auto entry = number ? m_missing.find(*number) : m_missing.end();
             entry != m_missing.end())
    {
        record = &entry->second;
    }
    return record && !record->isDelivered ? record : nullptr;
}

PacketTracker::Record*
PacketTracker::Find(const Packet& packet)
{
    return Find(RecordTag::Read(packet, this));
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
    Retire();
    const uint64_t number = m_firstNumber + m_records.size();
    RecordTag::Write(*segment, this, number);
    Record& record = m_records.emplace_back();
    record.flow = {header.GetSource(), header.GetDestination()};
    record.sent = record.lastSeen = Simulator::Now();
    record.payloadBytes =
        InspectSegment(header.GetProtocol(), *segment).value_or(SegmentInfo{}).payloadBytes;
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
        record->Spend(record->parts.routeWait, Simulator::Now() - waited, Simulator::Now());
    }
}

void
PacketTracker::OnWork(const Ipv4& ip,
                      Service& service,
                      const Packet& packet,
                      Time waited,
                      Time duration)
{
    if (Record* record = Find(packet))
    {
        // A layer may hold a packet before it enters the queue, as for a bundle to fill.
        const Time now = Simulator::Now();
        record->Spend(record->parts.cpuWait, record->isHeld ? record->lastSeen : now - waited, now);
        record->Spend(record->parts.cpu, now, now + duration);
        if (ip.GetInterfaceForAddress(record->flow.source) < 0 &&
            ip.GetInterfaceForAddress(record->flow.destination) < 0)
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
    Record* record = Find(number);
    if (record)
    {
        record->lastNode = node;
        record->firstTtl = record->firstTtl == 0 && isOnAir ? header.GetTtl() : record->firstTtl;
        record->isHeld = false;
        record->lastSeen = Max(record->lastSeen, Simulator::Now());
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
        if (record && header.GetTtl() < record->firstTtl)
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

bool
PacketTracker::IsFirstPiece(const Ipv4Header& header, const Packet& packet)
{
    // Source routing makes its own fragments, each of which IP takes for a whole packet.
    return header.GetProtocol() == SourceRouting::PROT_NUMBER && packet.PeekHeader(m_outer) > 0
               ? m_outer.fragmentOffset == 0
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
        record->lastSeen = Max(record->lastSeen, Simulator::Now());
        record->reason = nullptr; // Whoever reported it lost had only missed an acknowledgement.
    }
}

void
PacketTracker::OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header)
{
    const auto number = RecordTag::Read(*segment, this);
    if (Record* record = Find(number))
    {
        record->isDelivered = true;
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
    if (Record* record = Find(number))
    {
        for (size_t i = 0; !record->reason && i < m_observers.size(); ++i)
        {
            m_observers[i]->OnRefused(*number, node, reason);
        }
        record->isHeld = false;
        OnLost(packet, reason);
    }
    else
    {
        ++m_otherDropped[reason];
    }
}

void
PacketTracker::OnLost(Ptr<const Packet> packet, const char* reason)
{
    // A MAC that gives up on a packet which the next node holds has only missed acknowledgements.
    // A reassembly timeout only follows from the loss of a fragment, which is the better reason.
    Record* record = Find(*packet);
    if (record && !(record->isHeld && IsReportedByMac(reason)) &&
        !(record->reason && std::strcmp(reason, drop::REASSEMBLY_TIMEOUT) == 0))
    {
        record->reason = m_reasons.emplace(reason).first->c_str();
    }
}

void
PacketTracker::Retire()
{
    // In the order of sending, which the jitter needs.
    for (; !m_records.empty(); m_records.pop_front(), ++m_firstNumber)
    {
        const Record& record = m_records.front();
        if (record.IsFinal(m_longestHop))
        {
            Count(record, m_retired[record.flow], nullptr);
        }
        else if (!record.IsInFlight(HOPS_UNTIL_FINAL * m_longestHop) &&
                 Simulator::Now() - record.lastSeen > HOPS_UNTIL_FINAL * m_longestHop)
        {
            m_missing.emplace(m_firstNumber, record);
        }
        else
        {
            break;
        }
    }
    if (m_missing.size() > m_reviewAt)
    {
        for (auto next = m_missing.begin(); next != m_missing.end();)
        {
            const Record& record = next->second;
            const bool isFinal = record.IsFinal(m_longestHop);
            if (isFinal)
            {
                Count(record, m_retired[record.flow], nullptr);
            }
            next = isFinal ? m_missing.erase(next) : std::next(next);
        }
        m_reviewAt = 2 * m_missing.size();
    }
}

void
PacketTracker::Count(const Record& record, TrafficStatistics& flow, DropReason guess) const
{
    ++flow.sent;
    flow.sentBytes += record.payloadBytes;
    flow.firstSent = Min(flow.firstSent, record.sent);
    if (record.IsInFlight(m_longestHop))
    {
        ++flow.inFlight;
        return;
    }
    if (!record.isDelivered)
    {
        ++flow.dropped[record.reason ? record.reason : guess];
        return;
    }
    const Time delay = record.lastSeen - record.sent;
    if (!flow.delays.empty())
    {
        flow.jitterSum += Abs(delay - flow.delays.back());
        ++flow.jitterCount;
    }
    flow.delays.push_back(delay);
    ++flow.delivered;
    flow.altered += record.isAltered ? 1 : 0;
    ++flow.deliveredByRelays[record.relays];
    flow.deliveredBytes += record.payloadBytes;
    flow.lastDelivered = Max(flow.lastDelivered, record.lastSeen);
    flow.delayParts.routeWait += record.parts.routeWait;
    flow.delayParts.cpuWait += record.parts.cpuWait;
    flow.delayParts.cpu += record.parts.cpu;
}

bool
PacketTracker::HasPacketsInFlight() const
{
    const auto isInFlight = [this](const Record& record) {
        return record.IsInFlight(m_longestHop);
    };
    return std::any_of(m_records.begin(), m_records.end(), isInFlight) ||
           std::any_of(m_missing.begin(), m_missing.end(), [&](const auto& entry) {
               return isInFlight(entry.second);
           });
}

void
PacketTracker::Summarize(Statistics& statistics) const
{
    statistics.flows = m_retired;
    const auto count = [&](const Record& record) {
        // Wifi empties its queue without a word when it is turned off.
        const auto last = statistics.nodes.find(record.lastNode);
        const bool hasStopped = last != statistics.nodes.end() && last->second.emptyAt;
        Count(record,
              statistics.flows[record.flow],
              hasStopped ? drop::BATTERY_EMPTY : drop::UNTRACED);
    };
    for (const auto& entry : m_missing)
    {
        count(entry.second);
    }
    std::for_each(m_records.begin(), m_records.end(), count);
    for (auto& entry : statistics.flows)
    {
        std::sort(entry.second.delays.begin(), entry.second.delays.end());
    }
    statistics.total = AddUp(statistics.flows);
    for (const auto& [id, service] : m_services)
    {
        NodeStatistics& node = statistics.nodes[id];
        node.relayed = service.packets;
        node.relayedBytes = service.bytes;
        node.relayCpuTime = service.cpuTime;
    }
    statistics.otherDropped = m_otherDropped;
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
