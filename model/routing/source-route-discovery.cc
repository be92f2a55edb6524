// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-discovery.h"

#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

SourceRouteDiscovery::SourceRouteDiscovery(const Settings* settings,
                                           std::function<void(Ipv4Address)> request)
    : m_settings(settings),
      m_request(std::move(request))
{
}

SourceRouteDiscovery::~SourceRouteDiscovery()
{
    m_expiry.Cancel();
    for (auto& search : m_searches)
    {
        search.second.Cancel();
    }
}

void
SourceRouteDiscovery::Add(Waiting waiting)
{
    const Ipv4Address destination = waiting.header.GetDestination();
    m_buffer.push_back(std::move(waiting));
    Trim();
    if (m_searches.count(destination) == 0)
    {
        Ask(destination, m_settings->firstPeriod);
    }
}

void
SourceRouteDiscovery::Trim()
{
    const Time now = Simulator::Now();
    while (!m_buffer.empty() && (m_buffer.size() > m_settings->bufferSize ||
                                 m_buffer.front().since + m_settings->bufferTimeout <= now))
    {
        const Waiting lost = std::move(m_buffer.front());
        m_buffer.pop_front();
        lost.error(lost.packet, lost.header, Socket::ERROR_NOROUTETOHOST);
    }
    if (m_buffer.empty())
    {
        return;
    }
    const Time left = m_buffer.front().since + m_settings->bufferTimeout - now;
    if (m_expiry.IsExpired() || Simulator::GetDelayLeft(m_expiry) > left) // If the limit was cut.
    {
        m_expiry.Cancel();
        m_expiry = Simulator::Schedule(left, &SourceRouteDiscovery::Trim, this);
    }
}

void
SourceRouteDiscovery::Ask(Ipv4Address destination, Time period)
{
    if (std::none_of(m_buffer.begin(), m_buffer.end(), [destination](const Waiting& waiting) {
            return waiting.header.GetDestination() == destination;
        }))
    {
        m_searches.erase(destination);
        return;
    }
    m_searches[destination] = Simulator::Schedule(period,
                                                  &SourceRouteDiscovery::Ask,
                                                  this,
                                                  destination,
                                                  Min(period + period, m_settings->maxPeriod));
    m_request(destination);
}

std::vector<SourceRouteDiscovery::Waiting>
SourceRouteDiscovery::Conclude(Ipv4Address destination)
{
    auto search = m_searches.extract(destination);
    if (!search)
    {
        return {};
    }
    search.mapped().Cancel();
    const auto ready =
        std::stable_partition(m_buffer.begin(),
                              m_buffer.end(),
                              [destination](const Waiting& waiting) {
                                  return waiting.header.GetDestination() != destination;
                              });
    std::vector<Waiting> released(ready, m_buffer.end());
    m_buffer.erase(ready, m_buffer.end());
    return released;
}

} // namespace ns3::charging
