// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_WIFI_RADIO_H
#define CHARGING_WIFI_RADIO_H

#include "charging-network-builder.h"

#include "ns3/net-device-container.h"

namespace ns3::charging
{

/**
 * Install ns-3's ad hoc 802.11b or 802.11g so that it reaches a radius, for which it has no setting
 * of its own. Power falls off as in ns-2's default radio, and a carrier is sensed up to 2.2 times
 * the radius.
 *
 * @param nodes Nodes that have a mobility model.
 * @param settings The radius, the rates and where to capture frames.
 * @return The devices.
 */
NetDeviceContainer InstallWifi(const NodeContainer& nodes, const NetworkSettings& settings);

} // namespace ns3::charging

#endif // CHARGING_WIFI_RADIO_H
