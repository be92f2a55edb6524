// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BATTERIES_H
#define CHARGING_BATTERIES_H

#include "ns3/charging-helper.h"

namespace ns3::charging
{

/**
 * Give nodes batteries that their CPU and their radio drain, at ns-3's default currents and 3 V.
 * @param charging It is installed on the nodes.
 * @param nodes Nodes whose first device is a wifi or disk radio.
 * @param joules What each can use before it stops.
 * @param idlePowerMw What a radio draws while it only listens.
 */
void InstallBatteries(ChargingHelper& charging,
                      const NodeContainer& nodes,
                      double joules,
                      double idlePowerMw);

} // namespace ns3::charging

#endif // CHARGING_BATTERIES_H
