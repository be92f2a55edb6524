// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/arp-cache.h"
#include "ns3/charging-drop-reason.h"
#include "ns3/charging-event.h"
#include "ns3/charging-layer.h"
#include "ns3/data-rate.h"
#include "ns3/inet-socket-address.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-generator.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-routing-table-entry.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/simple-channel.h"
#include "ns3/simple-net-device-helper.h"
#include "ns3/simple-net-device.h"
#include "ns3/simulator.h"
#include "ns3/udp-socket-factory.h"

#include <iomanip>

namespace ns3::charging::test
{

namespace
{

/// Shows each frame to the test, and delivers what the test makes of it.
class WatchedChannel : public SimpleChannel
{
  public:
    explicit WatchedChannel(const std::function<void(Frame&)>* watcher)
        : m_watcher(watcher)
    {
    }

    void Send(Ptr<Packet> packet,
              uint16_t protocol,
              Mac48Address to,
              Mac48Address from,
              Ptr<SimpleNetDevice> sender) override
    {
        Frame frame;
        if (*m_watcher)
        {
            frame.from = sender->GetNode()->GetId();
            packet->RemoveHeader(frame.ip);
            frame.payload = CopyBytes(*packet);
            (*m_watcher)(frame);
            packet->RemoveAtStart(packet->GetSize()); // A new packet would lack the tags.
            if (!frame.payload.empty())
            {
                packet->AddAtEnd(Create<Packet>(frame.payload.data(), frame.payload.size()));
            }
            frame.ip.SetPayloadSize(frame.payload.size());
            packet->AddHeader(frame.ip);
        }
        for (uint32_t i = 0; i < frame.copies; ++i)
        {
            ScheduleQuickly(frame.delay, [this, packet, protocol, to, from, sender] {
                SimpleChannel::Send(packet, protocol, to, from, sender);
            });
        }
    }

  private:
    const std::function<void(Frame&)>* m_watcher;
};

template <typename Figure>
std::string
ListPerNode(const Statistics& statistics, Figure figure)
{
    std::ostringstream text;
    for (const auto& [id, node] : statistics.nodes)
    {
        text << (id > 0 ? " " : "") << std::setprecision(15) << figure(node);
    }
    return text.str();
}

bool
IsKind(const Frame& frame, ChargingHeader::Kind kind)
{
    return frame.ip.GetProtocol() == Layer::PROT_NUMBER && frame.ip.GetFragmentOffset() == 0 &&
           frame.payload.size() >= 9 && (frame.payload[0] & ~ChargingHeader::HAS_PROOF) == kind;
}

std::string
ListCounts(const std::map<std::string, uint64_t>& counts)
{
    std::string text;
    for (const auto& [reason, count] : counts)
    {
        text += (text.empty() ? "" : " ") + reason + "=" + std::to_string(count);
    }
    return text;
}

} // namespace

bool
Frame::IsData() const
{
    return IsKind(*this, ChargingHeader::DATA);
}

bool
Frame::IsControl() const
{
    return IsKind(*this, ChargingHeader::CONTROL);
}

bool
Frame::IsService(uint8_t type) const
{
    return IsKind(*this, ChargingHeader::SERVICE) && payload[2] == type;
}

uint32_t
Frame::GetSequence() const
{
    return payload[5] << 8 | payload[6];
}

size_t
Frame::GetExtension() const
{
    return 9 + (payload[7] << 8 | payload[8]);
}

void
At(double seconds, const std::function<void()>& action)
{
    ScheduleQuickly(Seconds(seconds), action);
}

Trial::Trial(uint32_t nodeCount)
    : nodes(nodeCount)
{
    charging.SetCrypto("modelled");
}

Trial::~Trial()
{
    Simulator::Destroy();
    Ipv4AddressGenerator::Reset();
}

void
Trial::Simulate(double seconds)
{
    Simulator::Stop(Seconds(seconds) - Simulator::Now());
    Simulator::Run();
    charging.Settle();
    statistics = charging.GetStatistics();
}

std::string
Trial::Drops() const
{
    return ListCounts(statistics.total.dropped);
}

std::string
Trial::RefusedBy(uint32_t node) const
{
    return ListCounts(statistics.nodes.at(node).refused);
}

std::string
Trial::Balances() const
{
    std::ostringstream text;
    text << ListPerNode(statistics,
                        [](const NodeStatistics& node) { return ToCredits(node.balance); })
         << " | " << std::setprecision(15) << charging.GetOperatorBalance();
    return text.str();
}

std::string
Trial::Signs() const
{
    return ListPerNode(statistics, [](const NodeStatistics& node) { return node.signs; });
}

std::string
Trial::Verifies() const
{
    return ListPerNode(statistics, [](const NodeStatistics& node) { return node.verifies; });
}

bool
Trial::IsTracedAndBalanced() const
{
    MicroCredits sum = statistics.operatorBalance;
    for (const auto& entry : statistics.nodes)
    {
        sum += entry.second.balance;
    }
    return sum == 0 && statistics.total.dropped.count(drop::UNTRACED) == 0;
}

Testbed::Testbed(uint32_t nodeCount, uint16_t mtu)
    : Trial(nodeCount)
{
    SimpleNetDeviceHelper link;
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate("1Mbps")));
    const NetDeviceContainer devices = link.Install(nodes, CreateObject<WatchedChannel>(&onLink));
    InternetStackHelper().Install(nodes);
    interfaces = Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices);

    std::vector<uint32_t> line;
    for (uint32_t i = 0; i < nodeCount; ++i)
    {
        line.push_back(i);
        devices.Get(i)->SetMtu(mtu);
        const auto cache =
            nodes.Get(i)->GetObject<Ipv4L3Protocol>()->GetInterface(1)->GetArpCache();
        for (uint32_t other = 0; other < nodeCount; ++other)
        {
            ArpCache::Entry* entry = cache->Add(interfaces.GetAddress(other));
            entry->SetMacAddress(devices.Get(other)->GetAddress());
            entry->MarkPermanent();
        }
        const auto sink = Socket::CreateSocket(nodes.Get(i), UdpSocketFactory::GetTypeId());
        sink->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
        sink->SetRecvCallback(MakeCallback(&Testbed::Receive, this));
    }
    m_sender = Socket::CreateSocket(nodes.Get(0), UdpSocketFactory::GetTypeId());
    m_sender->Bind(InetSocketAddress(interfaces.GetAddress(0), 0));
    SetRoutes(line);
}

void
Testbed::Route(const std::vector<uint32_t>& path, double seconds)
{
    Simulator::Schedule(Seconds(seconds), &Testbed::SetRoutes, this, path);
}

void
Testbed::SetRoutes(std::vector<uint32_t> path)
{
    for (size_t from = 0; from < path.size(); ++from)
    {
        const auto routing =
            Ipv4StaticRoutingHelper().GetStaticRouting(interfaces.Get(path[from]).first);
        for (size_t to = 0; to < path.size(); ++to)
        {
            if (to == from)
            {
                continue;
            }
            const Ipv4Address destination = interfaces.GetAddress(path[to]);
            for (uint32_t i = routing->GetNRoutes(); i-- > 0;)
            {
                if (routing->GetRoute(i).GetDest() == destination)
                {
                    routing->RemoveRoute(i);
                }
            }
            routing->AddHostRouteTo(destination,
                                    interfaces.GetAddress(path[to > from ? from + 1 : from - 1]),
                                    1);
        }
    }
}

Bytes
Testbed::MakePayload(uint32_t bytes)
{
    Bytes payload(bytes);
    for (uint32_t i = 0; i < bytes; ++i)
    {
        payload[i] = i % 251;
    }
    return payload;
}

void
Testbed::Send(uint32_t count, uint32_t bytes, Time interval, uint16_t port)
{
    for (int64_t i = 0; i < count; ++i)
    {
        ScheduleQuickly(0, Seconds(1) + interval * i, [this, bytes, port] {
            const InetSocketAddress last(interfaces.GetAddress(nodes.GetN() - 1), port);
            m_sender->SendTo(Create<Packet>(MakePayload(bytes).data(), bytes), 0, last);
        });
    }
}

void
Testbed::Lose(const std::function<bool(const Frame&)>& isLost)
{
    onLink = [isLost](Frame& frame) { frame.copies = frame.IsData() && isLost(frame) ? 0 : 1; };
}

void
Testbed::Receive(Ptr<Socket> socket)
{
    received.push_back(CopyBytes(*socket->Recv()));
}

} // namespace ns3::charging::test
