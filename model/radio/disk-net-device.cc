// SPDX-License-Identifier: GPL-2.0-only

#include "disk-net-device.h"

#include "disk-aodv-shortcuts.h"

#include "ns3/boolean.h"
#include "ns3/charging-accessors.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-loss.h"
#include "ns3/ethernet-header.h"
#include "ns3/log.h"
#include "ns3/node.h"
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
                DataRateValue(DataRate(DEFAULT_BIT_RATE)),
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
            .AddAttribute("Dot11p",
                          "Whether it has the timing of 802.11p, and so needs one of its rates.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&DiskNetDevice::SetDot11p, &DiskNetDevice::IsDot11p),
                          MakeBooleanChecker())
            .AddAttribute(
                "MaxAttempts",
                "How often a unicast frame is sent before its link counts as broken.",
                UintegerValue(7),
                MakeFieldAccessor<UintegerValue>(&DiskNetDevice::mac, &DiskMac::maxAttempts),
                MakeUintegerChecker<uint32_t>(1, 255))
            .AddAttribute(
                "QueueLimit",
                "Frames that the queue holds.",
                UintegerValue(500),
                MakeFieldAccessor<UintegerValue>(&DiskNetDevice::mac, &DiskMac::queueLimit),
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
            .AddTraceSource("FrameTx",
                            "A frame first goes on the air, for the module's statistics.",
                            MakeTraceSourceAccessor(&DiskNetDevice::m_frameTxTrace),
                            "ns3::charging::DiskNetDevice::FrameTracedCallback")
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
    mac.dataRate = rate.GetBitRate();
    Retime();
}

void
DiskNetDevice::SetDot11p(bool isDot11p)
{
    m_isDot11p = isDot11p;
    Retime();
}

bool
DiskNetDevice::IsDot11p() const
{
    return m_isDot11p;
}

void
DiskNetDevice::Retime()
{
    mac.timing = m_isDot11p ? DiskTiming::ForVehicles() : DiskTiming(mac.dataRate);
    if (phy.channel)
    {
        phy.channel->ForgetRates();
    }
}

DataRate
DiskNetDevice::GetDataRate() const
{
    return {mac.dataRate};
}

void
DiskNetDevice::SetBroadcastRate(DataRate rate)
{
    mac.broadcastRate = rate.GetBitRate();
    Retime();
}

DataRate
DiskNetDevice::GetBroadcastRate() const
{
    return {mac.GetBroadcastRate()};
}

void
DiskNetDevice::SetMaxDelay(Time delay)
{
    mac.maxDelay = delay.GetNanoSeconds();
}

Time
DiskNetDevice::GetMaxDelay() const
{
    return NanoSeconds(mac.GetMaxDelay());
}

void
DiskNetDevice::DoDispose()
{
    phy.Dispose();
    m_isUseless = nullptr;
    m_bypass = nullptr;
    m_receivers.clear();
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
    frame->isGroup = frame->to.IsGroup();
    frame->protocol = protocol;
    return mac.Enqueue(frame);
}

void
DiskNetDevice::NotifyDrop(const DiskFrame& frame, DropReason reason) const
{
    NS_LOG_INFO("Giving up a frame for " << frame.to << ": " << reason);
    m_dropTrace(frame.packet, reason);
    m_frameDropTrace(frame, reason);
    const std::string_view text = reason;
    if (text == drop::MAC_RETRY_LIMIT)
    {
        m_linkFailureTrace(frame.packet, frame.to);
    }
    if (!frame.isGroup && (text == drop::MAC_RETRY_LIMIT || text == drop::MAC_QUEUE_TIMEOUT))
    {
        TellAodvOfLoss(*phy.node, frame.to);
    }
}

void
DiskNetDevice::SetPowered(bool isPowered)
{
    phy.isPowered = isPowered;
}

void
DiskNetDevice::SetBroadcastFilter(uint16_t protocol,
                                  std::function<bool(const PacketStart&)> isUseless)
{
    m_filteredProtocol = protocol;
    m_isUseless = std::move(isUseless);
}

void
DiskNetDevice::SetReceiver(uint16_t protocol, FrameReceiver receive)
{
    m_receivers.emplace_back(protocol, std::move(receive));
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
    const bool absorbs = m_isUseless && protocol == m_filteredProtocol && phy.isPowered &&
                         m_rxTrace.IsEmpty() && m_snifferTrace.IsEmpty() && !IsPromiscuous() &&
                         m_isUseless(start);
    m_received += absorbs ? 1 : 0;
    return absorbs;
}

void
DiskNetDevice::PassUp(const DiskFrame& frame)
{
    if (!phy.isPowered)
    {
        return;
    }
    Capture(frame);
    if (frame.isGroup || frame.to == m_address)
    {
        ++m_received;
        m_rxTrace(frame.packet);
        const auto own = std::find_if(m_receivers.begin(), m_receivers.end(), [&](const auto& one) {
            return one.first == frame.protocol;
        });
        if (own != m_receivers.end())
        {
            own->second(*frame.packet, frame.from);
        }
        else if (!m_bypass || !m_bypass(frame))
        {
            m_receive(this, frame.packet, frame.protocol, frame.from);
        }
    }
    if (IsPromiscuous())
    {
        const PacketType type = frame.to == m_address    ? PACKET_HOST
                                : frame.to.IsBroadcast() ? PACKET_BROADCAST
                                : frame.isGroup          ? PACKET_MULTICAST
                                                         : PACKET_OTHERHOST;
        m_overhear(this, frame.packet, frame.protocol, frame.from, frame.to, type);
    }
}

void
DiskNetDevice::NotifyAttempt(const DiskFrame& frame, bool isFirst) const
{
    if (isFirst)
    {
        m_frameTxTrace(frame);
    }
    Capture(frame);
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

void
DiskNetDevice::SetChannel(Ptr<DiskChannel> channel)
{
    phy.channel = channel;
    channel->Add(this);
}

int64_t
DiskNetDevice::AssignStreams(int64_t stream)
{
    mac.random->SetStream(stream);
    return 1;
}

void
DiskNetDevice::SetAddress(Address address)
{
    m_address = Mac48Address::ConvertFrom(address);
    m_genericAddress = m_address;
    if (phy.channel)
    {
        phy.channel->ForgetAddresses();
    }
}

void
DiskNetDevice::SetNode(Ptr<Node> node)
{
    phy.node = node;
    phy.nodeId = node->GetId();
}

void
DiskNetDevice::SetPromiscReceiveCallback(PromiscReceiveCallback callback)
{
    m_overhear = callback;
    phy.channel->SetAttribute("Overhearing", BooleanValue(true));
}

bool
DiskNetDevice::SetMtu(uint16_t mtu)
{
    m_mtu = mtu;
    return true;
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
    return phy.channel;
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
    return phy.node;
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

void
ReceiveFrames(Ptr<NetDevice> device, uint16_t protocol, const FrameReceiver& receive)
{
    if (const auto disk = DynamicCast<DiskNetDevice>(device))
    {
        disk->SetReceiver(protocol, receive);
        return;
    }
    const auto handle = [receive](Ptr<NetDevice>,
                                  Ptr<const Packet> frame,
                                  uint16_t,
                                  const Address& from,
                                  const Address&,
                                  NetDevice::PacketType) { receive(*frame, from); };
    device->GetNode()->RegisterProtocolHandler(MakeListener(handle), protocol, device);
}

double
GetSlowdown(const Node& node)
{
    double slowdown = 1;
    for (uint32_t i = 0; i < node.GetNDevices(); ++i)
    {
        const auto radio = DynamicCast<DiskNetDevice>(node.GetDevice(i));
        slowdown = std::max(slowdown, radio ? radio->mac.timing.GetSlowdown() : 1);
    }
    return slowdown;
}

} // namespace ns3::charging
