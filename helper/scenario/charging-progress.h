// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PROGRESS_H
#define CHARGING_PROGRESS_H

#include "ns3/event-id.h"
#include "ns3/nstime.h"

#include <chrono>

namespace ns3::charging
{

/**
 * @ingroup charging
 * While it exists, a run that has taken two seconds shows how far it is, if standard error is a
 * terminal.
 */
class Progress
{
  public:
    /// Follow the simulation up to its @p end.
    explicit Progress(Time end);
    ~Progress();

    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

  private:
    /// Renew the line if it is due, and look again soon.
    void Look();

    Time m_end;                                    ///< Of the simulation
    EventId m_next;                                ///< The next look
    std::chrono::steady_clock::time_point m_dueAt; ///< When the line is next written
    bool m_isShown{false};                         ///< Whether it has been
};

} // namespace ns3::charging

#endif // CHARGING_PROGRESS_H
