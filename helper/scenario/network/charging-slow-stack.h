// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SLOW_STACK_H
#define CHARGING_SLOW_STACK_H

#include "ns3/charging-network-builder.h"

namespace ns3::charging
{

/**
 * Below 1 Mb/s, stretch the default times of ns-3's IP, TCP and routing as much as the radio is
 * slowed down. Defaults that the user has set stay. TCP's sockets are made while the simulation
 * runs, so the new defaults hold until Simulator::Destroy(). Warns of fixed timers that distort
 * the routing.
 *
 * @param settings The link rate, the routing and the user's attributes.
 * @throws ConfigError if the routing cannot work at that rate.
 */
void SlowDownStack(const NetworkSettings& settings);

} // namespace ns3::charging

#endif // CHARGING_SLOW_STACK_H
