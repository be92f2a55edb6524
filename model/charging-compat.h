// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COMPAT_H
#define CHARGING_COMPAT_H

#include "ns3/ipv4-routing-protocol.h"

#include <type_traits>

// Every difference between ns-3 releases is settled here. It is detected, not configured, because a
// user's program includes this header without the module's compiler flags.

namespace ns3
{

#if __has_include("ns3/wifi-mpdu.h")
#define NS3_CHARGING_WIFI_FRAME_HEADER "ns3/wifi-mpdu.h"
class WifiMpdu;

namespace charging
{
using WifiFrame = WifiMpdu; ///< What the wifi MAC queues, from ns-3.37
}
#else
#define NS3_CHARGING_WIFI_FRAME_HEADER "ns3/wifi-mac-queue-item.h"
class WifiMacQueueItem;

namespace charging
{
using WifiFrame = WifiMacQueueItem; ///< What the wifi MAC queues, up to ns-3.36
}
#endif

namespace charging
{

/// Declared only to deduce how RouteInput takes its callbacks.
template <typename Class, typename A, typename B, typename C, typename Fourth, typename... Rest>
std::is_reference<Fourth> FourthIsReference(bool (Class::*)(A, B, C, Fourth, Rest...));

/// A callback parameter of RouteInput: by value up to ns-3.38, then by reference.
template <typename T>
using RouteInputArg =
    std::conditional_t<decltype(FourthIsReference(&Ipv4RoutingProtocol::RouteInput))::value,
                       const T&,
                       T>;

} // namespace charging

} // namespace ns3

#endif // CHARGING_COMPAT_H
