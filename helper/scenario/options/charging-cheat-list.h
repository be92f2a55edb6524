// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CHEAT_LIST_H
#define CHARGING_CHEAT_LIST_H

#include "ns3/charging-helper.h"

namespace ns3::charging
{

/**
 * Install the cheats that a command line names.
 * @param charging It is installed on the nodes.
 * @param nodes All nodes.
 * @param accessPoints The operator's nodes, which are never drawn; may be null.
 * @param list Entries WHO:BEHAVIOUR[:Attribute=value]..., joined by "+", or "none". WHO is a node's
 *             number, or a share such as 20%, which is drawn from the nodes that are still honest.
 * @param stream The random stream of the first entry; each has its own.
 */
void InstallCheats(ChargingHelper& charging,
                   const NodeContainer& nodes,
                   const NodeContainer* accessPoints,
                   const std::string& list,
                   int64_t stream);

} // namespace ns3::charging

#endif // CHARGING_CHEAT_LIST_H
