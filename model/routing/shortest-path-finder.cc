// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-path-finder.h"

#include <algorithm>
#include <cmath>
#include <queue>

namespace ns3::charging
{

ShortestPathFinder::ShortestPathFinder(const LinkModel& links)
    : m_links(links)
{
}

void
ShortestPathFinder::Add(Ptr<MobilityModel> mobility, uint32_t id)
{
    m_byId[id] = m_ids.size();
    m_ids.push_back(id);
    m_places.Add(mobility);
    m_marks.emplace_back();
    m_takesPart.push_back(false);
}

void
ShortestPathFinder::SetTakesPart(uint32_t node, bool takesPart)
{
    m_takesPart[node] = takesPart;
}

double
ShortestPathFinder::FindSquared(uint32_t a, uint32_t b, Nanos now)
{
    return SquaredDistance(m_places.GetPlace(a, now), m_places.GetPlace(b, now));
}

double
ShortestPathFinder::GetEtx(uint32_t from, uint32_t to, Nanos now)
{
    return m_links.GetEtx(m_ids[from], m_ids[to], FindSquared(from, to, now));
}

bool
ShortestPathFinder::IsLinked(uint32_t from, uint32_t to, Nanos now)
{
    if (m_links.topology)
    {
        return m_takesPart[to] && std::isfinite(GetEtx(from, to, now));
    }
    const double squared = FindSquared(from, to, now);
    return m_links.IsHeard(m_links.variation ? m_links.GetMean(m_ids[from], m_ids[to], squared)
                                             : squared) &&
           m_takesPart[to];
}

const std::vector<uint32_t>&
ShortestPathFinder::ListNear(uint32_t node)
{
    if (!m_links.topology)
    {
        return m_places.ListNear(node);
    }
    m_linked.clear();
    for (const auto& link : m_links.topology->GetSite(m_ids[node]).links)
    {
        if (const auto entry = m_byId.find(link.to); entry != m_byId.end())
        {
            m_linked.push_back(entry->second);
        }
    }
    return m_linked;
}

void
ShortestPathFinder::Expand(uint32_t node, const Vector& goal, Nanos now)
{
    const Vector here = m_places.GetPlace(node, now);
    const uint32_t hops = m_marks[node].hops + 1;
    const double longest = m_marks[node].longest;
    // First pick the nodes that may gain, by fewer hops or by as many with shorter links. That
    // takes no branch, since a processor could not foresee it.
    const auto& near = m_places.ListNear(node);
    m_worthwhile.resize(std::max(m_worthwhile.size(), near.size()));
    size_t count = 0;
    for (const uint32_t next : near)
    {
        const Mark& mark = m_marks[next];
        const uint32_t known = mark.search == m_searches ? mark.hops : UINT32_MAX;
        m_worthwhile[count].index = next;
        count += hops < known + static_cast<uint64_t>(longest < mark.longest) ? 1 : 0;
    }
    for (size_t i = 0; i < count; ++i) // Apart, so that the waits for memory overlap.
    {
        m_worthwhile[i].place = m_places.GetPlace(m_worthwhile[i].index, now);
    }
    for (size_t i = 0; i < count; ++i)
    {
        const auto& [next, there] = m_worthwhile[i];
        Mark& mark = m_marks[next];
        const bool isShorter = mark.search != m_searches || hops < mark.hops;
        const double squared = SquaredDistance(here, there);
        if ((isShorter ? !m_links.IsHeard(squared) : squared > mark.longest) || !m_takesPart[next])
        {
            continue;
        }
        mark = {m_searches, hops, node, std::max(longest, squared)};
        if (isShorter)
        {
            const double metres = std::sqrt(SquaredDistance(there, goal));
            // The margin keeps a rounding error from counting a hop too many.
            const double hopsLeft = std::min(std::ceil(metres / m_links.GetReach() - 1e-9), 1e9);
            m_open.push_back({hops + static_cast<uint32_t>(hopsLeft), hops, metres, next});
            std::push_heap(m_open.begin(), m_open.end());
            __builtin_prefetch(m_places.ListNear(next).data()); // For when its turn comes.
        }
    }
}

ShortestPathFinder::Nodes
ShortestPathFinder::Find(uint32_t from, uint32_t to, Nanos now)
{
    if (!m_takesPart[to])
    {
        return {};
    }
    if (m_links.topology || (m_links.variation && m_links.variation->mostShadowing > 1))
    { // Distance then sets no useful bound on the hops that are left.
        return FindCheapest(from, to, now, [](uint32_t, uint32_t) { return 0; });
    }
    m_places.Refresh(m_links.GetReach(), now);
    const Vector goal = m_places.GetPlace(to, now);
    m_marks[from] = {++m_searches, 0, from, 0};
    m_open.assign(1, {0, 0, 0, from});
    while (!m_open.empty() && m_open.front().node != to)
    {
        std::pop_heap(m_open.begin(), m_open.end());
        const Open open = m_open.back();
        m_open.pop_back();
        if (open.hops == m_marks[open.node].hops) // Or a shorter way to it has been found since.
        {
            Expand(open.node, goal, now);
        }
    }
    return m_open.empty() ? Nodes() : TraceBack(to);
}

ShortestPathFinder::Nodes
ShortestPathFinder::FindCheapest(uint32_t from, uint32_t to, Nanos now, const GetCost& getCost)
{
    // Dijkstra's search, since places say nothing of costs. Ties go as they do in Find().
    using Way = std::tuple<int64_t, uint32_t, double, uint32_t, uint32_t>;
    std::priority_queue<Way, std::vector<Way>, std::greater<>> open;
    if (!m_links.topology)
    {
        m_places.Refresh(m_links.GetHorizon(m_links.GetReach(), false), now);
    }
    ++m_searches;
    for (open.emplace(0, 0, 0, from, from); !open.empty();)
    {
        const auto [cost, hops, longest, node, previous] = open.top();
        open.pop();
        if (m_marks[node].search == m_searches)
        {
            continue;
        }
        m_marks[node] = {m_searches, hops, previous, longest};
        if (node == to)
        {
            return TraceBack(to);
        }
        for (const uint32_t next : ListNear(node))
        {
            if (m_marks[next].search != m_searches && IsLinked(node, next, now))
            {
                const double length =
                    m_links.topology
                        ? GetEtx(node, next, now)
                        : m_links.GetMean(m_ids[node], m_ids[next], FindSquared(node, next, now));
                open.emplace(cost + getCost(node, next),
                             hops + 1,
                             std::max(longest, length),
                             next,
                             node);
            }
        }
    }
    return {};
}

ShortestPathFinder::Nodes
ShortestPathFinder::TraceBack(uint32_t to) const
{
    Nodes path(m_marks[to].hops + 1, to);
    for (size_t i = path.size() - 1; i > 0; --i)
    {
        path[i - 1] = m_marks[path[i]].previous;
    }
    return path;
}

} // namespace ns3::charging
