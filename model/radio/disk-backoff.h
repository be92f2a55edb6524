// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_BACKOFF_H
#define DISK_BACKOFF_H

#include "disk-timing.h"

#include <algorithm>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The countdown of CSMA/CA. It is arithmetic on times, so a pause costs no event.
 */
class DiskBackoff
{
  public:
    /// Begin a countdown of @p slots, after a DIFS from @p now, with some @p timing.
    void Start(Nanos now, uint32_t slots, const DiskTiming& timing = {})
    {
        m_timing = {timing.slot, timing.difs, timing.detectionDelay};
        m_countFrom = now + m_timing.difs;
        m_slots = slots;
    }

    /// Pause for a signal that starts at @p start and keeps the medium busy until @p end.
    void Defer(Nanos start, Nanos end)
    {
        const Nanos noticed = start + m_timing.detectionDelay;
        if (GetEnd() < noticed)
        {
            return; // Too late: this is how two nodes that chose one slot collide.
        }
        if (noticed > m_countFrom)
        {
            m_slots -= (noticed - m_countFrom) / m_timing.slot;
        }
        m_countFrom = std::max(m_countFrom, end + m_timing.difs);
    }

    /// @return When the countdown ends, unless it is paused again.
    Nanos GetEnd() const
    {
        return m_countFrom + m_timing.slot * m_slots;
    }

    uint32_t node{0}; ///< The id of the node that counts

  private:
    /// What it needs of a DiskTiming.
    struct Gaps
    {
        Nanos slot;           ///< A backoff slot
        Nanos difs;           ///< The quiet before the countdown
        Nanos detectionDelay; ///< How long a signal goes unnoticed
    };

    Nanos m_countFrom{0}; ///< When the remaining slots begin
    int64_t m_slots{0};   ///< The remaining slots
    Gaps m_timing{};      ///< As it was at the start
};

} // namespace ns3::charging

#endif // DISK_BACKOFF_H
