// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCAST_TRAFFIC_H
#define CHARGING_BROADCAST_TRAFFIC_H

#include "charging-traffic.h"

#include "ns3/charging-statistics.h"

namespace ns3::charging
{

/**
 * Draw the nodes that broadcast for the whole run. Each starts at a random point of its first
 * period.
 *
 * @param senders How many.
 * @param nodes The nodes to draw from.
 * @param rate Messages per second.
 * @param from When traffic starts.
 * @param until No message is sent from here on.
 * @param stream The first of two random streams.
 * @return A connection for each, whose destination means nothing.
 */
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
