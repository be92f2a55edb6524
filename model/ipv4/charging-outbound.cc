// SPDX-License-Identifier: GPL-2.0-only

#include "charging-outbound.h"

#include "charging-layer.h"

#include "ns3/charging-router.h"
#include "ns3/simulator.h"
#include "ns3/socket.h"

namespace ns3::charging
{

namespace
{

/// A route can break each time before the packet's turn comes; this ends the chase.
constexpr uint32_t MAX_ROUTE_WAITS = 4;

} // namespace

/// A packet on its way out of its sender.
struct Outbound::Outgoing : SimpleRefCount<Outgoing>
{
    Outgoing(Ptr<Packet> segment, const Flow& addresses, uint8_t ipProtocol)
        : flow(addresses)
    {
        datagram->flow = flow;
        datagram->header.content = ipProtocol;
        datagram->segment = segment;
    }

    Flow flow; ///< From this node to the IP destination, whatever the datagram says
    Ptr<Datagram> datagram{Create<Datagram>()}; ///< Has no extension unless it is charged
    Ptr<Ipv4Route> route;                       ///< The latest route found
    bool isRouteFinal{false};                   ///< Whether IP need not ask again
    Time routeTime;                             ///< When it was asked for
    uint32_t routeWaits{0};                     ///< How often it has waited for one
};

Outbound::Outbound(Layer* layer,
                   Ptr<Ipv4> ipv4,
                   Router* router,
                   const Registry* registry,
                   const Member* self,
                   Pipeline* pipeline)
    : m_layer(layer),
      m_ipv4(ipv4),
      m_router(router),
      m_registry(registry),
      m_self(self),
      m_pipeline(pipeline),
      m_routeFinder(ipv4)
{
}

void
Outbound::Send(Ptr<Packet> segment, const Flow& flow, uint8_t ipProtocol, bool isCharged)
{
    const auto outgoing = Create<Outgoing>(segment, flow, ipProtocol);
    if (isCharged)
    {
        Sign(outgoing);
    }
    else
    {
        Transmit(outgoing);
    }
}

void
Outbound::SendLeg(Ptr<Packet> segment,
                  const Flow& leg,
                  uint8_t ipProtocol,
                  const ChargingHeader::Ends& ends)
{
    const auto outgoing = Create<Outgoing>(segment, leg, ipProtocol);
    outgoing->datagram->header.ends = ends;
    Sign(outgoing);
}

bool
Outbound::CarryOver(Ptr<Packet> segment, const Ipv4Header& header) const
{
    if (header.GetTtl() <= 1)
    {
        m_layer->Drop(segment, drop::TTL_EXPIRED);
        return false;
    }
    SocketIpTtlTag ttl; // IP makes a new header, and reads these for it.
    ttl.SetTtl(header.GetTtl() - 1);
    segment->ReplacePacketTag(ttl);
    SocketIpTosTag tos;
    tos.SetTos(header.GetTos());
    segment->ReplacePacketTag(tos);

    return true;
}

void
Outbound::Import(Ptr<Packet> segment, const Ipv4Header& header)
{
    if (CarryOver(segment, header))
    {
        const auto outgoing = Create<Outgoing>(segment,
                                               Flow{m_self->address, header.GetDestination()},
                                               header.GetProtocol());
        outgoing->datagram->header.entry =
            ChargingHeader::Gate{m_self->address, header.GetSource()};
        Sign(outgoing);
    }
}

bool
Outbound::HasRoute(Ptr<Outgoing> outgoing, void (Outbound::*retry)(Ptr<Outgoing>))
{
    if (outgoing->route && outgoing->routeTime == Simulator::Now())
    {
        return true;
    }
    const auto later = [this, outgoing, retry](bool found) {
        if (found && ++outgoing->routeWaits <= MAX_ROUTE_WAITS)
        {
            m_layer->NotifyRouteWait(outgoing->datagram->segment,
                                     Simulator::Now() - outgoing->routeTime);
            (this->*retry)(outgoing);
        }
        else
        {
            m_layer->Drop(outgoing->datagram->segment, drop::NO_ROUTE);
        }
    };
    const auto known = m_router->FindRoute(outgoing->flow.destination);
    outgoing->isRouteFinal = known.has_value();
    const auto answer =
        known ? RouteFinder::Answer{*known} : m_routeFinder.Find(outgoing->flow, later);
    if (!answer.route && !answer.isPending)
    {
        m_layer->Drop(outgoing->datagram->segment, drop::NO_ROUTE);
    }
    outgoing->route = answer.route;
    outgoing->routeTime = Simulator::Now();
    return static_cast<bool>(answer.route);
}

void
Outbound::Sign(Ptr<Outgoing> outgoing)
{
    // No signature is spent on a packet that cannot leave, and the route may break in the queue.
    if (HasRoute(outgoing, &Outbound::Sign))
    {
        m_layer->Submit(outgoing->datagram->segment, [this, outgoing] {
            return HasRoute(outgoing, &Outbound::Sign) ? Seal(outgoing) : Cpu::Work{};
        });
    }
}

Cpu::Work
Outbound::Seal(Ptr<Outgoing> outgoing)
{
    Datagram& datagram = *outgoing->datagram;
    if (datagram.header.entry && m_registry->Find(outgoing->route->GetSource()) == m_self)
    { // The members may have a route only to the address on their side.
        datagram.flow.source = datagram.header.entry->gateway = outgoing->route->GetSource();
    }
    if (!m_registry->Find(outgoing->flow.destination))
    {
        Path path = FindPath(outgoing->flow.destination);
        if (path.failure)
        {
            m_layer->Drop(datagram.segment, path.failure);
            return {};
        }
        if (path.relays.empty())
        {
            return {{}, [this, outgoing] { Transmit(outgoing); }};
        }
        datagram.flow.destination = path.relays.back();
        datagram.header.exit = ChargingHeader::Gate{path.relays.back(), outgoing->flow.destination};
        path.relays.pop_back();
        m_pathToGateway = std::move(path);
    }
    Cpu::Work work = m_pipeline->Seal(outgoing->datagram, [this, outgoing] { Transmit(outgoing); });
    m_pathToGateway.reset();
    return work;
}

void
Outbound::Transmit(Ptr<Outgoing> outgoing)
{
    const Datagram& datagram = *outgoing->datagram;
    const Flow addresses = datagram.GetIpAddresses();
    const bool hasPath = !datagram.pathAhead.empty();
    const bool isPinned = hasPath && m_router->Pin(*datagram.segment, datagram.pathAhead);
    if (!isPinned && (!HasRoute(outgoing, &Outbound::Transmit) ||
                      (datagram.header.exit && !m_layer->Steer(datagram, outgoing->route))))
    {
        return;
    }
    if (!datagram.extension && !m_registry->Find(addresses.destination) &&
        !m_registry->Find(GetNextHop(*outgoing->route, addresses.destination)))
    { // The route that it has waited for shows that this node is the gateway itself.
        Ipv4Header header;
        header.SetSource(addresses.source);
        header.SetDestination(addresses.destination);
        header.SetProtocol(datagram.header.content);
        m_layer->NotifyExit(datagram.segment, header);
    }
    const uint32_t copies = datagram.extension ? m_layer->GetBehaviour().CountTransmissions() : 1;
    for (uint32_t copy = 0; copy < copies; ++copy)
    {
        const auto packet = datagram.extension ? m_layer->Assemble(datagram) : datagram.segment;
        if (packet && hasPath && !isPinned)
        {
            TransmitOnPath(packet, datagram);
        }
        else if (packet)
        {
            // With ns-3's own protocols IP asks for the route, since they may want the packet.
            m_layer->GetDownTarget()(packet,
                                     addresses.source,
                                     addresses.destination,
                                     datagram.extension ? Layer::PROT_NUMBER
                                                        : datagram.header.content,
                                     outgoing->isRouteFinal ? outgoing->route : nullptr);
        }
    }
}

void
Outbound::TransmitOnPath(Ptr<Packet> packet, const Datagram& datagram)
{
    const auto [source, destination] = datagram.GetIpAddresses();
    Ipv4Header header;
    header.SetSource(source);
    header.SetDestination(destination);
    header.SetProtocol(Layer::PROT_NUMBER);
    Socket::SocketErrno error{};
    auto route = m_ipv4->GetRoutingProtocol()->RouteOutput(packet, header, nullptr, error);
    if (!route)
    {
        m_layer->Drop(packet, drop::NO_ROUTE);
    }
    else if (const auto taken = m_layer->Steer(datagram, route))
    {
        m_layer->GetDownTarget()(packet, source, destination, Layer::PROT_NUMBER, taken);
    }
}

Path
Outbound::FindPath(Ipv4Address destination)
{
    if (m_pathToGateway)
    {
        return *m_pathToGateway; // The route to the gateway's own address may be another.
    }
    Path path = m_router->FindPath(*m_registry, m_self->address, destination);
    if (path.failure && !m_router->wrapper)
    {
        // AODV learns of a broken route from a packet that runs into the break. Were all packets
        // dropped here, the sender would keep its stale route for ever.
        ChargingHeader header;
        header.kind = ChargingHeader::PROBE;
        const auto probe = Create<Packet>();
        probe->AddHeader(header);
        m_layer->SendMessage(probe, destination);
    }
    return path;
}

} // namespace ns3::charging
