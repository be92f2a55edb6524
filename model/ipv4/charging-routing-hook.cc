// SPDX-License-Identifier: GPL-2.0-only

#include "charging-routing-hook.h"

#include "charging-layer.h"

#include "ns3/charging-error.h"
#include "ns3/loopback-net-device.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(RoutingHook);

TypeId
RoutingHook::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::RoutingHook").SetParent<Ipv4ListRouting>().SetGroupName("Charging");
    return tid;
}

RoutingHook::RoutingHook(Ptr<Ipv4RoutingProtocol> inner, Layer* layer)
    : m_inner(inner),
      m_innerList(DynamicCast<Ipv4ListRouting>(inner)),
      m_layer(layer)
{
    Ipv4ListRouting::AddRoutingProtocol(inner, 0); // It passes on the news of interfaces.
}

bool
RoutingHook::RouteInput(Ptr<const Packet> packet,
                        const Ipv4Header& header,
                        Ptr<const NetDevice> device,
                        RouteInputArg<UnicastForwardCallback> forward,
                        RouteInputArg<MulticastForwardCallback> multicast,
                        RouteInputArg<LocalDeliverCallback> deliver,
                        RouteInputArg<ErrorCallback> error)
{
    if (!m_layer->IsPresent() && !DynamicCast<const LoopbackNetDevice>(device))
    {
        error(packet, header, Socket::ERROR_NOROUTETOHOST); // To its neighbours it is no route.
        return true;
    }
    if (!m_layer->WantsToRelay(header, device))
    {
        return m_inner->RouteInput(packet, header, device, forward, multicast, deliver, error);
    }

    const auto passage = Create<Passage>();
    passage->header = header;
    passage->device = device;
    passage->forward = forward;
    passage->error = error;
    m_layer->Relay(packet, passage);
    return true;
}

Ptr<Ipv4Route>
RoutingHook::RouteOutput(Ptr<Packet> packet,
                         const Ipv4Header& header,
                         Ptr<NetDevice> device,
                         Socket::SocketErrno& error)
{
    return m_inner->RouteOutput(packet, header, device, error);
}

void
RoutingHook::SetIpv4(Ptr<Ipv4> /* ipv4 */)
{
    // The wrapped protocol has it already, and AODV and OLSR abort when told twice.
}

void
RoutingHook::PrintRoutingTable(Ptr<OutputStreamWrapper> stream, Time::Unit unit) const
{
    m_inner->PrintRoutingTable(stream, unit);
}

void
RoutingHook::AddRoutingProtocol(Ptr<Ipv4RoutingProtocol> protocol, int16_t priority)
{
    if (!m_innerList)
    {
        throw ConfigError("cannot add a routing protocol: the node's routing was not a list when "
                          "charging was installed");
    }
    m_innerList->AddRoutingProtocol(protocol, priority);
}

uint32_t
RoutingHook::GetNRoutingProtocols() const
{
    return m_innerList ? m_innerList->GetNRoutingProtocols() : 1;
}

Ptr<Ipv4RoutingProtocol>
RoutingHook::GetRoutingProtocol(uint32_t index, int16_t& priority) const
{
    priority = 0;
    return m_innerList ? m_innerList->GetRoutingProtocol(index, priority) : m_inner;
}

} // namespace ns3::charging
