// SPDX-License-Identifier: GPL-2.0-only

#include "source-routing.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/charging-link-meter.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-timeout.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-list-routing.h"
#include "ns3/ipv4-route.h"
#include "ns3/node.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SourceRouting);

TypeId
SourceRouting::GetTypeId()
{
    using Search = SourceRouteDiscovery::Settings;
    static TypeId tid =
        TypeId("ns3::charging::SourceRouting")
            .SetParent<RadioRouting>()
            .SetGroupName("Charging")
            .AddConstructor<SourceRouting>()
            .AddAttribute(
                "SendBufferSize",
                "Packets that may wait for routes.",
                UintegerValue(64),
                MakeFieldAccessor<UintegerValue>(&SourceRouting::m_search, &Search::bufferSize),
                MakeUintegerChecker<uint32_t>(1))
            .AddAttribute(
                "SendBufferTimeout",
                "How long a packet may wait for its route.",
                LinkTimeout(Seconds(30)),
                MakeFieldAccessor<TimeValue>(&SourceRouting::m_search, &Search::bufferTimeout),
                MakeTimeChecker(MilliSeconds(1)))
            .AddAttribute(
                "RequestPeriod",
                "The time from a first request to the second. It doubles with each further one.",
                LinkTimeout(MilliSeconds(500)),
                MakeFieldAccessor<TimeValue>(&SourceRouting::m_search, &Search::firstPeriod),
                MakeTimeChecker(MilliSeconds(1)))
            .AddAttribute(
                "MaxRequestPeriod",
                "The longest time between requests for one destination.",
                LinkTimeout(Seconds(10)),
                MakeFieldAccessor<TimeValue>(&SourceRouting::m_search, &Search::maxPeriod),
                MakeTimeChecker(MilliSeconds(1)))
            .AddAttribute("BroadcastJitter",
                          "The longest random wait before a request is sent or passed on.",
                          LinkTimeout(MilliSeconds(10)),
                          MakeTimeAccessor(&SourceRouting::m_maxJitter),
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute(
                "CacheTimeout",
                "How long a route may go unused before it is forgotten.",
                LinkTimeout(Seconds(10)),
                MakeFieldAccessor<TimeValue>(&SourceRouting::m_cache, &SourceRouteCache::timeout),
                MakeTimeChecker(MilliSeconds(1)))
            .AddTraceSource("ControlTx",
                            "The node sends or passes on a request, reply or error.",
                            MakeTraceSourceAccessor(&SourceRouting::m_controlTrace),
                            "ns3::charging::SourceRouting::ControlTracedCallback")
            .AddTraceSource("RequestFrameTx",
                            "A request, or a piece of a signed one, is given to the radio.",
                            MakeTraceSourceAccessor(&SourceRouting::m_requestFrameTrace),
                            "ns3::Packet::TracedCallback");
    return tid;
}

void
SourceRouting::Review()
{
    if (m_control)
    {
        return; // Neighbours find out as they would if the node had left, and its routes time out.
    }
    wrapper = PROT_NUMBER;
    m_discovery = std::make_unique<SourceRouteDiscovery>(&m_search, [this](Ipv4Address target) {
        m_control->Request(target, m_metric != Metric::HOPS);
    });
    SourceRouteControl::Host host;
    host.address = m_address;
    host.mtu = m_radio->GetMtu();
    host.slowdown = GetSlowdown(*m_radio->GetNode());
    host.send = [this](const SourceRouteHeader& message,
                       const Bytes& proof,
                       Ipv4Address neighbour) { SendControl(message, proof, neighbour); };
    host.getPrice = [this] { return m_metric == Metric::PRICE ? getPrice() : 0; };
    if (const auto channel = m_radio->GetChannel())
    {
        if (!channel->GetObject<LinkMeter>())
        {
            channel->AggregateObject(CreateObject<LinkMeter>());
            channel->AggregateObject(CreateObject<RequestLog>());
        }
        channel->GetObject<LinkMeter>()->Add(m_address, m_radio->GetNode()->GetId());
        host.log = channel->GetObject<RequestLog>();
    }
    host.getLinkCost = [this](Ipv4Address neighbour) {
        return m_metric == Metric::ETX ? ToEtxCost(FindEtx(neighbour)) : 0;
    };
    host.learn = [this](const SourceRoute& route, int64_t cost) { Learn(route, cost); };
    host.forget = [this](Ipv4Address a, Ipv4Address b) { m_cache.RemoveLink(a, b); };
    m_control = std::make_unique<SourceRouteControl>(host, &m_maxJitter, m_random);
    ReceiveFrames(m_radio, REQUEST_ETHERTYPE, [this](const Packet& frame, const Address& from) {
        ReceiveRequest(frame, from);
    });
    if (const auto disk = DynamicCast<DiskNetDevice>(m_radio))
    {
        disk->SetBroadcastFilter(REQUEST_ETHERTYPE,
                                 [repeats = m_control->GetRepeats()](const PacketStart& start) {
                                     return start[0] != MessageSplitter::MARK &&
                                            repeats.Contain(
                                                SourceRouteHeader::PeekRequestId(start));
                                 });
    }
    WatchLosses(m_radio, [this](const Loss& loss) { OnLoss(loss); });
}

void
SourceRouting::DoInitialize()
{
    if (m_ipv4 && m_ipv4->GetRoutingProtocol()->GetInstanceTypeId() == Ipv4ListRouting::GetTypeId())
    {
        throw ConfigError("source routing cannot be part of an Ipv4ListRouting, which delivers "
                          "packets before asking it; make it the only protocol");
    }
    RadioRouting::DoInitialize();
}

void
SourceRouting::DoDispose()
{
    m_discovery.reset();
    RadioRouting::DoDispose();
}

int64_t
SourceRouting::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
SourceRouting::SetSigner(RouteSigner* signer)
{
    m_control->SetSigner(signer);
}

std::optional<Ptr<Ipv4Route>>
SourceRouting::FindRoute(Ipv4Address destination)
{
    if (m_isUp && m_cache.Use(destination))
    {
        return MakeRoute(destination, Ipv4Address::GetLoopback()); // It is wrapped when it is back.
    }
    return std::nullopt;
}

Path
SourceRouting::FindPath(const Registry& /* registry */,
                        Ipv4Address /* source */,
                        Ipv4Address destination)
{
    const SourceRoute* route = m_cache.Use(destination);
    return route ? Path{{route->begin() + 1, route->end() - 1}} : Path{{}, drop::NO_ROUTE};
}

bool
SourceRouting::Pin(Packet& packet, const std::vector<Ipv4Address>& ahead)
{
    SourceRouteTag tag;
    tag.route = {m_address};
    tag.route.insert(tag.route.end(), ahead.begin(), ahead.end());
    packet.AddPacketTag(tag);
    return true;
}

uint32_t
SourceRouting::CountHeaderBytes(const Packet& packet) const
{
    SourceRouteTag tag;
    packet.PeekPacketTag(tag);
    SourceRouteHeader header;
    header.route = tag.route;
    return header.GetSerializedSize();
}

bool
SourceRouting::RouteInput(Ptr<const Packet> packet,
                          const Ipv4Header& header,
                          Ptr<const NetDevice> device,
                          RouteInputArg<UnicastForwardCallback> forward,
                          RouteInputArg<MulticastForwardCallback> multicast,
                          RouteInputArg<LocalDeliverCallback> deliver,
                          RouteInputArg<ErrorCallback> error)
{
    if (!m_radio)
    {
        return false;
    }
    const bool isOwn = device != m_radio;
    if (header.GetProtocol() == PROT_NUMBER && !isOwn)
    {
        SourceRouteHeader& outer = m_received;
        packet = MessageSplitter::IsPiece(*packet) ? Join(header.GetSource(), *packet) : packet;
        if (!packet || packet->PeekHeader(outer) == 0)
        {
            return !packet;
        }
        if (outer.type != SourceRouteHeader::DATA)
        {
            m_control->Receive(outer, *packet);
            return true;
        }
        const auto inner = packet->Copy();
        Ipv4Header innerHeader = header;
        return Unwrap(outer, inner, innerHeader) &&
               m_ipv4->GetRoutingProtocol()
                   ->RouteInput(inner, innerHeader, device, forward, multicast, deliver, error);
    }

    const auto plain = packet->Copy();
    if (plain->RemovePacketTag(m_tag))
    {
        if (!isOwn && !m_ipv4->IsForwarding(m_interface))
        {
            return false;
        }
        Wrap(plain, header, m_tag.route, m_tag.here, forward);
    }
    else if (Deliver(packet, header, *device, deliver))
    {
        return true;
    }
    else if (!isOwn)
    {
        return false;
    }
    else if (const SourceRoute* route = m_cache.Use(header.GetDestination()))
    {
        Wrap(plain, header, *route, 0, forward);
    }
    else
    {
        m_discovery->Add({plain, header, forward, error, Simulator::Now()});
    }
    return true;
}

bool
SourceRouting::Unwrap(const SourceRouteHeader& outer, Ptr<Packet> packet, Ipv4Header& header)
{
    const SourceRoute& route = outer.route;
    const bool hasArrived = outer.hop + 1U == route.size();
    if (route[outer.hop] != m_address || hasArrived != (header.GetDestination() == m_address) ||
        outer.protocol == PROT_NUMBER)
    {
        return false;
    }
    packet->RemoveAtStart(outer.GetSerializedSize());
    header.SetProtocol(outer.protocol);
    header.SetPayloadSize(packet->GetSize());
    header.SetFragmentOffset(outer.fragmentOffset);
    if (outer.moreFragments)
    {
        header.SetMoreFragments();
    }
    if (hasArrived)
    { // Links work both ways, so an answer to the sender or the last relay needs no search.
        if (m_metric == Metric::HOPS) // The sender may not know the cheapest way yet.
        {
            Learn({route.rbegin(), route.rend()}, 0);
        }
        if (m_metric != Metric::ETX) // A detour may beat a poor link.
        {
            Learn({m_address, route[outer.hop - 1]}, 0);
        }
    }
    else
    {
        m_tag.route = route;
        m_tag.here = outer.hop;
        packet->AddPacketTag(m_tag);
    }
    return true;
}

void
SourceRouting::Wrap(Ptr<Packet> packet,
                    const Ipv4Header& header,
                    const SourceRoute& route,
                    uint8_t here,
                    const UnicastForwardCallback& forward)
{
    SourceRouteHeader& outer = m_sent;
    outer.route = route;
    outer.hop = here + 1;
    outer.protocol = header.GetProtocol();
    Ipv4Header outerHeader = header;
    outerHeader.SetProtocol(PROT_NUMBER);
    outerHeader.SetFragmentOffset(0);
    outerHeader.SetLastFragment();
    if (here == 0)
    { // IP takes the sender's trip through the loopback device for a hop.
        outerHeader.SetTtl(std::min(header.GetTtl() + 1, 255));
    }
    const auto nextHop = MakeRoute(header.GetDestination(), route[outer.hop]);

    // IP's own fragments would leave all but the first without a route.
    const int room = m_radio->GetMtu() -
                     static_cast<int>(header.GetSerializedSize() + outer.GetSerializedSize());
    const uint32_t size = packet->GetSize();
    const uint32_t step = static_cast<int>(size) <= room ? size : std::max(room / 8, 1) * 8;
    uint32_t offset = 0;
    do
    {
        const auto piece =
            step == size ? packet : packet->CreateFragment(offset, std::min(step, size - offset));
        outer.fragmentOffset = header.GetFragmentOffset() + offset;
        offset += step;
        outer.moreFragments = offset < size || !header.IsLastFragment();
        piece->AddHeader(outer);
        outerHeader.SetPayloadSize(piece->GetSize());
        forward(nextHop, piece, outerHeader);
    } while (offset < size);
}

void
SourceRouting::SendControl(const SourceRouteHeader& message,
                           const Bytes& proof,
                           Ipv4Address neighbour)
{
    if (!m_isUp || !m_isPresent)
    {
        return;
    }
    m_controlTrace(message);
    const bool isRequest = message.type == SourceRouteHeader::REQUEST;
    const auto packet =
        proof.empty() ? Create<Packet>() : Create<Packet>(proof.data(), proof.size());
    packet->AddHeader(message);
    const uint32_t room = m_radio->GetMtu() - (isRequest ? 0 : Ipv4Header().GetSerializedSize());
    for (const auto& frame : packet->GetSize() <= room ? std::vector{packet}
                                                       : m_splitter.Split(CopyBytes(*packet), room))
    {
        if (isRequest)
        {
            m_requestFrameTrace(frame);
            m_radio->Send(frame, m_radio->GetBroadcast(), REQUEST_ETHERTYPE);
        }
        else
        {
            m_ipv4->Send(frame, m_address, neighbour, PROT_NUMBER, MakeRoute(neighbour, neighbour));
        }
    }
}

Ptr<const Packet>
SourceRouting::Join(const Address& neighbour, const Packet& piece)
{
    const Bytes message = m_splitter.Join(neighbour, piece);
    return message.empty() ? nullptr : Create<Packet>(message.data(), message.size());
}

void
SourceRouting::ReceiveRequest(const Packet& frame, const Address& neighbour)
{
    if (!m_isUp || !m_isPresent)
    {
        return;
    }
    if (const auto packet =
            MessageSplitter::IsPiece(frame) ? Join(neighbour, frame) : Ptr<const Packet>(&frame))
    {
        m_control->ReceiveRequest(packet);
    }
}

double
SourceRouting::FindEtx(Ipv4Address neighbour) const
{
    const LinkModel* links = FindLinkModel(*m_radio);
    const auto meter = links ? m_radio->GetChannel()->GetObject<LinkMeter>() : nullptr;
    if (!meter)
    {
        throw ConfigError(
            "the metric etx needs the disk radio, which tells the quality of its links");
    }
    return meter->GetEtx(*links, m_address, neighbour);
}

void
SourceRouting::Learn(const SourceRoute& route, int64_t cost)
{
    m_cache.Learn(route, cost);
    for (const auto& waiting : m_discovery->Conclude(route.back()))
    {
        Wrap(waiting.packet->Copy(), waiting.header, route, 0, waiting.forward);
    }
}

void
SourceRouting::OnLoss(const Loss& loss)
{
    if (loss.reason != std::string_view(drop::MAC_RETRY_LIMIT) ||
        loss.etherType != Ipv4L3Protocol::PROT_NUMBER)
    {
        return; // A full queue says nothing about the link.
    }
    const auto packet = loss.packet.Copy();
    packet->RemoveAtStart(loss.linkBytes);
    Ipv4Header header;
    packet->RemoveHeader(header);
    if (header.GetProtocol() != PROT_NUMBER)
    {
        return;
    }
    if (MessageSplitter::IsPiece(*packet))
    {
        m_cache.RemoveLink(m_address, header.GetDestination());
    }
    else if (SourceRouteHeader outer;
             outer.RemoveFrom(packet) && outer.type != SourceRouteHeader::REQUEST)
    {
        m_control->HandleBrokenLink(outer);
    }
}

void
SourceRouting::PrintRoutes(std::ostream& os) const
{
    m_cache.Print(os);
}

} // namespace ns3::charging
