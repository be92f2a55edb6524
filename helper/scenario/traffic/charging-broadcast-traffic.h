// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCAST_TRAFFIC_H
#define CHARGING_BROADCAST_TRAFFIC_H

#include "charging-traffic.h"

#include "ns3/charging-broadcast-log.h"
#include "ns3/charging-neighbour-index.h"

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
 * The beacons or floods of a scenario. They are signed if the nodes have a MessageSigner.
 */
class BroadcastTraffic
{
  public:
    /**
     * @param settings What to send.
     * @param nodes The nodes, with a radio, an address and a ChargingHelper's parts.
     * @param radius How far a radio reaches, and so whom a beacon is for.
     * @param connections Who sends, and when.
     */
    BroadcastTraffic(TrafficSettings settings,
                     const NodeContainer& nodes,
                     double radius,
                     std::vector<Connection> connections);

    BroadcastTraffic(const BroadcastTraffic&) = delete;
    BroadcastTraffic& operator=(const BroadcastTraffic&) = delete;

    /// The traffic that began at @p start ends now. Later work does not count as load.
    void NotifyEnd(Time start);

    /// @return Whether no message waits or is on the air.
    bool IsFinished() const;

    /// Put the broadcasts into @p statistics, whose nodes are filled in.
    void Summarize(Statistics& statistics) const;

  private:
    /// Give the node at @p index its Broadcaster.
    void Equip(uint32_t index);

    /// Send the message @p count of the connection at @p index, and plan the next.
    void Tick(size_t index, uint64_t count);

    /// @return How many nodes a message of @p sender is for now.
    uint32_t CountAudience(Ptr<Node> sender);

    /// @return How many senders the slowest CPU could follow, if each message takes so many
    /// @p verifications.
    std::optional<double> FindMaxSenders(double verifications) const;

    TrafficSettings m_settings;            ///< What is sent
    NodeContainer m_nodes;                 ///< All nodes
    double m_radius;                       ///< Of their radios
    std::vector<Connection> m_connections; ///< Who sends
    NeighbourIndex m_places;               ///< The nodes by place, for beacons
    BroadcastLog m_log;                    ///< What became of the messages
    std::vector<double> m_loads;           ///< Of each CPU while the node was present
    double m_nodeSeconds{0};               ///< For which nodes were present
};

} // namespace ns3::charging

#endif // CHARGING_BROADCAST_TRAFFIC_H
