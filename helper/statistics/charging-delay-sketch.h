// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DELAY_SKETCH_H
#define CHARGING_DELAY_SKETCH_H

#include "ns3/nstime.h"

#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Counts delays in bins, so that any number of them takes less than a megabyte. Each is rounded up
 * to four decimal digits, which adds less than 0.1% to a percentile and keeps round bounds exact.
 */
struct DelaySketch
{
    uint64_t count{0};          ///< Of the delays
    Time sum;                   ///< Exact
    Time longest;               ///< Exact
    std::vector<uint64_t> bins; ///< The counts, from the shortest delay on

    /// Count @p delay.
    /// @throws ConfigError if the sum outgrows ns-3's time.
    void Add(Time delay);

    /// @return The delay that so many, the @p rank, keep to.
    Time Find(uint64_t rank) const;

    /// @return How many keep to @p bound, which has at most four digits.
    uint64_t CountUpTo(Time bound) const;
};

} // namespace ns3::charging

#endif // CHARGING_DELAY_SKETCH_H
