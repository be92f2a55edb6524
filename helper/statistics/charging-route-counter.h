// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTE_COUNTER_H
#define CHARGING_ROUTE_COUNTER_H

#include "charging-json.h"

#include "ns3/ipv4-header.h"
#include "ns3/node-container.h"
#include "ns3/packet.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Counts the delivered packets of each route, for a picture of the network. It notes every hop in a
 * tag, which takes time, so it is not part of the usual statistics.
 */
class RouteCounter
{
  public:
    /// Listen to @p nodes, which have charging installed. It must outlive the simulation.
    void Watch(const NodeContainer& nodes);

    /// @return For each route its "nodes", from sender to destination, and its "packets".
    Json ToJson() const;

  private:
    /// The @p packet has come to @p node as its destination.
    void OnDelivered(uint32_t node, Ptr<const Packet> packet);

    std::map<std::vector<uint32_t>, uint64_t> m_packets; ///< By route
};

} // namespace ns3::charging

#endif // CHARGING_ROUTE_COUNTER_H
