// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-control.h"

#include "ns3/log.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("SourceRouteControl");

namespace
{

/// IP's default TTL ends a longer route anyway.
constexpr size_t MAX_ROUTE_NODES = 65;

/// Far longer than a flood lasts.
constexpr int REQUEST_MEMORY_SECONDS = 30;

} // namespace

SourceRouteControl::SourceRouteControl(Host host,
                                       const Time* maxJitter,
                                       Ptr<UniformRandomVariable> random)
    : m_host(std::move(host)),
      m_maxJitter(maxJitter),
      m_random(random)
{
}

void
SourceRouteControl::Request(Ipv4Address target)
{
    NS_LOG_INFO(m_host.address << " asks for " << target);
    SourceRouteHeader request;
    request.type = SourceRouteHeader::REQUEST;
    request.route = {m_host.address};
    request.requestNumber = ++m_lastRequest;
    request.subject = target;
    Flood(request);
}

void
SourceRouteControl::Flood(const SourceRouteHeader& request)
{
    const auto wait = static_cast<uint64_t>(m_random->GetValue() *
                                            static_cast<double>(m_maxJitter->GetTimeStep()));
    Simulator::Schedule(TimeStep(wait), &SourceRouteControl::Broadcast, this, request);
}

void
SourceRouteControl::Broadcast(const SourceRouteHeader& request) const
{
    m_host.send(request, Ipv4Address::GetBroadcast());
}

void
SourceRouteControl::ReceiveRequest(const Packet& packet)
{
    const auto id = SourceRouteHeader::PeekRequestId(packet);
    const uint64_t key = id.key;
    const bool isTarget = id.target == m_host.address.Get();
    const auto known = std::find_if(m_seen.rbegin(), m_seen.rend(), [key](const Seen& seen) {
        return seen.key == key;
    });
    if (known != m_seen.rend() && !isTarget)
    {
        return; // Most copies end here.
    }
    SourceRouteHeader request;
    SourceRoute& route = request.route;
    if (packet.PeekHeader(request) == 0 || request.type != SourceRouteHeader::REQUEST ||
        (known != m_seen.rend() && route.size() >= known->nodes) ||
        route.size() >= MAX_ROUTE_NODES ||
        std::find(route.begin(), route.end(), m_host.address) != route.end())
    {
        return;
    }

    if (known != m_seen.rend())
    {
        known->nodes = route.size();
    }
    else
    {
        const Time now = Simulator::Now();
        const Time oldest = now - Seconds(REQUEST_MEMORY_SECONDS);
        m_seen.erase(m_seen.begin(),
                     std::find_if(m_seen.begin(), m_seen.end(), [oldest](const Seen& seen) {
                         return seen.time >= oldest;
                     }));
        m_seen.push_back({key, now, route.size()});
    }
    route.push_back(m_host.address);
    if (!isTarget)
    {
        Flood(request);
        return;
    }
    SourceRouteHeader reply;
    reply.type = SourceRouteHeader::REPLY;
    reply.route.assign(route.rbegin(), route.rend());
    m_host.send(reply, reply.route[1]);
}

void
SourceRouteControl::Receive(SourceRouteHeader& message) const
{
    const SourceRoute& route = message.route;
    if (message.type == SourceRouteHeader::REQUEST || route[message.hop] != m_host.address)
    {
        return;
    }
    if (message.type == SourceRouteHeader::ROUTE_ERROR)
    {
        m_host.forget(route.front(), message.subject);
    }
    else
    {
        m_host.learn({route.rend() - message.hop - 1, route.rend()});
    }
    if (++message.hop < route.size())
    {
        m_host.send(message, route[message.hop]);
    }
}

void
SourceRouteControl::HandleBrokenLink(const SourceRouteHeader& header) const
{
    const SourceRoute& route = header.route;
    NS_LOG_INFO(m_host.address << " lost " << route[header.hop]);
    m_host.forget(m_host.address, route[header.hop]);
    if (header.type == SourceRouteHeader::DATA && header.hop > 1)
    {
        SourceRouteHeader error;
        error.type = SourceRouteHeader::ROUTE_ERROR;
        error.route.assign(route.rend() - header.hop, route.rend());
        error.subject = route[header.hop];
        m_host.send(error, error.route[1]);
    }
}

} // namespace ns3::charging
