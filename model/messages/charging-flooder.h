// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_FLOODER_H
#define CHARGING_FLOODER_H

#include "ns3/charging-event.h"
#include "ns3/random-variable-stream.h"

#include <cmath>
#include <functional>
#include <map>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a node does with a flood, be it of a broadcast, a certificate or a route request: it filters
 * the copies, verifies one at a time, accepts the first that holds, waits, and passes it on.
 *
 * A filter may note a message only once its signature has held. Otherwise a forgery that came first
 * would shut out the true message. So the further copies wait here, and not in the CPU's queue.
 */
class Flooder
{
  public:
    /**
     * Take in a copy.
     * @param key Tells its message from others.
     * @param isNew The filter, which returns whether the copy is still of use.
     * @param verify Checks the copy, and calls its argument once with whether it holds.
     * @param accept Acts on it, so that the filter knows the message from then on.
     */
    template <typename IsNew, typename Verify, typename Accept>
    void Hear(uint64_t key, IsNew isNew, Verify verify, Accept accept)
    {
        if (!isNew())
        {
            return;
        }
        if (const auto [entry, isFirst] = m_waiting.try_emplace(key); !isFirst)
        {
            entry->second.emplace_back(
                [this, key, isNew, verify, accept] { Hear(key, isNew, verify, accept); });
            return;
        }
        verify([this, key, accept](bool holds) {
            if (holds)
            {
                accept();
            }
            const auto copies = m_waiting.extract(key);
            for (const auto& retry : copies.mapped())
            {
                retry();
            }
        });
    }

    /// @p send after a wait of up to @p longest that @p random draws, so that the neighbours do not
    /// all send at once. The wait is rounded to the nearest step of time, unless it @p roundsDown.
    template <typename Send>
    static void PassOn(UniformRandomVariable& random,
                       Time longest,
                       Send send,
                       bool roundsDown = false)
    {
        const double steps = random.GetValue() * static_cast<double>(longest.GetTimeStep());
        ScheduleQuickly(TimeStep(std::llround(roundsDown ? std::floor(steps) : steps)),
                        std::move(send));
    }

  private:
    std::map<uint64_t, std::vector<std::function<void()>>> m_waiting; ///< By message
};

} // namespace ns3::charging

#endif // CHARGING_FLOODER_H
