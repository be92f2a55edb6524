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
    /// Begin a countdown of @p slots, after a DIFS from @p now.
    void Start(Nanos now, uint32_t slots)
    {
        m_countFrom = now + dot11b::DIFS;
        m_slots = slots;
    }

    /// Pause for a signal that starts at @p start and keeps the medium busy until @p end.
    void Defer(Nanos start, Nanos end)
    {
        const Nanos noticed = start + dot11b::DETECTION_DELAY;
        if (GetEnd() < noticed)
        {
            return; // Too late: this is how two nodes that chose one slot collide.
        }
        m_slots -= std::max<Nanos>(0, noticed - m_countFrom) / dot11b::SLOT;
        m_countFrom = std::max(m_countFrom, end + dot11b::DIFS);
    }

    /// @return When the countdown ends, unless it is paused again.
    Nanos GetEnd() const
    {
        return m_countFrom + dot11b::SLOT * m_slots;
    }

  private:
    Nanos m_countFrom{0}; ///< When the remaining slots begin
    int64_t m_slots{0};   ///< The remaining slots
};

} // namespace ns3::charging

#endif // DISK_BACKOFF_H
