// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCHEDULER_H
#define CHARGING_SCHEDULER_H

#include "ns3/scheduler.h"

#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The scenarios' event scheduler. Events run in the same order as under any other. Most are due
 * within milliseconds and have a small heap of their own, so that the timers of a large network do
 * not slow them down.
 */
class TwoHeapScheduler : public Scheduler
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Insert(const Event& event) override;
    bool IsEmpty() const override;
    Event PeekNext() const override;
    Event RemoveNext() override;
    void Remove(const Event& event) override;

  private:
    /// Events with the earliest in front.
    using Heap = std::vector<Event>;

    /// @return Whether the next event is in the heap of those that are due soon.
    bool IsSoonNext() const;

    Heap m_soon;       ///< Due soon after they were scheduled
    Heap m_later;      ///< The others
    uint64_t m_now{0}; ///< The time of the event that was handed out last
};

} // namespace ns3::charging

#endif // CHARGING_SCHEDULER_H
