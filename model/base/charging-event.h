// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_EVENT_H
#define CHARGING_EVENT_H

#include "ns3/event-impl.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

/**
 * An event for the paths that every frame takes. One of ns-3's own that calls a member function
 * takes two allocations, and this takes one.
 */
template <typename Action>
class QuickEvent : public EventImpl
{
  public:
    /// @param action What happens.
    explicit QuickEvent(Action action)
        : m_action(std::move(action))
    {
    }

  private:
    void Notify() override
    {
        m_action();
    }

    Action m_action; ///< What happens
};

/// @return An event that does @p action. It may be scheduled any number of times, unless it is
/// cancelled.
template <typename Action>
Ptr<EventImpl>
MakeQuickEvent(Action action)
{
    return Ptr<EventImpl>(new QuickEvent<Action>(std::move(action)), false);
}

/// After @p delay, do @p action in the present context.
/// @return The event.
template <typename Action>
EventId
ScheduleQuickly(const Time& delay, Action action)
{
    const Ptr<EventImpl> event = MakeQuickEvent(std::move(action));
    return Simulator::Schedule(delay, event);
}

/// In the context of @p node, and after @p delay, do @p action.
template <typename Action>
void
ScheduleQuickly(uint32_t node, const Time& delay, Action action)
{
    EventImpl* event = new QuickEvent<Action>(std::move(action));
    Simulator::ScheduleWithContext(node, delay, event);
}

} // namespace ns3::charging

#endif // CHARGING_EVENT_H
