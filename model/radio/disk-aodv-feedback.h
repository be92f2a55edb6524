// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_AODV_FEEDBACK_H
#define DISK_AODV_FEEDBACK_H

#include "ns3/mac48-address.h"
#include "ns3/node.h"

namespace ns3::charging
{

/// Tell the AODV of @p node, if it has one, that a frame for @p neighbour was given up, as wifi
/// does.
void TellAodvOfLoss(const Node& node, Mac48Address neighbour);

} // namespace ns3::charging

#endif // DISK_AODV_FEEDBACK_H
