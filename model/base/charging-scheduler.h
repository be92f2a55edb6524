// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCHEDULER_H
#define CHARGING_SCHEDULER_H

#include "ns3/scheduler.h"

#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * An event scheduler that does not keep cancelled events until their time. ns-3's own do, and its
 * energy model for wifi cancels an event in the far future at each change of the radio's state.
 *
 * Events run in the same order as under any other scheduler. Most are due within milliseconds, and
 * have a small heap of their own, so that the timers of a large network do not slow them down.
 */
class SweepingScheduler : public Scheduler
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

    /// @return Whether the next live event is in the heap of those that are due soon.
    bool IsSoonNext() const;

    /// Take the cancelled events out of the heap of later ones.
    void Sweep();

    Heap m_soon;                     ///< Due soon after they were scheduled
    Heap m_later;                    ///< The others
    std::vector<EventImpl*> m_swept; ///< To be handed back, since the simulator counts its events
    EventKey m_latest{};             ///< Of the event that was handed out last
    size_t m_sweepAt{0};             ///< The size of the later heap at which it is next swept
};

} // namespace ns3::charging

#endif // CHARGING_SCHEDULER_H
