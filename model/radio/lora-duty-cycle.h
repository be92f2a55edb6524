// SPDX-License-Identifier: GPL-2.0-only

#ifndef LORA_DUTY_CYCLE_H
#define LORA_DUTY_CYCLE_H

#include "ns3/charging-timeout.h"

#include <deque>
#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Keeps a radio's time on air within a share of any hour.
 */
class DutyCycle
{
  public:
    /// @return The first time from @p start on at which a signal of this @p length may begin;
    /// nothing if it never may.
    std::optional<Nanos> FindStart(Nanos start, Nanos length) const
    {
        const auto allowed = static_cast<Nanos>(percent / 100 * HOUR);
        if (length > allowed)
        {
            return std::nullopt;
        }
        // The fullest hour is the one that ends with the new signal, and it must miss this much.
        Nanos excess = m_sum + length - allowed;
        for (auto old = m_signals.begin(); excess > 0; excess -= old++->length)
        {
            if (excess <= old->length)
            {
                return std::max(start, old->start + excess + HOUR - length);
            }
        }
        return start;
    }

    /// Note a signal from @p start on, of this @p length.
    void Add(Nanos start, Nanos length)
    {
        for (; !m_signals.empty() && m_signals[0].start + m_signals[0].length + HOUR < start;
             m_signals.pop_front())
        {
            m_sum -= m_signals[0].length;
        }
        m_signals.push_back({start, length});
        m_sum += length;
    }

    double percent{100}; ///< Of any hour

  private:
    static constexpr Nanos HOUR = 3600000000000; ///< Over which it counts

    /// A time on air.
    struct Signal
    {
        Nanos start;  ///< From when
        Nanos length; ///< How long
    };

    std::deque<Signal> m_signals; ///< Of the last hour, oldest first
    Nanos m_sum{0};               ///< Of their lengths
};

} // namespace ns3::charging

#endif // LORA_DUTY_CYCLE_H
