// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scheduler.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(TwoHeapScheduler);

namespace
{

/// In time steps, which are nanoseconds by default. Only the speed depends on it.
constexpr uint64_t SOON_STEPS = 100000000;

/// Without a branch, which the processor would guess wrongly at every other level of a heap.
constexpr auto IS_LATER = [](const Scheduler::Event& a, const Scheduler::Event& b) {
    return a.key.m_ts + (a.key.m_uid > b.key.m_uid ? 1 : 0) > b.key.m_ts;
};

/// As std::pop_heap, which picks each child by a branch.
void
PopFront(std::vector<Scheduler::Event>& heap)
{
    const size_t last = heap.size() - 1;
    size_t hole = 0;
    for (size_t child = 1; child < last; child = 2 * hole + 1)
    {
        child += IS_LATER(heap[child], heap[child + 1]) ? 1 : 0;
        heap[hole] = heap[child];
        hole = child;
    }
    if (hole < last)
    {
        heap[hole] = heap[last];
        std::push_heap(heap.begin(), heap.begin() + static_cast<ptrdiff_t>(hole) + 1, IS_LATER);
    }
    heap.pop_back();
}

} // namespace

TypeId
TwoHeapScheduler::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::TwoHeapScheduler")
                            .SetParent<Scheduler>()
                            .SetGroupName("Charging")
                            .AddConstructor<TwoHeapScheduler>();
    return tid;
}

void
TwoHeapScheduler::Insert(const Event& event)
{
    const uint64_t due = event.key.m_ts;
    const bool isSoon = due - m_now < SOON_STEPS;
    const bool isInBurst = std::exchange(m_lastDue, due) == due && isSoon;
    if (auto& row = m_rows[due == m_now ? PRESENT : BURST];
        (due == m_now || isInBurst) && (row.empty() || IS_LATER(event, row.back())))
    {
        row.push_back(event);
        return;
    }
    Heap& heap = isSoon ? m_soon : m_later;
    heap.push_back(event);
    std::push_heap(heap.begin(), heap.end(), IS_LATER);
}

bool
TwoHeapScheduler::IsEmpty() const
{
    return m_later.empty() && m_soon.empty() && m_rows[PRESENT].empty() && m_rows[BURST].empty();
}

const Scheduler::Event&
TwoHeapScheduler::FindNext(Source& source) const
{
    static const Event never{nullptr, {UINT64_MAX - 1, 0, 0}};
    const Event* next = &never;
    const auto consider = [&](const auto& events, Source where) {
        if (!events.empty() && IS_LATER(*next, events.front()))
        {
            next = &events.front();
            source = where;
        }
    };
    consider(m_rows[PRESENT], PRESENT);
    consider(m_soon, SOON);
    consider(m_rows[BURST], BURST);
    consider(m_later, LATER);
    return *next;
}

Scheduler::Event
TwoHeapScheduler::PeekNext() const
{
    Source source = LATER;
    return FindNext(source);
}

Scheduler::Event
TwoHeapScheduler::RemoveNext()
{
    Source source = LATER;
    const Event next = FindNext(source);
    source < SOON ? m_rows[source].pop_front() : PopFront(source == SOON ? m_soon : m_later);
    m_now = next.key.m_ts;
    return next;
}

void
TwoHeapScheduler::Remove(const Event& event)
{
    const auto isIt = [&event](const Event& other) { return other.key.m_uid == event.key.m_uid; };
    for (auto& row : m_rows)
    {
        row.erase(std::remove_if(row.begin(), row.end(), isIt), row.end());
    }
    for (Heap* heap : {&m_soon, &m_later})
    {
        const auto found = std::find_if(heap->begin(), heap->end(), isIt);
        if (found != heap->end())
        {
            heap->erase(found);
            std::make_heap(heap->begin(), heap->end(), IS_LATER);
            return;
        }
    }
}

} // namespace ns3::charging
