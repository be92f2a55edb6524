// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STREAMS_H
#define CHARGING_STREAMS_H

#include <cstdint>

namespace ns3::charging
{

/**
 * The first random stream of each part of a scenario. No part's draws can shift another's, so one
 * run number gives the same movement and traffic under every protocol, scheme, radio and routing.
 */
namespace streams
{
constexpr int64_t MOBILITY = 0;         ///< Start positions, waypoints, speeds
constexpr int64_t TRAFFIC = 1000000;    ///< Connections
constexpr int64_t FLOODS = 1100000;     ///< Their random waits
constexpr int64_t RADIO = 2000000;      ///< Backoffs and bit errors
constexpr int64_t LINKS = 2900000;      ///< Shadowing, fading and the losses of a topology
constexpr int64_t STACK = 3000000;      ///< ARP
constexpr int64_t ROUTING = 4000000;    ///< Jitter of routing messages
constexpr int64_t CHARGING = 5000000;   ///< Spread of CPU times and of floods
constexpr int64_t DEPLOYMENT = 6000000; ///< Cheats, join times, flows to the access point
constexpr int64_t HOTSPOT = 7000000;    ///< Which of those are downloads
} // namespace streams

} // namespace ns3::charging

#endif // CHARGING_STREAMS_H
