// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCAST_TRAFFIC_H
#define CHARGING_BROADCAST_TRAFFIC_H

#include "charging-traffic.h"

#include "ns3/charging-statistics.h"

namespace ns3::charging
{

/// @return So many @p senders, drawn from @p nodes with @p stream and the next. Each broadcasts
/// @p rate messages a second @p until that time, and starts at a random point of the period after
/// @p from. The destinations mean nothing.
std::vector<Connection> DrawSenders(uint32_t senders,
                                    const NodeContainer& nodes,
                                    double rate,
                                    Time from,
                                    Time until,
                                    int64_t stream);

/// @return For each of @p nodes, the seconds for which it has been present since traffic began at
/// @p start, and the share of them for which its CPU has worked. Ask when the traffic ends.
std::vector<std::pair<double, double>> MeasureCpuLoads(const NodeContainer& nodes, Time start);

/// Add to @p broadcast what follows from the @p traffic of @p nodes, whose CPUs had these @p loads.
void AddLoads(BroadcastStatistics& broadcast,
              const TrafficSettings& traffic,
              const NodeContainer& nodes,
              const std::vector<std::pair<double, double>>& loads);

} // namespace ns3::charging

#endif // CHARGING_BROADCAST_TRAFFIC_H
