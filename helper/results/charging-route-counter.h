// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTE_COUNTER_H
#define CHARGING_ROUTE_COUNTER_H

#include "charging-json.h"

#include "ns3/charging-sink.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Counts the delivered packets of each route, for a picture of the network. It notes every hop,
 * which takes time, so it is not part of the usual statistics.
 */
class RouteCounter : public Sink
{
  public:
    /// @return For each route its "nodes", from sender to destination, and its "packets".
    Json ToJson() const;

    void OnStep(const Step& step) override;

  private:
    std::map<uint64_t, std::vector<uint32_t>> m_visits;  ///< Of undelivered packets, by number
    std::map<std::vector<uint32_t>, uint64_t> m_packets; ///< By route
};

} // namespace ns3::charging

#endif // CHARGING_ROUTE_COUNTER_H
