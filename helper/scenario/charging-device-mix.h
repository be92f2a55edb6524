// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DEVICE_MIX_H
#define CHARGING_DEVICE_MIX_H

#include "ns3/node-container.h"

namespace ns3::charging
{

/**
 * Give a CPU to each node for which its layout or a list names a device. The others are left.
 *
 * @param nodes All nodes.
 * @param accessPoints Those of them that no share has.
 * @param list "none", or entries WHO:DEVICE joined by "+", where WHO is a node or a share.
 * @param stream The first random stream. Each share takes one.
 * @return The list's entries, with each table under the name that results give it.
 * @throws ConfigError if an entry is wrong, or a node would get two devices.
 */
std::vector<std::string> InstallDeviceMix(const NodeContainer& nodes,
                                          const NodeContainer& accessPoints,
                                          const std::string& list,
                                          int64_t stream);

} // namespace ns3::charging

#endif // CHARGING_DEVICE_MIX_H
