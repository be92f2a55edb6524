// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LOSS_SOURCES_H
#define CHARGING_LOSS_SOURCES_H

#include "ns3/charging-radio-traces.h"
#include "ns3/node.h"

namespace ns3::charging
{

/// Connect @p lost to each place in @p node where ns-3 reports the loss of a packet.
void WatchLosses(Ptr<Node> node, const LossCallback& lost);

/// @return Whether a radio reported the loss for @p reason, and so may only have missed an answer.
bool IsReportedByMac(const char* reason);

} // namespace ns3::charging

#endif // CHARGING_LOSS_SOURCES_H
