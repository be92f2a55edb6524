// SPDX-License-Identifier: GPL-2.0-only

#include "charging-routes.h"

#include "ns3/ipv4-routing-protocol.h"
#include "ns3/ipv4.h"
#include "ns3/loopback-net-device.h"
#include "ns3/node-list.h"
#include "ns3/node.h"

#include <algorithm>

namespace ns3::charging
{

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

Path
WalkRoutingTables(const Registry& registry, Ipv4Address source, Ipv4Address destination)
{
    Ipv4Header header;
    header.SetSource(source);
    header.SetDestination(destination);
    const Member* last = registry.Find(destination);
    std::vector<const Member*> visited{registry.Find(source)};
    Path path;
    while (visited.back() && path.relays.size() < UINT8_MAX)
    {
        // AODV takes this for use of the route and keeps it alive, as the packet is about to.
        Socket::SocketErrno error{};
        const auto routing =
            NodeList::GetNode(visited.back()->nodeId)->GetObject<Ipv4>()->GetRoutingProtocol();
        const auto route = routing->RouteOutput(Create<Packet>(), header, nullptr, error);
        if (!route || IsPlaceholder(*route))
        {
            break;
        }
        const Ipv4Address hop = GetNextHop(*route, destination);
        const Member* next = registry.Find(hop);
        if (next && next == last)
        {
            return path;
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
