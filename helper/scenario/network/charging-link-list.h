// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LINK_LIST_H
#define CHARGING_LINK_LIST_H

#include "ns3/charging-json.h"
#include "ns3/node-container.h"

namespace ns3::charging
{

/// @return The links among @p nodes now, each as its two ends and its quality in either direction.
/// Where links fade, they are those that pass a tenth of the frames. Null if they are perfect.
Json ListLinks(const NodeContainer& nodes);

} // namespace ns3::charging

#endif // CHARGING_LINK_LIST_H
