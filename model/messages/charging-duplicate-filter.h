// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DUPLICATE_FILTER_H
#define CHARGING_DUPLICATE_FILTER_H

#include "ns3/charging-number-set.h"
#include "ns3/ipv4-address.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The flooded messages that a node has accepted, by the numbers that their senders count up. To
 * keep it small, a message also counts as known once a later one of its sender has long been
 * accepted.
 */
class DuplicateFilter
{
  public:
    /// @return Whether the message @p number of @p sender is known.
    bool Contains(Ipv4Address sender, uint32_t number) const
    {
        const auto entry = m_windows.find(sender.Get());
        return entry != m_windows.end() &&
               (number < entry->second.lowest || entry->second.numbers.Contains(number));
    }

    /// Note the message @p number of @p sender, which came over a link with this @p slowdown.
    void Insert(Ipv4Address sender, uint32_t number, double slowdown)
    {
        constexpr double patienceSeconds = 300;
        Window& window = m_windows[sender.Get()];
        if (const Time now = Simulator::Now(); now >= window.due)
        {
            window.lowest = std::max(window.lowest, std::exchange(window.next, number));
            window.numbers.RemoveBelow(window.lowest);
            window.due = now + Seconds(patienceSeconds * slowdown);
        }
        window.numbers.Insert(number);
    }

  private:
    /// The messages of one sender.
    struct Window
    {
        NumberSet numbers;  ///< From the lowest on
        uint32_t lowest{0}; ///< Those below count as known
        uint32_t next{0};   ///< The next value of that
        Time due;           ///< From when
    };

    std::unordered_map<uint32_t, Window> m_windows; ///< By sender
};

} // namespace ns3::charging

#endif // CHARGING_DUPLICATE_FILTER_H
