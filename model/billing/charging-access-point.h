// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ACCESS_POINT_H
#define CHARGING_ACCESS_POINT_H

#include "charging-operator.h"

#include "ns3/charging-station.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The operator's end of the uplinks, on a node that is an access point.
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
    const Station* m_station; ///< The node
};

} // namespace ns3::charging

#endif // CHARGING_ACCESS_POINT_H
