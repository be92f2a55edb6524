// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ACCESS_POINT_H
#define CHARGING_ACCESS_POINT_H

#include "charging-operator.h"

#include "ns3/charging-station.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The operator's end of the uplinks, on the node that is the access point.
 */
class AccessPoint
{
  public:
    /// @param station The node.
    explicit AccessPoint(const Station* station);

    /// Pass the batch @p message of @p reporter to @p networkOperator, unless it is a repeat, and
    /// acknowledge it.
    /// @return Null unless it is refused.
    DropReason ReceiveUpload(const Member& reporter,
                             const ServiceMessage& message,
                             Operator& networkOperator);

  private:
    const Station* m_station;                 ///< The node
    std::map<uint32_t, uint32_t> m_lastBatch; ///< By the reporter's node id
};

} // namespace ns3::charging

#endif // CHARGING_ACCESS_POINT_H
