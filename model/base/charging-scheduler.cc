// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scheduler.h"

#include "ns3/event-impl.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SweepingScheduler);

namespace
{

/// In time steps, which are nanoseconds by default. Only the speed depends on it.
constexpr uint64_t SOON = 100000000;

constexpr size_t MIN_EVENTS_BETWEEN_SWEEPS = 1024;

constexpr auto IS_LATER = [](const Scheduler::Event& a, const Scheduler::Event& b) {
    return b.key < a.key;
};

} // namespace

TypeId
SweepingScheduler::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::SweepingScheduler")
                            .SetParent<Scheduler>()
                            .SetGroupName("Charging")
                            .AddConstructor<SweepingScheduler>();
    return tid;
}

void
SweepingScheduler::Insert(const Event& event)
{
    Heap& heap = event.key.m_ts - m_latest.m_ts < SOON ? m_soon : m_later;
    heap.push_back(event);
    std::push_heap(heap.begin(), heap.end(), IS_LATER);
}

bool
SweepingScheduler::IsEmpty() const
{
    return m_soon.empty() && m_later.empty() && m_swept.empty();
}

bool
SweepingScheduler::IsSoonNext() const
{
    return m_later.empty() || (!m_soon.empty() && m_soon.front().key < m_later.front().key);
}

Scheduler::Event
SweepingScheduler::PeekNext() const
{
    // Under the latest key, a swept event leaves the simulator's clock and context as they are.
    return m_swept.empty() ? (IsSoonNext() ? m_soon : m_later).front()
                           : Event{m_swept.back(), m_latest};
}

Scheduler::Event
SweepingScheduler::RemoveNext()
{
    if (!m_swept.empty())
    {
        const Event swept = PeekNext();
        m_swept.pop_back();
        return swept;
    }
    Heap& heap = IsSoonNext() ? m_soon : m_later;
    std::pop_heap(heap.begin(), heap.end(), IS_LATER);
    const Event next = heap.back();
    heap.pop_back();
    m_latest = next.key;
    if (m_later.size() >= m_sweepAt)
    {
        Sweep();
    }
    return next;
}

void
SweepingScheduler::Sweep()
{
    size_t kept = 0;
    for (const Event& event : m_later)
    {
        if (event.impl->IsCancelled())
        {
            m_swept.push_back(event.impl);
        }
        else
        {
            m_later[kept++] = event;
        }
    }
    m_later.resize(kept);
    std::make_heap(m_later.begin(), m_later.end(), IS_LATER);
    m_sweepAt = 2 * kept + MIN_EVENTS_BETWEEN_SWEEPS;
}

void
SweepingScheduler::Remove(const Event& event)
{
    for (Heap* heap : {&m_soon, &m_later})
    {
        const auto found = std::find_if(heap->begin(), heap->end(), [&event](const Event& other) {
            return other.key.m_uid == event.key.m_uid;
        });
        if (found != heap->end())
        {
            heap->erase(found);
            std::make_heap(heap->begin(), heap->end(), IS_LATER);
            return;
        }
    }
}

} // namespace ns3::charging
