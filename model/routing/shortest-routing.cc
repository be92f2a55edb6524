// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-routing.h"

#include "ns3/charging-error.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/node.h"
#include "ns3/output-stream-wrapper.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ShortestRouting);

TypeId
ShortestRouting::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::ShortestRouting")
                            .SetParent<Ipv4RoutingProtocol>()
                            .SetGroupName("Charging");
    return tid;
}

ShortestRouting::ShortestRouting(Ptr<ShortestRouteMap> map)
    : m_map(map)
{
}

void
ShortestRouting::SetIpv4(Ptr<Ipv4> ipv4)
{
    m_ipv4 = ipv4;
}

void
ShortestRouting::SetPresent(bool isPresent)
{
    if (m_member)
    {
        m_map->SetPresent(*m_member, isPresent);
    }
}

void
ShortestRouting::NotifyInterfaceUp(uint32_t interface)
{
    if (m_member)
    {
        m_map->Review(*m_member);
    }
    if (interface == LOOPBACK_INTERFACE || interface == m_interface ||
        m_ipv4->GetNAddresses(interface) == 0)
    {
        return;
    }
    if (m_member)
    {
        throw ConfigError("shortest routing supports one interface on a node, and " +
                          std::to_string(m_ipv4->GetObject<Node>()->GetId()) + " has a second");
    }
    m_interface = interface;
    m_radio = m_ipv4->GetObject<Ipv4L3Protocol>()->GetInterface(interface);
    m_device = PeekPointer(m_radio->GetDevice());
    m_address = m_radio->GetAddress(0).GetLocal();
    m_member = m_map->Add(m_radio);
}

void
ShortestRouting::NotifyInterfaceDown(uint32_t /* interface */)
{
    if (m_member)
    {
        m_map->Review(*m_member);
    }
}

void
ShortestRouting::NotifyAddAddress(uint32_t interface, Ipv4InterfaceAddress /* address */)
{
    if (m_ipv4->IsUp(interface))
    {
        NotifyInterfaceUp(interface);
    }
}

void
ShortestRouting::NotifyRemoveAddress(uint32_t /* interface */, Ipv4InterfaceAddress address)
{
    if (m_member && address.GetLocal() == m_address)
    {
        throw ConfigError("shortest routing does not support a change of address");
    }
}

void
ShortestRouting::DoDispose()
{
    if (m_member)
    {
        m_map->Remove(*m_member);
    }
    m_member.reset();
    m_map = nullptr;
    m_radio = nullptr;
    m_ipv4 = nullptr;
    Ipv4RoutingProtocol::DoDispose();
}

Ptr<Ipv4Route>
ShortestRouting::FindRoute(Ipv4Address destination)
{
    return m_member && m_radio->IsUp()
               ? m_map->Find(*m_member, destination, ShortestRouteMap::Check::ALL_LINKS)
               : nullptr;
}

Ptr<Ipv4Route>
ShortestRouting::RouteOutput(Ptr<Packet> /* packet */,
                             const Ipv4Header& header,
                             Ptr<NetDevice> /* device */,
                             Socket::SocketErrno& error)
{
    error = m_member && m_radio->IsUp() ? Socket::ERROR_NOTERROR : Socket::ERROR_NOROUTETOHOST;
    if (error != Socket::ERROR_NOTERROR)
    {
        return nullptr;
    }
    const Ipv4Address destination = header.GetDestination();
    if (auto found = FindRoute(destination))
    {
        return found;
    }
    // A packet without a route goes to the loopback device and is dropped when it comes back. Were
    // its socket told at once, the statistics would never see the packet.
    const bool isForAll = destination.IsBroadcast() || destination.IsMulticast() ||
                          destination == m_radio->GetAddress(0).GetBroadcast();
    auto route = Create<Ipv4Route>();
    route->SetSource(destination.IsLocalhost() ? destination : m_address);
    route->SetDestination(destination);
    route->SetGateway(isForAll ? Ipv4Address::GetAny() : Ipv4Address::GetLoopback());
    route->SetOutputDevice(m_ipv4->GetNetDevice(isForAll ? m_interface : LOOPBACK_INTERFACE));
    return route;
}

bool
ShortestRouting::RouteInput(Ptr<const Packet> packet,
                            const Ipv4Header& header,
                            Ptr<const NetDevice> device,
                            RouteInputArg<UnicastForwardCallback> forward,
                            RouteInputArg<MulticastForwardCallback> /* multicast */,
                            RouteInputArg<LocalDeliverCallback> deliver,
                            RouteInputArg<ErrorCallback> /* error */)
{
    if (!m_member)
    {
        return false;
    }
    const Ipv4Address destination = header.GetDestination();
    const bool isOwn = PeekPointer(device) != m_device;
    if (const auto route =
            !isOwn && destination != m_address && m_radio->IsForwarding()
                ? m_map->Find(*m_member, destination, ShortestRouteMap::Check::NEXT_LINK)
                : nullptr)
    {
        forward(route, packet, header);
        return true;
    }
    const uint32_t interface = isOwn ? LOOPBACK_INTERFACE : m_interface;
    if (destination == m_address || m_ipv4->IsDestinationAddress(destination, interface))
    {
        deliver(packet, header, interface);
        return true;
    }
    return false;
}

void
ShortestRouting::PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const
{
    *stream->GetStream() << "Node " << m_address << ", time " << Simulator::Now().As(unit)
                         << ", ideal shortest routes\nDestination\tGateway\tHops\n";
    if (m_member)
    {
        m_map->Print(*m_member, *stream->GetStream());
    }
}

} // namespace ns3::charging
