// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_LINK_MONITOR_H
#define SOURCE_ROUTE_LINK_MONITOR_H

#include "ns3/net-device.h"
#include "ns3/packet.h"

namespace ns3::charging
{

/**
 * Have a device report each packet that a neighbour did not acknowledge.
 *
 * @param device ns-3's wifi, or any device with a trace source LinkFailure. Others report nothing.
 * @param failed Gets the packet, from its IP header on.
 */
void WatchLinkFailures(Ptr<NetDevice> device, const Callback<void, Ptr<Packet>>& failed);

} // namespace ns3::charging

#endif // SOURCE_ROUTE_LINK_MONITOR_H
