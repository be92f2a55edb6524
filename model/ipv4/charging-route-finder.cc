// SPDX-License-Identifier: GPL-2.0-only

#include "charging-route-finder.h"

#include "ns3/charging-listener.h"
#include "ns3/charging-router.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

namespace
{

/// Lives for as long as the routing protocol holds the stand-in's callbacks.
struct Search : SimpleRefCount<Search>
{
    /// DSDV gives up by forgetting the callbacks, so this is the only sign of it.
    ~Search()
    {
        Conclude(false);
    }

    void OnRoute(Ptr<Ipv4Route> found, Ptr<const Packet>, const Ipv4Header&)
    {
        route = found;
        if (later)
        { // Not from within the routing protocol, which is still emptying its queue.
            Simulator::ScheduleNow(&Search::Conclude, Ptr<Search>(this), true);
        }
    }

    void OnError(Ptr<const Packet>, const Ipv4Header&, Socket::SocketErrno)
    {
        failed = true;
        Conclude(false);
    }

    void Conclude(bool found)
    {
        if (const auto callback = std::exchange(later, nullptr); callback && !finder.expired())
        {
            callback(found);
        }
    }

    Ptr<Ipv4Route> route;
    bool failed{false};
    std::function<void(bool)> later;
    std::weak_ptr<int> finder;
};

} // namespace

RouteFinder::RouteFinder(Ptr<Ipv4> ipv4)
    : m_ipv4(ipv4)
{
}

RouteFinder::Answer
RouteFinder::Find(const Flow& flow, std::function<void(bool)> later) const
{
    Ipv4Header header;
    header.SetSource(flow.source);
    header.SetDestination(flow.destination);
    const auto standIn = Create<Packet>();
    const auto routing = m_ipv4->GetRoutingProtocol();
    Socket::SocketErrno error{};
    const auto route = routing->RouteOutput(standIn, header, nullptr, error);
    if (!route || !IsPlaceholder(*route))
    {
        return {route, false};
    }

    // What would happen after a trip through the loopback device.
    const auto search = Create<Search>();
    const bool taken = routing->RouteInput(standIn,
                                           header,
                                           route->GetOutputDevice(),
                                           MakeListener(&Search::OnRoute, search),
                                           {},
                                           {},
                                           MakeListener(&Search::OnError, search));
    if (search->route || search->failed || !taken || search->GetReferenceCount() == 1)
    {
        return {search->route, false};
    }
    search->later = std::move(later);
    search->finder = m_life;
    return {nullptr, true};
}

} // namespace ns3::charging
