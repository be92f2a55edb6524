// SPDX-License-Identifier: GPL-2.0-only

#include "radio-routing.h"

#include "ns3/charging-error.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-route.h"
#include "ns3/node.h"
#include "ns3/output-stream-wrapper.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(RadioRouting);

TypeId
RadioRouting::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::RadioRouting")
            .SetParent<Ipv4RoutingProtocol>()
            .SetGroupName("Charging")
            .AddAttribute(
                "Metric",
                "What source and shortest routing minimise: hops, etx for the expected "
                "transmissions, or the price of the relays. Hops break a tie.",
                StringValue("hops"),
                MakeStringAccessor(&RadioRouting::SetMetricName, &RadioRouting::GetMetricName),
                MakeStringChecker());
    return tid;
}

void
RadioRouting::SetMetricName(std::string metric)
{
    if (metric != "hops" && metric != "etx" && metric != "price")
    {
        throw ConfigError("unknown metric '" + metric + "'; choose hops, etx or price");
    }
    m_metric = metric == "etx" ? Metric::ETX : metric == "price" ? Metric::PRICE : Metric::HOPS;
}

std::string
RadioRouting::GetMetricName() const
{
    return m_metric == Metric::ETX ? "etx" : m_metric == Metric::PRICE ? "price" : "hops";
}

int64_t
RadioRouting::AssignStreams(int64_t /* stream */)
{
    return 0;
}

void
RadioRouting::SetIpv4(Ptr<Ipv4> ipv4)
{
    m_ipv4 = ipv4;
}

void
RadioRouting::SetPresent(bool isPresent)
{
    if (std::exchange(m_isPresent, isPresent) != isPresent && m_radio)
    {
        Review();
    }
}

void
RadioRouting::NotifyInterfaceUp(uint32_t interface)
{
    if (interface == LOOPBACK_INTERFACE || m_ipv4->GetNAddresses(interface) == 0)
    {
        return;
    }
    if (m_radio && interface != m_interface)
    {
        throw ConfigError(GetInstanceTypeId().GetName() +
                          " supports one interface on a node, and " +
                          std::to_string(m_radio->GetNode()->GetId()) + " has a second");
    }
    StretchTimeouts(*this, m_radio ? 1 : GetSlowdown(*m_ipv4->GetObject<Node>()), maker);
    m_isUp = true;
    m_interface = interface;
    m_radio = m_ipv4->GetNetDevice(interface);
    m_address = m_ipv4->GetAddress(interface, 0).GetLocal();
    m_broadcast = m_ipv4->GetAddress(interface, 0).GetBroadcast();
    Review();
}

void
RadioRouting::NotifyInterfaceDown(uint32_t interface)
{
    if (m_radio && interface == m_interface)
    {
        m_isUp = false;
        Review();
    }
}

void
RadioRouting::NotifyAddAddress(uint32_t interface, Ipv4InterfaceAddress /* address */)
{
    if (m_ipv4->IsUp(interface))
    {
        NotifyInterfaceUp(interface);
    }
}

void
RadioRouting::NotifyRemoveAddress(uint32_t /* interface */, Ipv4InterfaceAddress address)
{
    if (m_radio && address.GetLocal() == m_address)
    {
        throw ConfigError(GetInstanceTypeId().GetName() + " does not support a change of address");
    }
}

void
RadioRouting::DoDispose()
{
    m_radio = nullptr;
    m_ipv4 = nullptr;
    m_isUp = false;
    Ipv4RoutingProtocol::DoDispose();
}

Ptr<Ipv4Route>
RadioRouting::MakeRoute(Ipv4Address destination, Ipv4Address gateway) const
{
    auto route = Create<Ipv4Route>();
    route->SetSource(destination.IsLocalhost() ? destination : m_address);
    route->SetDestination(destination);
    route->SetGateway(gateway);
    route->SetOutputDevice(gateway.IsLocalhost() ? m_ipv4->GetNetDevice(LOOPBACK_INTERFACE)
                                                 : m_radio);
    return route;
}

Ptr<Ipv4Route>
RadioRouting::ChooseRoute(Ipv4Address /* destination */, bool /* isOwn */)
{
    return nullptr;
}

std::optional<Ptr<Ipv4Route>>
RadioRouting::FindRoute(Ipv4Address destination)
{
    return m_isUp ? ChooseRoute(destination, true) : nullptr;
}

Ptr<Ipv4Route>
RadioRouting::RouteOutput(Ptr<Packet> /* packet */,
                          const Ipv4Header& header,
                          Ptr<NetDevice> /* device */,
                          Socket::SocketErrno& error)
{
    error = m_isUp ? Socket::ERROR_NOTERROR : Socket::ERROR_NOROUTETOHOST;
    if (!m_isUp)
    {
        return nullptr;
    }
    const Ipv4Address destination = header.GetDestination();
    if (IsForAll(destination))
    {
        return MakeRoute(destination, Ipv4Address::GetAny());
    }
    // Without a route the packet comes back whole through the loopback device, to wait or to be
    // dropped. Were its socket told at once, the statistics would never see it.
    const bool isLocal = destination == m_address || destination.IsLocalhost();
    const auto route = isLocal ? nullptr : ChooseRoute(destination, true);
    return route ? route : MakeRoute(destination, Ipv4Address::GetLoopback());
}

bool
RadioRouting::RouteInput(Ptr<const Packet> packet,
                         const Ipv4Header& header,
                         Ptr<const NetDevice> device,
                         RouteInputArg<UnicastForwardCallback> forward,
                         RouteInputArg<MulticastForwardCallback> /* multicast */,
                         RouteInputArg<LocalDeliverCallback> deliver,
                         RouteInputArg<ErrorCallback> /* error */)
{
    const Ipv4Address destination = header.GetDestination();
    const bool isInTransit = device == m_radio && destination != m_address &&
                             !IsForAll(destination) && m_ipv4->IsForwarding(m_interface);
    if (const auto route = isInTransit ? ChooseRoute(destination, false) : nullptr)
    {
        forward(route, packet, header);
        return true;
    }
    return m_radio && Deliver(packet, header, *device, deliver);
}

bool
RadioRouting::IsForAll(Ipv4Address destination) const
{
    return destination == m_broadcast || destination.IsBroadcast() || destination.IsMulticast();
}

bool
RadioRouting::Deliver(const Ptr<const Packet>& packet,
                      const Ipv4Header& header,
                      const NetDevice& device,
                      const LocalDeliverCallback& deliver) const
{
    const uint32_t interface = &device == PeekPointer(m_radio) ? m_interface : LOOPBACK_INTERFACE;
    const bool isHere = header.GetDestination() == m_address ||
                        m_ipv4->IsDestinationAddress(header.GetDestination(), interface);
    if (isHere)
    {
        deliver(packet, header, interface);
    }
    return isHere;
}

void
RadioRouting::PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const
{
    *stream->GetStream() << "Node " << m_address << ", time " << Simulator::Now().As(unit) << ", "
                         << GetInstanceTypeId().GetName() << "\n";
    PrintRoutes(*stream->GetStream());
}

} // namespace ns3::charging
