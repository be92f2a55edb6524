// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCHEDULER_H
#define CHARGING_SCHEDULER_H

#include "ns3/scheduler.h"

#include <array>
#include <deque>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The scenarios' event scheduler. Events run in the same order as under any other. Most are due
 * within milliseconds and have a small heap of their own, so that the timers of a large network do
 * not slow them down. Those that come in bursts for one instant, as at the hearers of a broadcast,
 * are in order already, and pass the heaps by.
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

    /// Which of the containers has the next event.
    enum Source : uint8_t
    {
        PRESENT,
        BURST,
        SOON,
        LATER
    };

    /// @return The next event, which is in @p source.
    const Event& FindNext(Source& source) const;

    std::array<std::deque<Event>, 2> m_rows; ///< Due at once, and in bursts; each ascending
    Heap m_soon;                             ///< Due soon after they were scheduled
    Heap m_later;                            ///< The others
    uint64_t m_now{0};                       ///< The time of the event that was handed out last
    uint64_t m_lastDue{0};                   ///< That of the event that came last
};

} // namespace ns3::charging

#endif // CHARGING_SCHEDULER_H
