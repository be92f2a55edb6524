// SPDX-License-Identifier: GPL-2.0-only

#include "charging-statistics.h"

#include <algorithm>
#include <numeric>

namespace ns3::charging
{

namespace
{

std::optional<double>
Ratio(double sum, double count)
{
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace

double
ToMilliseconds(Time time)
{
    return static_cast<double>(time.GetNanoSeconds()) / 1e6;
}

std::optional<double>
BroadcastStatistics::GetReach() const
{
    return Ratio(receptions, audience);
}

uint64_t
TrafficStatistics::CountDelays(Time bound) const
{
    return manyDelays.CountUpTo(bound) +
           (std::upper_bound(delays.begin(), delays.end(), bound) - delays.begin());
}

uint64_t
TrafficStatistics::GetDropped() const
{
    uint64_t count = 0;
    for (const auto& entry : dropped)
    {
        count += entry.second;
    }
    return count;
}

std::optional<double>
TrafficStatistics::GetMeanRelays() const
{
    uint64_t sum = 0;
    for (const auto& [relays, packets] : deliveredByRelays)
    {
        sum += relays * packets;
    }
    return Ratio(sum, delivered);
}

std::optional<double>
TrafficStatistics::GetMeanDelayMs() const
{
    return Ratio(ToMilliseconds(std::accumulate(delays.begin(), delays.end(), manyDelays.sum)),
                 CountDelays());
}

std::optional<double>
TrafficStatistics::GetDelayPercentileMs(uint32_t percent) const
{
    const uint64_t count = CountDelays();
    if (count == 0)
    {
        return std::nullopt;
    }
    const auto rank = std::clamp<uint64_t>((count * percent + 99) / 100, 1, count);
    return ToMilliseconds(delays.empty() ? manyDelays.Find(rank) : delays[rank - 1]);
}

std::optional<double>
TrafficStatistics::GetJitterMs() const
{
    return Ratio(ToMilliseconds(jitterSum), jitterCount);
}

std::optional<double>
TrafficStatistics::GetThroughputKbps() const
{
    return delivered > 0 ? Ratio(8.0 * deliveredBytes, ToMilliseconds(lastDelivered - firstSent))
                         : std::nullopt;
}

std::optional<double>
UploadStatistics::GetMeanDelayMs() const
{
    return Ratio(ToMilliseconds(delaySum), acknowledged);
}

std::optional<double>
Statistics::GetOverheadBytes() const
{
    return Ratio(overhead.bytes, overhead.packets);
}

std::optional<double>
Statistics::GetCpuJoules() const
{
    double sum = 0;
    for (const auto& entry : nodes)
    {
        if (!entry.second.cpuJoules)
        {
            return std::nullopt;
        }
        sum += *entry.second.cpuJoules;
    }
    return sum;
}

std::optional<double>
Statistics::GetBatteryJoules() const
{
    std::optional<double> sum;
    for (const auto& entry : nodes)
    {
        if (entry.second.batteryJoules)
        {
            sum = sum.value_or(0) + *entry.second.batteryJoules;
        }
    }
    return sum;
}

uint64_t
Statistics::CountEmptyNodes() const
{
    return std::count_if(nodes.begin(), nodes.end(), [](const auto& entry) {
        return entry.second.emptyAt.has_value();
    });
}

bool
NodeStatistics::IsSaturated() const
{
    return longestBusy >= Seconds(5);
}

std::optional<double>
TrustStatistics::GetMeanWaitMs() const
{
    return trusted > 0 ? std::optional(ToMilliseconds(waitSum) / trusted) : std::nullopt;
}

} // namespace ns3::charging
