// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_WIFI_RADIO_H
#define CHARGING_WIFI_RADIO_H

#include "ns3/charging-network-builder.h"
#include "ns3/net-device-container.h"

namespace ns3::charging
{

/// @return ns-3's ad hoc 802.11b or 802.11g on @p nodes, which have mobility. Wifi has no radius of
/// its own, so it is made to reach that of @p settings: power falls off as in ns-2's default radio,
/// and a carrier is sensed up to 2.2 times the radius.
NetDeviceContainer InstallWifi(const NodeContainer& nodes, const NetworkSettings& settings);

} // namespace ns3::charging

#endif // CHARGING_WIFI_RADIO_H
