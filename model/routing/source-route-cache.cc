// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-cache.h"

#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

void
SourceRouteCache::Learn(const SourceRoute& route, int64_t cost)
{
    const Time now = Simulator::Now();
    Entry& entry = m_entries[route.back().Get()];
    if (entry.expiry <= now || route == entry.route ||
        std::pair(cost, route.size()) < std::pair(entry.cost, entry.route.size()))
    {
        entry.cost = cost;
        entry.route = route;
        entry.expiry = now + timeout;
    }
}

const SourceRoute*
SourceRouteCache::Use(Ipv4Address destination)
{
    const Time now = Simulator::Now();
    const auto found = m_entries.find(destination.Get());
    if (found == m_entries.end() || found->second.expiry <= now)
    {
        return nullptr;
    }
    found->second.expiry = now + timeout;
    return &found->second.route;
}

void
SourceRouteCache::RemoveLink(Ipv4Address a, Ipv4Address b)
{
    const auto isLink = [a, b](Ipv4Address from, Ipv4Address to) {
        return (from == a && to == b) || (from == b && to == a);
    };
    for (auto next = m_entries.begin(); next != m_entries.end();)
    {
        const auto& [route, cost, expiry] = next->second;
        const bool isUseless =
            expiry <= Simulator::Now() ||
            std::adjacent_find(route.begin(), route.end(), isLink) != route.end();
        next = isUseless ? m_entries.erase(next) : std::next(next);
    }
}

void
SourceRouteCache::Print(std::ostream& os) const
{
    for (const auto& entry : m_entries)
    {
        if (entry.second.expiry > Simulator::Now())
        {
            os << entry.second.route.back() << "\t";
            PrintAddresses(os, entry.second.route);
            os << "\n";
        }
    }
}

} // namespace ns3::charging
