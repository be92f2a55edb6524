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

/**
 * @ingroup charging
 * The beacons or floods of a scenario.
 */
class BroadcastTraffic
{
  public:
    /**
     * @param settings What to send.
     * @param nodes The nodes, each with a Broadcaster and a CPU.
     * @param connections Who sends, and when.
     */
    BroadcastTraffic(TrafficSettings settings,
                     const NodeContainer& nodes,

                     std::vector<Connection> connections);

    BroadcastTraffic(const BroadcastTraffic&) = delete;
    BroadcastTraffic& operator=(const BroadcastTraffic&) = delete;

    /// The traffic that began at @p start ends now. Later work does not count as load.
    void NotifyEnd(Time start);

    /// Add to @p broadcast what follows from the rate and the time of the traffic.
    void Summarize(BroadcastStatistics& broadcast) const;

  private:
    /// Send the message @p count of the connection at @p index, and plan the next.
    void Tick(size_t index, uint64_t count);

    /// @return How many senders the slowest CPU could follow, if each message takes so many
    /// @p verifications.
    std::optional<double> FindMaxSenders(double verifications) const;

    TrafficSettings m_settings;            ///< What is sent
    NodeContainer m_nodes;                 ///< All nodes
    std::vector<Connection> m_connections; ///< Who sends
    std::vector<double> m_loads;           ///< Of each CPU while the node was present
    double m_nodeSeconds{0};               ///< For which nodes were present
};

} // namespace ns3::charging

#endif // CHARGING_BROADCAST_TRAFFIC_H
