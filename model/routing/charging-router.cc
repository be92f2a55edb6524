// SPDX-License-Identifier: GPL-2.0-only

#include "charging-router.h"

#include "ns3/ipv4-routing-protocol.h"
#include "ns3/loopback-net-device.h"
#include "ns3/node-list.h"
#include "ns3/node.h"

#include <algorithm>

namespace ns3::charging
{

namespace
{

Ptr<Ipv4>
FindOwner(Ipv4Address address)
{
    for (auto node = NodeList::Begin(); node != NodeList::End(); ++node)
    {
        if (const auto ipv4 = (*node)->GetObject<Ipv4>();
            ipv4 && ipv4->GetInterfaceForAddress(address) >= 0)
        {
            return ipv4;
        }
    }
    return nullptr;
}

/// @return Whether the way of @p header, from the outsider @p hop on, leads through a member again.
bool
ReturnsToMembers(const Registry& registry, Ipv4Address hop, const Ipv4Header& header)
{
    const Ipv4Address destination = header.GetDestination();
    for (int hops = 0; hop != destination && hops < UINT8_MAX; ++hops)
    {
        const auto ipv4 = FindOwner(hop);
        const auto route = ipv4 && ipv4->GetInterfaceForAddress(destination) < 0
                               ? LookUpRoute(*ipv4, header)
                               : nullptr;
        if (!route)
        {
            break;
        }
        hop = GetNextHop(*route, destination);
        if (registry.Find(hop))
        {
            return true;
        }
    }
    return false;
}

} // namespace

Ipv4Address
GetNextHop(const Ipv4Route& route, Ipv4Address destination)
{
    return route.GetGateway().IsAny() ? destination : route.GetGateway();
}

bool
IsPlaceholder(const Ipv4Route& route)
{
    return dynamic_cast<LoopbackNetDevice*>(PeekPointer(route.GetOutputDevice())) != nullptr;
}

Ptr<Ipv4Route>
LookUpRoute(Ipv4& ipv4, const Ipv4Header& header)
{
    // AODV takes this for use of the route and keeps it alive, as a packet is about to.
    Socket::SocketErrno error{};
    const auto route =
        ipv4.GetRoutingProtocol()->RouteOutput(Create<Packet>(), header, nullptr, error);
    return route && !IsPlaceholder(*route) ? route : nullptr;
}

Ptr<Ipv4Route>
Router::Steer(Ipv4& ipv4, const Ipv4Route& route, const Member& neighbour) const
{
    const auto theirs = NodeList::GetNode(neighbour.nodeId)->GetObject<Ipv4>();
    for (uint32_t i = 1; !wrapper && i < theirs->GetNInterfaces(); ++i)
    {
        if (theirs->GetNAddresses(i) == 0)
        {
            continue;
        }
        const Ipv4InterfaceAddress address = theirs->GetAddress(i, 0);
        if (const int32_t own = ipv4.GetInterfaceForPrefix(address.GetLocal(), address.GetMask());
            own > 0 && ipv4.IsUp(own))
        {
            auto changed = Create<Ipv4Route>();
            changed->SetSource(route.GetSource());
            changed->SetDestination(route.GetDestination());
            changed->SetGateway(address.GetLocal());
            changed->SetOutputDevice(ipv4.GetNetDevice(own));
            return changed;
        }
    }
    return nullptr;
}

std::optional<Ptr<Ipv4Route>>
Router::FindRoute(Ipv4Address /* destination */)
{
    return std::nullopt;
}

bool
Router::Pin(Packet& /* packet */, const std::vector<Ipv4Address>& /* ahead */)
{
    return false;
}

uint32_t
Router::CountHeaderBytes(const Packet& /* packet */) const
{
    return 0;
}

Path
Router::FindPath(const Registry& registry, Ipv4Address source, Ipv4Address destination)
{
    Ipv4Header header;
    header.SetSource(source);
    header.SetDestination(destination);
    const Member* last = registry.Find(destination);
    std::vector<const Member*> visited{registry.Find(source)};
    Path path;
    while (visited.back() && path.relays.size() < UINT8_MAX)
    {
        const auto route =
            LookUpRoute(*NodeList::GetNode(visited.back()->nodeId)->GetObject<Ipv4>(), header);
        if (!route)
        {
            break;
        }
        const Ipv4Address hop = GetNextHop(*route, destination);
        const Member* next = registry.Find(hop);
        if (next == last)
        {
            return last || !ReturnsToMembers(registry, hop, header)
                       ? path
                       : Path{{}, drop::PATH_INCOMPLETE};
        }
        if (std::find(visited.begin(), visited.end(), next) != visited.end())
        {
            return {{}, drop::PATH_LOOP};
        }
        visited.push_back(next);
        path.relays.push_back(hop);
    }
    return {{}, drop::PATH_INCOMPLETE};
}

} // namespace ns3::charging
