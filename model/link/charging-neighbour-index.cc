// SPDX-License-Identifier: GPL-2.0-only

#include "charging-neighbour-index.h"

#include <utility>

namespace ns3::charging
{

namespace
{

constexpr Nanos MAX_AGE = 100000000;

} // namespace

NeighbourIndex::NeighbourIndex(bool isLazy)
    : m_isLazy(isLazy)
{
}

void
NeighbourIndex::Add(Ptr<MobilityModel> mobility)
{
    // Only noted: a lazy model announces its turn while a search is asking it for its position.
    const auto note = [this, index = static_cast<uint32_t>(m_entries.size())] {
        if (!std::exchange(m_entries[index].hasTurned, true))
        {
            m_turned.push_back(index);
        }
    };
    m_entries.emplace_back();
    m_isLazy = m_locators.emplace_back(mobility, note).IsStraight() && m_isLazy;
    m_range = 0;
}

size_t
NeighbourIndex::GetSize() const
{
    return m_entries.size();
}

void
NeighbourIndex::File(uint32_t index, Nanos now)
{
    Entry& entry = m_entries[index];
    entry.filedAt = m_locators[index].GetPlace(now);
    entry.near.clear();
    m_grid.Insert(entry.filedAt, index);
    m_topSpeed = std::max(m_topSpeed, m_locators[index].GetSpeed(now));
}

void
NeighbourIndex::Refresh(double range, Nanos now)
{
    if (range == m_range)
    {
        for (uint32_t index : std::exchange(m_turned, {}))
        {
            m_entries[index].hasTurned = false;
            m_grid.Remove(m_entries[index].filedAt, index);
            File(index, now);
            ForEachNear(m_entries[index].filedAt,
                        [this](uint32_t other) { m_entries[other].near.clear(); });
        }
        const Nanos age = now - m_filedAt;
        if ((m_isLazy || age <= MAX_AGE) &&
            static_cast<double>(age) / 1e9 * m_topSpeed <= MARGIN_SHARE * range / 2)
        {
            return;
        }
    }
    if (std::exchange(m_range, range) != range)
    {
        m_grid.Reset((1 + MARGIN_SHARE) * range);
    }
    for (const auto& entry : m_entries)
    {
        m_grid.EmptyCell(entry.filedAt);
    }
    m_filedAt = now;
    m_topSpeed = 0;
    for (uint32_t index = 0; index < m_entries.size(); ++index)
    {
        File(index, now);
    }
}

const std::vector<uint32_t>&
NeighbourIndex::ListNear(uint32_t index)
{
    // Each of two nodes moves at most half the margin from where it is filed.
    Entry& entry = m_entries[index];
    if (entry.near.empty())
    {
        ForEachNear(entry.filedAt, [&entry](uint32_t other) { entry.near.push_back(other); });
    }
    return entry.near;
}

std::vector<NeighbourIndex::Neighbour>
NeighbourIndex::Find(const Vector& place, double metres)
{
    const Nanos now = NowInNanos();
    Refresh(metres, now);
    std::vector<Neighbour> neighbours;
    neighbours.reserve(32);
    ForEachNear(place, [&](uint32_t index) {
        if (const Vector theirs = GetPlace(index, now);
            SquaredDistance(place, theirs) <= metres * metres)
        {
            neighbours.push_back({index, theirs});
        }
    });
    return neighbours;
}

} // namespace ns3::charging
