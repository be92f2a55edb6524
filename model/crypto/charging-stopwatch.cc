// SPDX-License-Identifier: GPL-2.0-only

#include "charging-stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <vector>

namespace ns3::charging
{

namespace
{

constexpr int BATCH = 8;
constexpr size_t LEAST_BATCHES = 9;

/// From the median absolute deviation of a normal law to its standard deviation.
constexpr double DEVIATIONS_PER_MAD = 1.4826;

double
Median(std::vector<double> values)
{
    const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

std::vector<double>
TimeBatches(const std::function<void()>& operation, double seconds, size_t leastBatches)
{
    using Clock = std::chrono::steady_clock;
    std::vector<double> meansMs;
    for (double spentMs = 0; spentMs < 1e3 * seconds || meansMs.size() < leastBatches;)
    {
        const auto start = Clock::now();
        for (int i = 0; i < BATCH; ++i)
        {
            operation();
        }
        const double ms = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
        meansMs.push_back(ms / BATCH);
        spentMs += ms;
    }
    return meansMs;
}

} // namespace

HostTiming
TimeOnHost(const std::function<void()>& operation, double seconds)
{
    TimeBatches(operation, seconds / 5, 1);
    std::vector<double> meansMs = TimeBatches(operation, seconds, LEAST_BATCHES);
    const double median = Median(meansMs);
    for (double& ms : meansMs)
    {
        ms = std::abs(ms - median);
    }
    return {median, DEVIATIONS_PER_MAD * Median(meansMs) * std::sqrt(BATCH)};
}

} // namespace ns3::charging
