// SPDX-License-Identifier: GPL-2.0-only

#include "charging-sequence-set.h"

#include <algorithm>

namespace ns3::charging
{

void
SequenceSet::Insert(uint32_t first, uint32_t last)
{
    auto next = m_runs.upper_bound(first);
    while (next != m_runs.end() && next->first <= uint64_t{last} + 1)
    {
        last = std::max(last, next->second);
        next = m_runs.erase(next);
    }
    if (next != m_runs.begin() && uint64_t{std::prev(next)->second} + 1 >= first)
    {
        std::prev(next)->second = std::max(std::prev(next)->second, last);
    }
    else
    {
        m_runs.emplace_hint(next, first, last);
    }
}

bool
SequenceSet::Contains(uint32_t sequence) const
{
    const auto next = m_runs.upper_bound(sequence);
    return next != m_runs.begin() && std::prev(next)->second >= sequence;
}

size_t
SequenceSet::CountRuns() const
{
    return m_runs.size();
}

} // namespace ns3::charging
