// SPDX-License-Identifier: GPL-2.0-only

#include "disk-net-device.h"

#include "disk-aodv-feedback.h"

#include "ns3/boolean.h"
#include "ns3/charging-error.h"
#include "ns3/charging-event.h"
#include "ns3/charging-loss.h"
#include "ns3/ethernet-header.h"
#include "ns3/log.h"
#include "ns3/node.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("DiskNetDevice");
NS_OBJECT_ENSURE_REGISTERED(DiskNetDevice);

TypeId
DiskNetDevice::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::DiskNetDevice")
            .SetParent<NetDevice>()
            .SetGroupName("Charging")
            .AddConstructor<DiskNetDevice>()
            .AddAttribute(
                "DataRate",
                "The rate of unicast frames. 802.11g's rates bring its timing, and a rate "
                "below 1 Mb/s slows down all of 802.11b's in proportion.",
                DataRateValue(DataRate("2Mbps")),
                MakeDataRateAccessor(&DiskNetDevice::SetDataRate, &DiskNetDevice::GetDataRate),
                MakeDataRateChecker())
            .AddAttribute(
                "BroadcastRate",
                "The rate of broadcast and multicast frames. Zero stands for 1 Mb/s, for 6 Mb/s "
                "with 802.11g, or for a DataRate below 1 Mb/s. Reading gives the rate in force.",
                DataRateValue(DataRate(0)),
                MakeDataRateAccessor(&DiskNetDevice::SetBroadcastRate,
                                     &DiskNetDevice::GetBroadcastRate),
                MakeDataRateChecker())
            .AddAttribute("MaxAttempts",
                          "How often a unicast frame is sent before its link counts as broken.",
                          UintegerValue(7),
                          MakeUintegerAccessor(&DiskNetDevice::m_maxAttempts),
                          MakeUintegerChecker<uint32_t>(1, 255))
            .AddAttribute("QueueLimit",
                          "Frames that the queue holds.",
                          UintegerValue(500),
                          MakeUintegerAccessor(&DiskNetDevice::m_queueLimit),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute(
                "MaxDelay",
                "How long a frame may stay in the queue. Zero stands for 500 ms, and for "
                "more in proportion below 1 Mb/s. Reading gives the limit in force.",
                TimeValue(Time()),
                MakeTimeAccessor(&DiskNetDevice::SetMaxDelay, &DiskNetDevice::GetMaxDelay),
                MakeTimeChecker(Time()))
            .AddAttribute("Mtu",
                          "The largest payload of a frame.",
                          UintegerValue(2296),
                          MakeUintegerAccessor(&DiskNetDevice::m_mtu),
                          MakeUintegerChecker<uint16_t>(128))
            .AddTraceSource("Drop",
                            "A frame is given up, with the reason.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_dropTrace),
                            "ns3::charging::DiskNetDevice::DropTracedCallback")
            .AddTraceSource("FrameDrop",
                            "The same with the whole frame, for the module's statistics.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_frameDropTrace),
                            "ns3::charging::DiskNetDevice::FrameDropTracedCallback")
            .AddTraceSource("LinkFailure",
                            "A neighbour has acknowledged no attempt at a frame.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_linkFailureTrace),
                            "ns3::charging::DiskNetDevice::LinkFailureTracedCallback")
            .AddTraceSource("MacRx",
                            "A frame for this device is passed up.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_rxTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Sniffer",
                            "A frame that is sent or received, under an Ethernet header.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_snifferTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("TxAirTime",
                            "The radio starts to transmit for this long; for energy models.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_txAirTimeTrace),
                            "ns3::Time::TracedCallback")
            .AddTraceSource("RxAirTime",
                            "The radio has been receiving for this long; for energy models.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_rxAirTimeTrace),
                            "ns3::Time::TracedCallback");
    return tid;
}

void
DiskNetDevice::SetDataRate(DataRate rate)
{
    m_dataRate = rate.GetBitRate();
    UpdateTiming();
    if (m_channel)
    {
        m_channel->ForgetRates();
    }
}

DataRate
DiskNetDevice::GetDataRate() const
{
    return {m_dataRate};
}

void
DiskNetDevice::SetBroadcastRate(DataRate rate)
{
    m_givenBroadcastRate = rate.GetBitRate();
    UpdateTiming();
}

DataRate
DiskNetDevice::GetBroadcastRate() const
{
    return {m_broadcastRate};
}

void
DiskNetDevice::SetMaxDelay(Time delay)
{
    m_givenMaxDelay = delay.GetNanoSeconds();
    UpdateTiming();
}

Time
DiskNetDevice::GetMaxDelay() const
{
    return NanoSeconds(m_maxDelay);
}

void
DiskNetDevice::UpdateTiming()
{
    constexpr Nanos wifiMaxDelay = 500000000;
    m_timing = DiskTiming(m_dataRate);
    m_broadcastRate = m_givenBroadcastRate > 0 ? m_givenBroadcastRate : m_timing.GetLowestRate();
    m_maxDelay = m_givenMaxDelay > 0 ? m_givenMaxDelay : m_timing.Stretch(wifiMaxDelay);
}

const DiskTiming&
DiskNetDevice::GetTiming() const
{
    return m_timing;
}

void
DiskNetDevice::DoDispose()
{
    m_queue.clear();
    m_node = nullptr;
    m_locator.reset();
    m_isUseless = nullptr;
    m_bypass = nullptr;
    m_channel = nullptr;
    m_receive.Nullify();
    m_overhear.Nullify();
    NetDevice::DoDispose();
}

bool
DiskNetDevice::Send(Ptr<Packet> packet, const Address& destination, uint16_t protocol)
{
    return SendFrom(packet, m_genericAddress, destination, protocol);
}

bool
DiskNetDevice::SendFrom(Ptr<Packet> packet,
                        const Address& source,
                        const Address& destination,
                        uint16_t protocol)
{
    const auto frame = Create<DiskFrame>();
    frame->packet = packet;
    frame->from = source;
    frame->to = Mac48Address::ConvertFrom(destination);
    frame->protocol = protocol;
    frame->queuedAt = NowInNanos();
    if (m_queue.size() >= m_queueLimit)
    {
        Drop(*frame, drop::MAC_QUEUE_FULL);
        return false;
    }
    m_queue.push_back(frame);
    if (!m_isActive)
    {
        // The backoff that followed the last frame may still be running.
        if (m_backoff.GetEnd() <= frame->queuedAt)
        {
            const Nanos now = frame->queuedAt;
            StartBackoff(now, m_channel->IsBusyAt(GetPlace(now), now));
        }
        m_isActive = true;
        ScheduleQuickly(m_nodeId, NanoSeconds(m_backoff.GetEnd() - frame->queuedAt), [this] {
            TryToTransmit();
        });
    }
    return true;
}

void
DiskNetDevice::StartBackoff(Nanos now, bool isRandom)
{
    const uint32_t window =
        std::min(((m_timing.minWindow + 1) << std::min(m_attempts, 10U)) - 1, dot11b::MAX_WINDOW);
    m_backoff.Start(now, isRandom ? m_random->GetInteger(0, window) : 0, m_timing);
    if (m_contendingAt)
    {
        m_channel->Leave(*m_contendingAt, &m_backoff);
    }
    m_contendingAt = GetPlace(now);
    m_channel->Contend(*m_contendingAt, &m_backoff, now);
}

void
DiskNetDevice::TryToTransmit()
{
    const Nanos now = NowInNanos();
    if (m_backoff.GetEnd() > now)
    {
        ScheduleQuickly(NanoSeconds(m_backoff.GetEnd() - now), [this] { TryToTransmit(); });
        return;
    }
    while (!m_queue.empty() && (!m_isPowered || now - m_queue.front()->queuedAt > m_maxDelay))
    {
        const auto expired = m_queue.front();
        m_queue.pop_front();
        m_attempts = 0;
        Drop(*expired, m_isPowered ? drop::MAC_QUEUE_TIMEOUT : drop::BATTERY_EMPTY);
        if (m_isPowered && !expired->to.IsGroup())
        {
            TellAodvOfLoss(*m_node, expired->to);
        }
    }
    m_isActive = !m_queue.empty();
    if (!m_isActive)
    {
        return;
    }

    const auto frame = m_queue.front();
    const bool isGroup = frame->to.IsGroup();
    const auto signal = MakeSignal(GetPlace(now),
                                   now,
                                   frame->packet->GetSize() + dot11b::FRAMING_BYTES,
                                   isGroup ? m_broadcastRate : m_dataRate,
                                   m_timing);
    signal->frame = frame;
    if (!isGroup)
    {
        signal->reservedUntil +=
            m_timing.sifs + m_timing.GetAirTime(dot11b::ACK_BYTES, m_timing.GetAckRate(m_dataRate));
    }
    frame->wasSent = true;
    Capture(*frame);
    m_channel->Transmit(signal, now);
    ScheduleQuickly(NanoSeconds(signal->reservedUntil - now),
                    [this, signal] { EndExchange(signal); });
}

Ptr<DiskTransmission>
DiskNetDevice::MakeSignal(const Vector& place,
                          Nanos start,
                          uint32_t bytes,
                          uint64_t bitRate,
                          const DiskTiming& timing)
{
    auto signal = Create<DiskTransmission>();
    signal->sender = this;
    signal->origin = place;
    signal->timing = timing;
    signal->bitRate = bitRate;
    if (signal->bitRate == 0)
    {
        throw ConfigError("the disk radio needs rates above zero");
    }
    signal->start = start;
    m_busyUntil = signal->reservedUntil = signal->end = start + timing.GetAirTime(bytes, bitRate);
    if (!m_txAirTimeTrace.IsEmpty())
    {
        m_txAirTimeTrace(NanoSeconds(signal->end - start));
    }
    return signal;
}

void
DiskNetDevice::ReceiveUnicast(Ptr<DiskTransmission> signal)
{
    if (!m_isPowered)
    {
        return;
    }
    const Vector place = GetPlace(signal->end);
    if (!m_channel->IsReceived(*signal, this, place))
    {
        return;
    }
    const DiskTiming& timing = signal->timing;
    signal->ack = MakeSignal(place,
                             signal->end + timing.sifs,
                             dot11b::ACK_BYTES,
                             timing.GetAckRate(signal->bitRate),
                             timing);
    m_channel->Transmit(signal->ack, signal->end);
    if (!std::exchange(signal->frame->wasReceived, true))
    {
        PassUp(signal->frame);
    }
}

void
DiskNetDevice::EndExchange(Ptr<DiskTransmission> signal)
{
    const auto frame = signal->frame;
    const bool failed = !frame->to.IsGroup() &&
                        !(signal->ack && m_channel->IsReceived(*signal->ack, this, signal->origin));
    if (!failed || ++m_attempts >= m_maxAttempts)
    {
        m_queue.pop_front();
        m_attempts = 0;
        if (failed)
        {
            NS_LOG_INFO("No answer from " << frame->to);
            Drop(*frame, drop::MAC_RETRY_LIMIT);
            m_linkFailureTrace(frame->packet, frame->to);
            TellAodvOfLoss(*m_node, frame->to);
        }
    }
    const Nanos now = signal->reservedUntil;
    StartBackoff(now, true);
    m_isActive = !m_queue.empty();
    if (m_isActive)
    {
        ScheduleQuickly(NanoSeconds(m_backoff.GetEnd() - now), [this] { TryToTransmit(); });
    }
}

void
DiskNetDevice::Drop(const DiskFrame& frame, DropReason reason) const
{
    m_dropTrace(frame.packet, reason);
    m_frameDropTrace(frame, reason);
}

void
DiskNetDevice::SetPowered(bool isPowered)
{
    m_isPowered = isPowered;
}

void
DiskNetDevice::SetBroadcastFilter(uint16_t protocol,
                                  std::function<bool(const PacketStart&)> isUseless)
{
    m_filteredProtocol = protocol;
    m_isUseless = std::move(isUseless);
}

void
DiskNetDevice::SetBypass(std::function<bool(const DiskFrame&)> takes)
{
    m_bypass = std::move(takes);
}

uint64_t
DiskNetDevice::CountReceived() const
{
    return m_received;
}

bool
DiskNetDevice::Absorb(uint16_t protocol, const PacketStart& start)
{
    const bool absorbs = m_isUseless && protocol == m_filteredProtocol && m_isPowered &&
                         m_rxTrace.IsEmpty() && m_snifferTrace.IsEmpty() && !IsPromiscuous() &&
                         m_isUseless(start);
    m_received += absorbs ? 1 : 0;
    return absorbs;
}

void
DiskNetDevice::PassUp(Ptr<DiskFrame> frame)
{
    if (!m_isPowered)
    {
        return;
    }
    Capture(*frame);
    const PacketType type = frame->to == m_address    ? PACKET_HOST
                            : frame->to.IsBroadcast() ? PACKET_BROADCAST
                            : frame->to.IsGroup()     ? PACKET_MULTICAST
                                                      : PACKET_OTHERHOST;
    if (type != PACKET_OTHERHOST)
    {
        ++m_received;
        m_rxTrace(frame->packet);
        if (!m_bypass || !m_bypass(*frame))
        {
            m_receive(this, frame->packet, frame->protocol, frame->from);
        }
    }
    if (IsPromiscuous())
    {
        m_overhear(this, frame->packet, frame->protocol, frame->from, frame->to, type);
    }
}

void
DiskNetDevice::NotifyHeard(const DiskTransmission& signal)
{
    // Signals that overlap each other, or one of its own, keep the radio busy only once.
    const Nanos duration = signal.end - std::max(signal.start, m_busyUntil);
    m_busyUntil = std::max(m_busyUntil, signal.end);
    if (duration > 0 && !m_rxAirTimeTrace.IsEmpty())
    {
        m_rxAirTimeTrace(NanoSeconds(duration));
    }
}

void
DiskNetDevice::Capture(const DiskFrame& frame) const
{
    if (m_snifferTrace.IsEmpty())
    {
        return;
    }
    EthernetHeader header(false);
    header.SetSource(Mac48Address::ConvertFrom(frame.from));
    header.SetDestination(frame.to);
    header.SetLengthType(frame.protocol);
    const auto copy = frame.packet->Copy();
    copy->AddHeader(header);
    m_snifferTrace(copy);
}

Ptr<MobilityModel>
DiskNetDevice::GetMobility()
{
    const auto mobility = m_node->GetObject<MobilityModel>();
    if (!mobility)
    {
        throw ConfigError("node " + std::to_string(m_nodeId) +
                          " has a disk radio but no mobility model");
    }
    return mobility;
}

Vector
DiskNetDevice::GetPlace(Nanos now)
{
    if (!m_locator)
    {
        m_locator.emplace(GetMobility());
    }
    return m_locator->GetPlace(now);
}

void
DiskNetDevice::SetChannel(Ptr<DiskChannel> channel)
{
    m_channel = channel;
    channel->Add(this);
}

int64_t
DiskNetDevice::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
DiskNetDevice::SetAddress(Address address)
{
    m_address = Mac48Address::ConvertFrom(address);
    m_genericAddress = m_address;
    if (m_channel)
    {
        m_channel->ForgetAddresses();
    }
}

void
DiskNetDevice::SetNode(Ptr<Node> node)
{
    m_node = node;
    m_nodeId = node->GetId();
}

void
DiskNetDevice::SetPromiscReceiveCallback(PromiscReceiveCallback callback)
{
    m_overhear = callback;
    m_channel->SetAttribute("Overhearing", BooleanValue(true));
}

bool
DiskNetDevice::SetMtu(uint16_t mtu)
{
    m_mtu = mtu;
    return true;
}

uint32_t
DiskNetDevice::GetNodeId() const
{
    return m_nodeId;
}

bool
DiskNetDevice::IsPromiscuous() const
{
    return !m_overhear.IsNull();
}

void
DiskNetDevice::SetIfIndex(uint32_t index)
{
    m_ifIndex = index;
}

uint32_t
DiskNetDevice::GetIfIndex() const
{
    return m_ifIndex;
}

Ptr<Channel>
DiskNetDevice::GetChannel() const
{
    return m_channel;
}

Address
DiskNetDevice::GetAddress() const
{
    return m_genericAddress;
}

uint16_t
DiskNetDevice::GetMtu() const
{
    return m_mtu;
}

bool
DiskNetDevice::IsLinkUp() const
{
    return true;
}

void
DiskNetDevice::AddLinkChangeCallback(Callback<void> /* callback */)
{
    // An ad hoc radio's link is always up.
}

bool
DiskNetDevice::IsBroadcast() const
{
    return true;
}

Address
DiskNetDevice::GetBroadcast() const
{
    return Mac48Address::GetBroadcast();
}

bool
DiskNetDevice::IsMulticast() const
{
    return true;
}

Address
DiskNetDevice::GetMulticast(Ipv4Address group) const
{
    return Mac48Address::GetMulticast(group);
}

Address
DiskNetDevice::GetMulticast(Ipv6Address group) const
{
    return Mac48Address::GetMulticast(group);
}

bool
DiskNetDevice::IsBridge() const
{
    return false;
}

bool
DiskNetDevice::IsPointToPoint() const
{
    return false;
}

Ptr<Node>
DiskNetDevice::GetNode() const
{
    return m_node;
}

bool
DiskNetDevice::NeedsArp() const
{
    return true;
}

void
DiskNetDevice::SetReceiveCallback(ReceiveCallback callback)
{
    m_receive = callback;
}

bool
DiskNetDevice::SupportsSendFrom() const
{
    return true;
}

} // namespace ns3::charging
