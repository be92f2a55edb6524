// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-path-finder.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ns3::charging
{

ShortestPathFinder::ShortestPathFinder(double range, std::function<bool(uint32_t)> takesPart)
    : m_range(range),
      m_takesPart(std::move(takesPart))
{
}

void
ShortestPathFinder::Add(Ptr<MobilityModel> mobility)
{
    m_places.Add(mobility);
    m_marks.emplace_back();
}

bool
ShortestPathFinder::IsLinked(uint32_t from, uint32_t to, Nanos now)
{
    return SquaredDistance(m_places.GetPlace(from, now), m_places.GetPlace(to, now)) <=
               m_range * m_range &&
           m_takesPart(to);
}

ShortestPathFinder::Nodes
ShortestPathFinder::Find(uint32_t from, uint32_t to, Nanos now)
{
    if (!m_takesPart(to))
    {
        return {};
    }
    m_places.Refresh(m_range, now);
    const Vector goal = m_places.GetPlace(to, now);
    const auto isWorse = [](const Open& a, const Open& b) {
        return std::tie(a.bound, a.metres, a.node) > std::tie(b.bound, b.metres, b.node);
    };
    m_marks[from] = {++m_searches, 0, from};
    m_open.assign(1, {0, 0, 0, from});
    while (!m_open.empty() && m_open.front().node != to)
    {
        std::pop_heap(m_open.begin(), m_open.end(), isWorse);
        const Open open = m_open.back();
        m_open.pop_back();
        if (open.hops > m_marks[open.node].hops || (open.node != from && !m_takesPart(open.node)))
        {
            continue;
        }
        const Vector here = m_places.GetPlace(open.node, now);
        m_places.ForEachNear(here, [&](uint32_t next) {
            Mark& mark = m_marks[next];
            if (mark.search == m_searches && mark.hops <= open.hops + 1)
            {
                return;
            }
            if (const Vector there = m_places.GetPlace(next, now);
                SquaredDistance(here, there) <= m_range * m_range)
            {
                mark = {m_searches, open.hops + 1, open.node};
                const double metres = std::sqrt(SquaredDistance(there, goal));
                // The margin keeps a rounding error from counting a hop too many.
                const double hopsLeft = std::min(std::ceil(metres / m_range - 1e-9), 1e9);
                m_open.push_back(
                    {mark.hops + static_cast<uint32_t>(hopsLeft), mark.hops, metres, next});
                std::push_heap(m_open.begin(), m_open.end(), isWorse);
            }
        });
    }
    if (m_open.empty())
    {
        return {};
    }
    Nodes path(m_marks[to].hops + 1, to);
    for (size_t i = path.size() - 1; i > 0; --i)
    {
        path[i - 1] = m_marks[path[i]].previous;
    }
    return path;
}

} // namespace ns3::charging
