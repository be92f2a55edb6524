// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_BACKOFF_H
#define DISK_BACKOFF_H

#include "disk-timing.h"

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
    void Start(Time now, uint32_t slots)
    {
        m_countFrom = now + dot11b::Difs();
        m_slots = slots;
    }

    /// Pause for a signal that starts at @p start and keeps the medium busy until @p end.
    void Defer(Time start, Time end)
    {
        const Time noticed = start + dot11b::DetectionDelay();
        if (GetEnd() < noticed)
        {
            return; // Too late: this is how two nodes that chose one slot collide.
        }
        if (noticed > m_countFrom)
        {
            m_slots -= (noticed - m_countFrom).GetTimeStep() / dot11b::Slot().GetTimeStep();
        }
        m_countFrom = Max(m_countFrom, end + dot11b::Difs());
    }

    /// @return When the countdown ends, unless it is paused again.
    Time GetEnd() const
    {
        return m_countFrom + TimeStep(dot11b::Slot().GetTimeStep() * m_slots);
    }

  private:
    Time m_countFrom;   ///< When the remaining slots begin
    int64_t m_slots{0}; ///< The remaining slots
};

} // namespace ns3::charging

#endif // DISK_BACKOFF_H
