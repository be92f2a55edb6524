// SPDX-License-Identifier: GPL-2.0-only

#include "charging-layer.h"

#include "charging-protocol.h"
#include "charging-routing-hook.h"
#include "charging-segment.h"

#include "ns3/charging-error.h"
#include "ns3/icmpv4-l4-protocol.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv6-interface.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/udp-l4-protocol.h"

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingLayer");
NS_OBJECT_ENSURE_REGISTERED(Layer);

namespace
{

constexpr uint32_t MAX_IP_PAYLOAD = UINT16_MAX - 20;

/// A route can break each time before the packet's turn comes; this ends the chase.
constexpr uint32_t MAX_ROUTE_WAITS = 4;

constexpr uint32_t LOOPBACK_INTERFACE = 0;

} // namespace

/// A packet on its way out of its sender.
struct Layer::Outgoing : SimpleRefCount<Outgoing>
{
    Ptr<Datagram> datagram{Create<Datagram>()}; ///< Has no extension unless it is charged
    Ptr<Ipv4Route> route;                       ///< The latest route found
    Time routeTime;                             ///< When it was found
    uint32_t routeWaits{0};                     ///< How often it has waited for one
};

TypeId
Layer::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Layer")
            .SetParent<IpL4Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<Layer>()
            .AddAttribute("ReassemblyTimeout",
                          "How long a relay waits for the missing fragments of a packet.",
                          TimeValue(Seconds(5)),
                          MakeTimeAccessor(&Layer::m_reassemblyTimeout),
                          MakeTimeChecker(MilliSeconds(1)))
            .AddTraceSource("Tx",
                            "UDP or TCP hands over a segment for another member.",
                            MakeTraceSourceAccessor(&Layer::m_txTrace),
                            "ns3::charging::Layer::SegmentTracedCallback")
            .AddTraceSource("Rx",
                            "A charged segment has passed its checks and goes to UDP or TCP.",
                            MakeTraceSourceAccessor(&Layer::m_rxTrace),
                            "ns3::charging::Layer::SegmentTracedCallback")
            .AddTraceSource("Hold",
                            "A relay or destination queues a segment for its checks.",
                            MakeTraceSourceAccessor(&Layer::m_holdTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Drop",
                            "A packet is dropped, with the reason.",
                            MakeTraceSourceAccessor(&Layer::m_dropTrace),
                            "ns3::charging::Layer::DropTracedCallback");
    return tid;
}

Layer::Layer()
    : m_exemptPorts{269 /* DSDV */, 520 /* RIP */, 654 /* AODV */, 698 /* OLSR */}
{
}

Layer::~Layer() = default;

void
Layer::Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Protocol> protocol)
{
    m_ipv4 = node->GetObject<Ipv4>();
    m_cpu = node->GetObject<Cpu>();
    m_registry = registry;
    m_self = &registry->GetMember(node->GetId());
    m_protocol = protocol;
    m_downTarget = MakeCallback(&Ipv4::Send, m_ipv4);
    m_routeFinder = std::make_unique<RouteFinder>(m_ipv4);
    m_reassembler =
        std::make_unique<Reassembler>(m_reassemblyTimeout, [this](Ptr<const Packet> piece) {
            Drop(piece, drop::REASSEMBLY_TIMEOUT);
        });

    m_ipv4->Insert(this);
    m_ipv4->SetRoutingProtocol(CreateObject<RoutingHook>(m_ipv4->GetRoutingProtocol(), this));
    for (int number : {UdpL4Protocol::PROT_NUMBER, TcpL4Protocol::PROT_NUMBER})
    {
        if (const auto transport = m_ipv4->GetProtocol(number))
        {
            transport->SetDownTarget(MakeCallback(&Layer::Send, this));
        }
    }
}

void
Layer::DoInitialize()
{
    if (m_ipv4)
    {
        const auto udp = m_ipv4->GetProtocol(UdpL4Protocol::PROT_NUMBER);
        if (!DynamicCast<RoutingHook>(m_ipv4->GetRoutingProtocol()) ||
            (udp && !udp->GetDownTarget().IsEqual(MakeCallback(&Layer::Send, this))))
        {
            throw ConfigError("node " + std::to_string(m_self->nodeId) +
                              " had its routing replaced after charging was installed; install "
                              "charging last, and not with ns-3's DSR");
        }
    }
    IpL4Protocol::DoInitialize();
}

void
Layer::DoDispose()
{
    m_routeFinder.reset();
    m_reassembler.reset();
    m_downTarget.Nullify();
    m_protocol = nullptr;
    m_cpu = nullptr;
    m_ipv4 = nullptr;
    IpL4Protocol::DoDispose();
}

void
Layer::ExemptPort(uint16_t port)
{
    m_exemptPorts.insert(port);
}

void
Layer::UseSourceRouting(SourceRoutingHooks hooks)
{
    m_sourceRouting = std::move(hooks);
}

void
Layer::Drop(Ptr<const Packet> packet, DropReason reason)
{
    NS_LOG_INFO("Dropping packet " << packet->GetUid() << ": " << reason);
    m_dropTrace(packet, reason);
}

Layer::Treatment
Layer::Classify(uint8_t ipProtocol, const Packet& segment) const
{
    const auto info = InspectSegment(ipProtocol, segment);
    if (info &&
        m_exemptPorts.count(info->sourcePort) + m_exemptPorts.count(info->destinationPort) > 0)
    {
        return Treatment::IGNORED;
    }
    const bool isFree = !m_protocol || (info && info->isBareAck && m_protocol->ExemptsAcks());
    return isFree ? Treatment::FREE : Treatment::CHARGED;
}

void
Layer::Send(Ptr<Packet> segment,
            Ipv4Address source,
            Ipv4Address destination,
            uint8_t ipProtocol,
            Ptr<Ipv4Route> route)
{
    const Member* receiver = m_registry->Find(destination); // No member has a broadcast address.
    const Treatment treatment =
        receiver && receiver != m_self ? Classify(ipProtocol, *segment) : Treatment::IGNORED;
    if (treatment == Treatment::IGNORED)
    {
        m_downTarget(segment, source, destination, ipProtocol, route);
        return;
    }

    Ipv4Header header;
    header.SetSource(source);
    header.SetDestination(destination);
    header.SetProtocol(ipProtocol);
    m_txTrace(segment, header);

    const auto outgoing = Create<Outgoing>();
    outgoing->datagram->flow = {source, destination};
    outgoing->datagram->header.content = ipProtocol;
    outgoing->datagram->segment = segment;
    if (treatment == Treatment::CHARGED)
    {
        Sign(outgoing);
    }
    else
    {
        Transmit(outgoing);
    }
}

bool
Layer::HasRoute(Ptr<Outgoing> outgoing, void (Layer::*retry)(Ptr<Outgoing>))
{
    if (m_sourceRouting ? m_sourceRouting->find(outgoing->datagram->flow.destination) != nullptr
                        : outgoing->route && outgoing->routeTime == Simulator::Now())
    {
        return true;
    }
    const auto answer =
        m_routeFinder->Find(outgoing->datagram->flow, [this, outgoing, retry](bool found) {
            if (found && ++outgoing->routeWaits <= MAX_ROUTE_WAITS)
            {
                (this->*retry)(outgoing);
            }
            else
            {
                Drop(outgoing->datagram->segment, drop::NO_ROUTE);
            }
        });
    if (!answer.route && !answer.isPending)
    {
        Drop(outgoing->datagram->segment, drop::NO_ROUTE);
    }
    outgoing->route = answer.route;
    outgoing->routeTime = Simulator::Now();
    return static_cast<bool>(answer.route);
}

void
Layer::Sign(Ptr<Outgoing> outgoing)
{
    // No signature is spent on a packet that cannot leave, and the route may break in the queue.
    const auto job = [this, outgoing] {
        return HasRoute(outgoing, &Layer::Sign)
                   ? m_protocol->Seal(outgoing->datagram, [this, outgoing] { Transmit(outgoing); })
                   : Cpu::Work{};
    };
    if (HasRoute(outgoing, &Layer::Sign) && !m_cpu->Submit(job))
    {
        Drop(outgoing->datagram->segment, drop::CPU_QUEUE_FULL);
    }
}

void
Layer::Transmit(Ptr<Outgoing> outgoing)
{
    const Datagram& datagram = *outgoing->datagram;
    if (m_sourceRouting && !datagram.pathAhead.empty())
    {
        std::vector<Ipv4Address> route{datagram.flow.source};
        route.insert(route.end(), datagram.pathAhead.begin(), datagram.pathAhead.end());
        m_sourceRouting->pin(datagram.segment, route);
    }
    else if (!HasRoute(outgoing, &Layer::Transmit) ||
             (!datagram.pathAhead.empty() && !MayTake(datagram, *outgoing->route)))
    {
        return;
    }
    if (const auto packet = datagram.extension ? Assemble(datagram) : datagram.segment)
    {
        // IP asks for the route itself, since a routing protocol may want to see the packet.
        m_downTarget(packet,
                     datagram.flow.source,
                     datagram.flow.destination,
                     datagram.extension ? PROT_NUMBER : datagram.header.content,
                     nullptr);
    }
}

bool
Layer::MayTake(const Datagram& datagram, const Ipv4Route& route)
{
    const bool strays = m_registry->Find(datagram.pathAhead.front()) !=
                        m_registry->Find(GetNextHop(route, datagram.flow.destination));
    if (strays)
    {
        Drop(datagram.segment, drop::OFF_PATH);
    }
    return !strays;
}

Ptr<Packet>
Layer::Assemble(const Datagram& datagram)
{
    Ptr<Packet> packet = datagram.Assemble();
    if (packet->GetSize() <= MAX_IP_PAYLOAD)
    {
        return packet;
    }
    Drop(packet, drop::TOO_LARGE);
    return nullptr;
}

Path
Layer::FindPath(const Flow& flow)
{
    if (m_sourceRouting)
    {
        const auto* route = m_sourceRouting->find(flow.destination);
        return route ? Path{{route->begin() + 1, route->end() - 1}} : Path{{}, drop::NO_ROUTE};
    }
    Path path = WalkRoutingTables(*m_registry, flow.source, flow.destination);
    if (path.failure)
    {
        // AODV learns of a broken route from a packet that runs into the break. Were all packets
        // dropped here, the sender would keep its stale route for ever.
        ChargingHeader header;
        header.kind = ChargingHeader::PROBE;
        const auto probe = Create<Packet>();
        probe->AddHeader(header);
        SendUncharged(probe, flow.destination);
    }
    return path;
}

void
Layer::SendUncharged(Ptr<Packet> message, Ipv4Address destination)
{
    m_downTarget(message, m_self->address, destination, PROT_NUMBER, nullptr);
}

bool
Layer::WantsToRelay(const Ipv4Header& header, Ptr<const NetDevice> device) const
{
    if (m_sourceRouting && header.GetProtocol() == m_sourceRouting->ipProtocol)
    {
        return false; // What it carries comes by again, unwrapped.
    }
    const int32_t interface = m_ipv4->GetInterfaceForDevice(device);
    const Member* receiver = m_registry->Find(header.GetDestination()); // Faster than asking IP.
    return interface != LOOPBACK_INTERFACE &&
           header.GetProtocol() != Icmpv4L4Protocol::PROT_NUMBER &&
           (receiver ? receiver != m_self
                     : !m_ipv4->IsDestinationAddress(header.GetDestination(), interface));
}

void
Layer::Relay(Ptr<const Packet> packet, Ipv4Header header, Resume resume)
{
    if (m_registry->Find(header.GetSource()) == m_self)
    {
        Drop(packet, drop::ROUTING_LOOP); // AODV, OLSR and DSDV would discard it without a trace.
        return;
    }
    if (!m_protocol)
    {
        resume(packet, header, nullptr);
        return;
    }
    const Ptr<Packet> whole = m_reassembler->Add(packet, header);
    if (!whole)
    {
        return;
    }
    if (header.GetProtocol() != PROT_NUMBER)
    {
        if (Classify(header.GetProtocol(), *whole) == Treatment::CHARGED)
        {
            Drop(whole, drop::UNCHARGED);
        }
        else
        {
            resume(whole, header, nullptr);
        }
        return;
    }

    ChargingHeader first;
    if (!first.RemoveFrom(whole))
    {
        Drop(whole, drop::MALFORMED);
    }
    else if (first.kind != ChargingHeader::DATA)
    {
        whole->AddHeader(first);
        resume(whole, header, nullptr);
    }
    else
    {
        Verify(whole,
               header,
               std::move(first),
               [this, header, resume = std::move(resume)](Ptr<Datagram> datagram) mutable {
                   if (const auto grown = Assemble(*datagram))
                   {
                       header.SetPayloadSize(grown->GetSize());
                       const auto check = [this, datagram](const Ipv4Route& route) {
                           return MayTake(*datagram, route);
                       };
                       resume(grown, header, datagram->pathAhead.empty() ? RouteCheck() : check);
                   }
               });
    }
}

void
Layer::Verify(Ptr<Packet> packet,
              const Ipv4Header& header,
              ChargingHeader first,
              std::function<void(Ptr<Datagram>)> accepted)
{
    const auto datagram =
        m_protocol->Parse({header.GetSource(), header.GetDestination()}, std::move(first), packet);
    if (!datagram)
    {
        Drop(packet, drop::MALFORMED);
        return;
    }
    m_holdTrace(packet);
    auto job = [this, datagram, accepted = std::move(accepted)]() mutable {
        return m_protocol->Check(datagram, std::move(accepted));
    };
    if (!m_cpu->Submit(std::move(job)))
    {
        Drop(packet, drop::CPU_QUEUE_FULL);
    }
}

IpL4Protocol::RxStatus
Layer::Receive(Ptr<Packet> packet, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    ChargingHeader first;
    if (!m_protocol || m_registry->Find(header.GetDestination()) != m_self ||
        !first.RemoveFrom(packet))
    {
        Drop(packet, drop::MALFORMED);
    }
    else if (first.kind == ChargingHeader::DATA)
    {
        Verify(packet, header, std::move(first), [this, header, interface](Ptr<Datagram> datagram) {
            Deliver(*datagram, header, interface);
        });
    }
    else if (first.kind == ChargingHeader::CONTROL)
    {
        m_protocol->HandleControl(header.GetSource(), first, packet);
    }
    return RX_OK;
}

void
Layer::Deliver(const Datagram& datagram, Ipv4Header header, Ptr<Ipv4Interface> interface)
{
    header.SetProtocol(datagram.header.content);
    header.SetPayloadSize(datagram.segment->GetSize());
    m_rxTrace(datagram.segment, header);
    const auto transport = m_ipv4->GetProtocol(header.GetProtocol());
    if (transport &&
        transport->Receive(datagram.segment->Copy(), header, interface) == RX_ENDPOINT_UNREACH)
    {
        if (const auto icmp = m_ipv4->GetObject<Icmpv4L4Protocol>())
        {
            icmp->SendDestUnreachPort(header, datagram.segment);
        }
    }
}

IpL4Protocol::RxStatus
Layer::Receive(Ptr<Packet> /* packet */,
               const Ipv6Header& /* header */,
               Ptr<Ipv6Interface> /* interface */)
{
    return RX_ENDPOINT_UNREACH;
}

int
Layer::GetProtocolNumber() const
{
    return PROT_NUMBER;
}

void
Layer::SetDownTarget(DownTargetCallback target)
{
    m_downTarget = target;
}

void
Layer::SetDownTarget6(DownTargetCallback6 /* target */)
{
    throw ConfigError("charging does not support IPv6");
}

IpL4Protocol::DownTargetCallback
Layer::GetDownTarget() const
{
    return m_downTarget;
}

IpL4Protocol::DownTargetCallback6
Layer::GetDownTarget6() const
{
    return {};
}

} // namespace ns3::charging
