// SPDX-License-Identifier: GPL-2.0-only

#include "charging-delay-sketch.h"

#include "ns3/charging-error.h"

#include <algorithm>
#include <numeric>

namespace ns3::charging
{

namespace
{

constexpr int64_t HIGHEST_DIGITS = 10000;
constexpr int64_t BINS_IN_A_DECADE = 9000;

size_t
FindBin(Time delay)
{
    int64_t digits = delay.GetNanoSeconds();
    int64_t skipped = 0;
    for (; digits > HIGHEST_DIGITS; skipped += BINS_IN_A_DECADE)
    {
        digits = (digits + 9) / 10;
    }
    return skipped + digits;
}

} // namespace

void
DelaySketch::Add(Time delay)
{
    if (delay > Time::Max() - sum)
    {
        throw ConfigError("the delays add up to more than ns-3's time can hold; shorten the run");
    }
    const size_t bin = FindBin(delay);
    bins.resize(std::max(bins.size(), bin + 1));
    ++bins[bin];
    ++count;
    sum += delay;
    longest = Max(longest, delay);
}

Time
DelaySketch::Find(uint64_t rank) const
{
    int64_t bin = 0;
    for (uint64_t shorter = 0; shorter + bins.at(bin) < rank; ++bin)
    {
        shorter += bins[bin];
    }
    int64_t unit = 1;
    for (; bin > HIGHEST_DIGITS; bin -= BINS_IN_A_DECADE)
    {
        unit *= 10;
    }
    return Min(longest, NanoSeconds(bin * unit));
}

uint64_t
DelaySketch::CountUpTo(Time bound) const
{
    const auto end = static_cast<ptrdiff_t>(std::min(bins.size(), FindBin(bound) + 1));
    return std::accumulate(bins.begin(), bins.begin() + end, uint64_t{0});
}

} // namespace ns3::charging
