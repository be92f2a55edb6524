// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SERIES_H
#define CHARGING_SERIES_H

#include "charging-sink.h"

#include "ns3/nstime.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The sink that adds measurements up for each interval of time, and reads levels such as balances
 * at each interval's end. A packet's fate and delay count in the interval in which it was sent.
 */
class Series : public Sink
{
  public:
    /// So many intervals bound the size of a result.
    static constexpr size_t MAX_INTERVALS = 10000;

    /// Gives the present levels by name.
    using Reader = std::function<std::map<std::string, double>()>;

    /// Measure in steps of @p interval from @p start on, with the levels that @p read gives.
    Series(Time start, Time interval, Reader read);

    /// Read the levels from now on, for as long as anything else happens.
    void Start();

    /// @return The figures up to now. That uses them up, so ask a copy.
    Columns Take();

    void OnHop(const Hop& hop) override;
    void OnFate(const Fate& fate) override;
    void OnReception(const Reception& reception) override;
    void OnSample(uint32_t node, Quantity quantity, double amount, Time time) override;

    /// Add @p amount to the sum @p name of the interval that has this @p time.
    void Add(std::string_view name, Time time, double amount);

    std::optional<double> delayBudgetMs; ///< If set, the packets that take longer count as late

  private:
    /// Note the present levels as those of the interval @p index.
    void Read(size_t index);

    /// The interval @p index ends.
    void Tick(size_t index);

    Time m_start;     ///< Of the first interval
    Time m_interval;  ///< The length of each
    Reader m_read;    ///< Gives the levels
    Columns m_sums;   ///< They lack the intervals after their latest amount
    Columns m_levels; ///< Of the intervals that have ended
};

} // namespace ns3::charging

#endif // CHARGING_SERIES_H
