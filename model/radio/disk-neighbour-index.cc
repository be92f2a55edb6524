// SPDX-License-Identifier: GPL-2.0-only

#include "disk-neighbour-index.h"

#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

namespace
{

constexpr double MARGIN_SHARE = 0.1;
constexpr double MAX_AGE_SECONDS = 0.1;

} // namespace

DiskNeighbourIndex::~DiskNeighbourIndex()
{
    for (const auto& entry : m_entries)
    {
        entry.mobility->TraceDisconnectWithoutContext("CourseChange", entry.listener);
    }
}

void
DiskNeighbourIndex::Add(Ptr<MobilityModel> mobility)
{
    const auto listener =
        MakeBoundCallback(&OnCourseChange, this, static_cast<uint32_t>(m_entries.size()));
    mobility->TraceConnectWithoutContext("CourseChange", listener);
    m_entries.push_back({mobility, listener, {}});
    m_range = 0;
}

size_t
DiskNeighbourIndex::GetSize() const
{
    return m_entries.size();
}

void
DiskNeighbourIndex::OnCourseChange(DiskNeighbourIndex* self,
                                   uint32_t index,
                                   Ptr<const MobilityModel>)
{
    // Only noted: a lazy model announces its turn while a search is asking it for its position.
    if (!std::exchange(self->m_entries[index].hasTurned, true))
    {
        self->m_turned.push_back(index);
    }
}

void
DiskNeighbourIndex::File(uint32_t index)
{
    Entry& entry = m_entries[index];
    entry.filedAt = entry.mobility->GetPosition();
    m_grid.Insert(entry.filedAt, index);
    m_topSpeed = std::max(m_topSpeed, entry.mobility->GetVelocity().GetLength());
}

void
DiskNeighbourIndex::Refresh(double range)
{
    if (range == m_range)
    {
        for (uint32_t index : std::exchange(m_turned, {}))
        {
            m_entries[index].hasTurned = false;
            m_grid.Remove(m_entries[index].filedAt, index);
            File(index);
        }
        const double age = (Simulator::Now() - m_filedAt).GetSeconds();
        if (age <= MAX_AGE_SECONDS && age * m_topSpeed <= MARGIN_SHARE * range / 2)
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
        m_grid.RemoveIf(entry.filedAt, [](uint32_t) { return true; });
    }
    m_filedAt = Simulator::Now();
    m_topSpeed = 0;
    for (uint32_t index = 0; index < m_entries.size(); ++index)
    {
        File(index);
    }
}

std::vector<DiskNeighbourIndex::Neighbour>
DiskNeighbourIndex::Find(const Vector& place, double range)
{
    Refresh(range);
    std::vector<Neighbour> neighbours;
    neighbours.reserve(32);
    m_grid.ForEachWithin(place, (1 + MARGIN_SHARE) * range, [&](uint32_t index, double) {
        const Vector now = m_entries[index].mobility->GetPosition();
        if (SquaredDistance(place, now) <= range * range)
        {
            neighbours.push_back({index, now});
        }
    });
    return neighbours;
}

} // namespace ns3::charging
