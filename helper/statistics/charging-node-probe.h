// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NODE_PROBE_H
#define CHARGING_NODE_PROBE_H

#include "charging-sink.h"

#include "ns3/node.h"

namespace ns3::charging
{

/// Report to @p stream what the CPU, the radio and the charging parts of @p node do.
void WatchNode(Ptr<Node> node, Ptr<const Stream> stream);

/// Report to @p stream all that the CPU of @p node has done besides charging.
/// @return That work by its labels.
WorkTotals ReportOutsideWork(const Node& node, const Stream& stream);

} // namespace ns3::charging

#endif // CHARGING_NODE_PROBE_H
