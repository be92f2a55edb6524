// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scheduler.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(TwoHeapScheduler);

namespace
{

/// In time steps, which are nanoseconds by default. Only the speed depends on it.
constexpr uint64_t SOON = 100000000;

constexpr auto IS_LATER = [](const Scheduler::Event& a, const Scheduler::Event& b) {
    return b.key < a.key;
};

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
    Heap& heap = event.key.m_ts - m_now < SOON ? m_soon : m_later;
    heap.push_back(event);
    std::push_heap(heap.begin(), heap.end(), IS_LATER);
}

bool
TwoHeapScheduler::IsEmpty() const
{
    return m_soon.empty() && m_later.empty();
}

bool
TwoHeapScheduler::IsSoonNext() const
{
    return m_later.empty() || (!m_soon.empty() && m_soon.front().key < m_later.front().key);
}

Scheduler::Event
TwoHeapScheduler::PeekNext() const
{
    return (IsSoonNext() ? m_soon : m_later).front();
}

Scheduler::Event
TwoHeapScheduler::RemoveNext()
{
    Heap& heap = IsSoonNext() ? m_soon : m_later;
    std::pop_heap(heap.begin(), heap.end(), IS_LATER);
    const Event next = heap.back();
    heap.pop_back();
    m_now = next.key.m_ts;
    return next;
}

void
TwoHeapScheduler::Remove(const Event& event)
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
