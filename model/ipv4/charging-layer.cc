// SPDX-License-Identifier: GPL-2.0-only

#include "charging-layer.h"

#include "charging-routing-hook.h"
#include "charging-stale-ack-filter.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-broadcaster.h"
#include "ns3/charging-compat.h"
#include "ns3/charging-error.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/charging-segment.h"
#include "ns3/charging-timeout.h"
#include "ns3/icmpv4-l4-protocol.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv6-interface.h"
#include "ns3/log.h"
#include "ns3/radio-routing.h"
#include "ns3/simulator.h"
#include "ns3/socket.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/udp-l4-protocol.h"

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingLayer");
NS_OBJECT_ENSURE_REGISTERED(Layer);

namespace
{

constexpr uint32_t MAX_IP_PAYLOAD = UINT16_MAX - 20;

} // namespace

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
                          LinkTimeout(Seconds(5)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Layer::m_reassemblyTimeout)),
                          MakeTimeChecker(MilliSeconds(1)))
            .AddAttribute(
                "PacketCost",
                "CPU time, besides cryptography, for each packet that a node sends or relays.",
                TimeValue(Seconds(0)),
                MakeWatchedAccessor(MakeTimeAccessor(&Layer::m_packetCost)),
                MakeTimeChecker(Seconds(0)))
            .AddTraceSource("Present",
                            "Whether a movement file has the node in the network.",
                            MakeTraceSourceAccessor(&Layer::m_isThere),
                            "ns3::TracedValueCallback::Bool")
            .AddTraceSource("Handle",
                            "PacketCost has been spent on a packet.",
                            MakeTraceSourceAccessor(&Layer::m_handleTrace),
                            "ns3::charging::Protocol::WorkTracedCallback")
            .AddTraceSource("RouteWait",
                            "A segment has waited so long at its sender, and now has a route.",
                            MakeTraceSourceAccessor(&Layer::m_routeWaitTrace),
                            "ns3::charging::Protocol::WorkTracedCallback")
            .AddTraceSource("ServiceTx",
                            "A message about reports, certificates or proofs is sent.",
                            MakeTraceSourceAccessor(&Layer::m_serviceTxTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Tx",
                            "UDP or TCP hands over a segment, or one enters at a gateway.",
                            MakeTraceSourceAccessor(&Layer::m_txTrace),
                            "ns3::charging::Layer::SegmentTracedCallback")
            .AddTraceSource(
                "Rx",
                "A charged segment has passed its checks and goes to UDP or TCP, or any "
                "segment leaves at a gateway.",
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
    : m_exemptPorts(ROUTING_PORTS.begin(), ROUTING_PORTS.end())
{
}

Layer::~Layer() = default;

void
Layer::SetHardware(Ptr<Cpu> cpu, double slowdown)
{
    m_cpu = cpu;
    m_slowdown = slowdown;
}

double
Layer::GetSlowdown() const
{
    return m_slowdown;
}

Ptr<NetDevice>
Layer::GetDevice() const
{
    return m_ipv4->GetNetDevice(m_ipv4->GetInterfaceForAddress(m_self->address));
}

uint32_t
Layer::CountPieces(uint32_t bytes) const
{
    return 1 +
           (std::max(bytes, 1U) - 1) / (GetDevice()->GetMtu() - Ipv4Header().GetSerializedSize());
}

double
Layer::ExpectPassingJoules(const Datagram& datagram) const
{
    const uint32_t bytes = datagram.header.GetSerializedSize() +
                           datagram.extension->GetSerializedSize() + datagram.segment->GetSize();
    const Time onAir = ExpectAirTime(GetDevice(),
                                     bytes,
                                     Ipv4Header().GetSerializedSize() +
                                         m_router->CountHeaderBytes(*datagram.segment));
    return GetTransmitWatts(*GetObject<Node>()) * onAir.GetSeconds() +
           m_cpu->GetEffort(m_packetCost * CountPieces(bytes)).joules;
}

Cpu&
Layer::GetCpu() const
{
    return *m_cpu;
}

void
Layer::Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Protocol> protocol)
{
    m_ipv4 = node->GetObject<Ipv4>();
    m_loopback = PeekPointer(m_ipv4->GetNetDevice(LOOPBACK_INTERFACE));
    m_registry = registry;
    m_self = &registry->GetMember(node->GetId());
    m_protocol = protocol;
    m_downTarget = MakeCallback(&Ipv4::Send, m_ipv4);
    if (protocol)
    {
        protocol->SetBehaviour(m_behaviour);
        m_pipeline = std::make_unique<Pipeline>(*protocol);
    }
    if (auto* own = dynamic_cast<Router*>(PeekPointer(m_ipv4->GetRoutingProtocol())))
    {
        m_router = own;
    }
    if (auto* own = dynamic_cast<RadioRouting*>(m_router); own && protocol)
    {
        own->getPrice = [&relay = *protocol] {
            return relay.GetRelayPay().value_or(RelayPay{}).perByte;
        };
    }
    m_gateway = std::make_unique<Gateway>(m_ipv4, PeekPointer(registry));
    m_outbound = std::make_unique<Outbound>(this,
                                            m_ipv4,
                                            m_router,
                                            PeekPointer(registry),
                                            m_self,
                                            m_pipeline.get());
    m_transit = std::make_unique<Transit>(Transit::Parts{this,
                                                         PeekPointer(registry),
                                                         PeekPointer(protocol),
                                                         m_gateway.get(),
                                                         m_outbound.get(),
                                                         PeekPointer(m_ipv4->GetRoutingProtocol()),
                                                         &m_reassemblyTimeout});

    m_ipv4->Insert(this);
    StaleAckFilter::Install(*m_ipv4);
    // Only now, since the parts above must get the node's own routing.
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
    onNewPart = nullptr;
    m_transit.reset();
    m_outbound.reset();
    m_gateway.reset();
    m_downTarget.Nullify();
    m_pipeline.reset();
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
Layer::SetPresent(bool isPresent)
{
    if (m_isThere != isPresent)
    {
        m_isThere = isPresent;
        UpdateParts();
    }
}

void
Layer::AwaitJoining()
{
    const Time wait = m_self->joinTime.value_or(Time()) - Simulator::Now();
    m_hasJoined = !wait.IsStrictlyPositive();
    UpdateParts();
    if (!m_hasJoined)
    {
        Simulator::ScheduleWithContext(m_self->nodeId, wait, &Layer::AwaitJoining, this);
    }
}

bool
Layer::IsPresent() const
{
    return m_isThere && m_hasJoined;
}

void
Layer::NotifyNewAggregate()
{
    UpdateParts();
    if (onNewPart)
    {
        onNewPart();
    }
    IpL4Protocol::NotifyNewAggregate();
}

void
Layer::UpdateParts()
{
    if (const auto signer = GetObject<Signer>())
    {
        signer->behaviourForges = m_behaviour->ForgesMessages();
        signer->isCertified = m_behaviour->Registers();
    }
    if (const auto broadcaster = GetObject<Broadcaster>())
    {
        broadcaster->isPresent = IsPresent();
        broadcaster->relays = m_behaviour->RelaysUnpaid();
    }
    if (const auto routing = GetObject<RadioRouting>())
    {
        routing->SetPresent(IsPresent());
    }
}

void
Layer::Drop(Ptr<const Packet> packet, DropReason reason)
{
    NS_LOG_INFO("Dropping packet " << packet->GetUid() << ": " << reason);
    m_dropTrace(packet, reason);
}

template <typename Step>
void
Layer::Handle(Ptr<const Packet> packet, Step next, uint32_t pieces)
{
    if (m_packetCost.IsZero())
    {
        next();
        return;
    }
    const Time cost = m_packetCost * pieces;
    Spend(packet,
          m_cpu->GetEffort(cost),
          Urgency::IN_TURN,
          [this, packet, next, cost](bool isSpent) {
              if (isSpent)
              {
                  m_handleTrace(packet, cost);
                  next();
              }
          });
}

Behaviour&
Layer::GetBehaviour() const
{
    return *m_behaviour;
}

void
Layer::SetBehaviour(Ptr<Behaviour> behaviour)
{
    m_behaviour = behaviour;
    UpdateParts();
    if (m_protocol)
    {
        m_protocol->SetBehaviour(behaviour);
    }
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
    const Member* receiver = m_registry->Find(destination);
    const bool reachesAMember = receiver
                                    ? receiver != m_self
                                    : !m_router->wrapper && m_gateway->IsOutsider(destination) &&
                                          !m_gateway->Serves(destination);
    const Treatment treatment =
        reachesAMember ? Classify(ipProtocol, *segment) : Treatment::IGNORED;
    if (!m_isThere || (!m_hasJoined && treatment == Treatment::IGNORED))
    {
        return; // Not even its routing protocol is heard.
    }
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

    if (!m_hasJoined)
    {
        Drop(segment, drop::NO_CERTIFICATE);
        return;
    }
    if (!IsRunning(segment))
    {
        return;
    }
    if (m_registry->accessPoint && receiver && !receiver->isAccessPoint && !m_self->isAccessPoint &&
        treatment == Treatment::CHARGED && m_protocol->RoutesThroughAccessPoint())
    {
        const Member* hub = &m_registry->findAccessPoint(*m_self);
        Handle(segment, [=, &outbound = *m_outbound] {
            outbound.SendLeg(segment, {source, hub->address}, ipProtocol, {source, destination});
        });
        return;
    }
    Handle(segment, [this, segment, flow = Flow{source, destination}, ipProtocol, treatment] {
        m_outbound->Send(segment, flow, ipProtocol, treatment == Treatment::CHARGED);
    });
}

Ptr<Ipv4Route>
Layer::Steer(const Datagram& datagram, Ptr<Ipv4Route> route)
{
    const Member* next =
        m_registry->Find(GetNextHop(*route, datagram.GetIpAddresses().destination));
    Ptr<Ipv4Route> taken = route;
    if (datagram.pathAhead.empty())
    { // Only its own gateway can take the charging headers off.
        taken = next || !datagram.header.exit ? route : nullptr;
    }
    else if (const Member* wanted = m_registry->Find(datagram.pathAhead.front()); wanted != next)
    { // Routing may have changed its mind, or draw among equal routes.
        taken = wanted ? m_router->Steer(*m_ipv4, *route, *wanted) : nullptr;
    }
    if (!taken)
    {
        Drop(datagram.segment, drop::OFF_PATH);
    }
    return taken;
}

void
Layer::NotifyEntry(Ptr<const Packet> segment, const Ipv4Header& header)
{
    m_txTrace(segment, header);
}

void
Layer::NotifyExit(Ptr<const Packet> segment, const Ipv4Header& header)
{
    m_gateway->NoteExit(header.GetSource(), header.GetDestination());
    m_rxTrace(segment, header);
}

void
Layer::NotifyRouteWait(Ptr<const Packet> segment, Time waited)
{
    m_routeWaitTrace(segment, waited);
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
Layer::FindPath(Ipv4Address destination)
{
    return m_outbound->FindPath(destination);
}

void
Layer::SendMessage(Ptr<Packet> message, Ipv4Address destination)
{
    Post(message, destination, nullptr);
}

void
Layer::SendToNeighbour(Ptr<Packet> message, Ipv4Address neighbour)
{
    const Member* member = m_registry->Find(neighbour);
    Ptr<Ipv4Route> route;
    if (member && !m_router->Pin(*message, {neighbour}))
    {
        Ipv4Route ends;
        ends.SetSource(m_self->address);
        ends.SetDestination(neighbour);
        route = m_router->Steer(*m_ipv4, ends, *member);
    }
    Post(message, neighbour, route);
}

void
Layer::Post(Ptr<Packet> message, Ipv4Address destination, Ptr<Ipv4Route> route)
{
    if (!IsPresent())
    {
        return;
    }
    ChargingHeader header;
    message->PeekHeader(header);
    if (header.kind == ChargingHeader::SERVICE)
    {
        if (destination.IsBroadcast())
        {
            SocketIpTtlTag oneHop; // Or AODV and DSDV would flood it on unverified.
            oneHop.SetTtl(1);
            message->AddPacketTag(oneHop);
        }
        m_serviceTxTrace(message);
    }
    m_downTarget(message, m_self->address, destination, PROT_NUMBER, route);
}

bool
Layer::WantsToRelay(const Ipv4Header& header, Ptr<const NetDevice> device) const
{
    if (header.GetProtocol() == m_router->wrapper)
    {
        return false; // What it carries comes by again, unwrapped.
    }
    if (PeekPointer(device) == m_loopback || header.GetProtocol() == Icmpv4L4Protocol::PROT_NUMBER)
    {
        return false;
    }
    const Member* receiver = m_registry->Find(header.GetDestination()); // Faster than asking IP.
    return receiver ? receiver != m_self
                    : !m_ipv4->IsDestinationAddress(header.GetDestination(),
                                                    m_ipv4->GetInterfaceForDevice(device));
}

void
Layer::Relay(Ptr<const Packet> packet, const Ptr<Passage>& passage)
{
    if (Owns(passage->header.GetSource()))
    {
        Drop(packet, drop::ROUTING_LOOP); // AODV, OLSR and DSDV would discard it without a trace.
        return;
    }
    if (!IsRunning(packet))
    {
        return;
    }
    if (m_packetCost.IsZero() || !m_behaviour->MayRefuse())
    {
        Handle(packet, [this, packet, passage] { m_transit->Inspect(packet, passage); });
    }
    else // It pays for the packet only once it passes that on.
    {
        passage->forward = MakeListener([this,
                                         forward = passage->forward](Ptr<Ipv4Route> route,
                                                                     Ptr<const Packet> onward,
                                                                     const Ipv4Header& header) {
            Handle(onward, [=] { forward(route, onward, header); }, CountPieces(onward->GetSize()));
        });
        m_transit->Inspect(packet, passage);
    }
}

bool
Layer::Owns(Ipv4Address address) const
{
    return m_registry->Find(address) == m_self;
}

void
Layer::Verify(Ptr<Packet> packet,
              const Ipv4Header& header,
              ChargingHeader first,
              Pipeline::Accepted accepted)
{
    const auto datagram =
        m_pipeline->Parse({header.GetSource(), header.GetDestination()}, std::move(first), packet);
    if (!datagram)
    {
        Drop(packet, drop::MALFORMED);
        return;
    }
    m_holdTrace(packet);
    m_pipeline->Admit(datagram, std::move(accepted));
}

IpL4Protocol::RxStatus
Layer::Receive(Ptr<Packet> packet, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    if (!IsRunning(packet))
    {
        return RX_OK;
    }
    ChargingHeader first;
    if (!m_protocol || !first.RemoveFrom(packet) || first.exit ||
        (!Owns(header.GetDestination()) &&
         !(first.kind == ChargingHeader::SERVICE && header.GetDestination().IsBroadcast())))
    {
        Drop(packet, drop::MALFORMED);
    }
    else if (first.kind == ChargingHeader::DATA)
    {
        Verify(packet, header, std::move(first), [this, header, interface](Ptr<Datagram> datagram) {
            Deliver(*datagram, header, interface);
        });
    }
    else if (first.kind != ChargingHeader::PROBE)
    {
        m_pipeline->HandleMessage({header.GetSource(), header.GetDestination()}, first, packet);
    }
    return RX_OK;
}

void
Layer::SendDown(const Datagram& datagram, const Ipv4Header& header)
{
    if (m_outbound->CarryOver(datagram.segment, header))
    {
        Handle(datagram.segment, [this, segment = datagram.segment, up = datagram.header] {
            m_outbound->SendLeg(segment,
                                {m_self->address, up.ends->destination},
                                up.content,
                                *up.ends);
        });
    }
}

void
Layer::Deliver(const Datagram& datagram, Ipv4Header header, Ptr<Ipv4Interface> interface)
{
    if (const auto& ends = datagram.header.ends)
    {
        if (!Owns(ends->destination))
        {
            SendDown(datagram, header);
            return;
        }
        header.SetSource(ends->source);
    }
    header.SetProtocol(datagram.header.content);
    header.SetPayloadSize(datagram.segment->GetSize());
    m_rxTrace(datagram.segment, header);
    const auto transport =
        m_ipv4->GetProtocol(header.GetProtocol(),
                            m_ipv4->GetInterfaceForDevice(interface->GetDevice()));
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
