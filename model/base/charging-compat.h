// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COMPAT_H
#define CHARGING_COMPAT_H

#include "ns3/ipv4-routing-protocol.h"

#include <functional>
#include <type_traits>

// Every difference between ns-3 releases is settled here. It is deduced from types: a user's
// program lacks the module's compiler flags, and __has_include may find another ns-3 on the system.

namespace ns3
{

class WifiMacQueue;

namespace energy
{
}

namespace charging
{

/// Finds the classes of the energy framework, which are in ns3::energy from ns-3.42.
namespace ns3energy
{
using namespace ns3;
using namespace ns3::energy;
} // namespace ns3energy

/// Its index in every release.
constexpr uint32_t LOOPBACK_INTERFACE = 0;

/// WifiMacQueueItem up to ns-3.36, then WifiMpdu. Include wifi-mac-queue.h to use it.
template <typename Queue = WifiMacQueue>
using WifiFrame = typename Queue::ItemType;

/// Declared only to deduce how RouteInput takes its callbacks.
template <typename Class, typename A, typename B, typename C, typename Fourth, typename... Rest>
std::is_reference<Fourth> FourthIsReference(bool (Class::*)(A, B, C, Fourth, Rest...));

/// A callback parameter of RouteInput: by value up to ns-3.38, then by reference.
template <typename T>
using RouteInputArg =
    std::conditional_t<decltype(FourthIsReference(&Ipv4RoutingProtocol::RouteInput))::value,
                       const T&,
                       T>;

/// @return A callback that calls @p function, from ns-3.37 on. See MakeListener().
template <typename... Args, typename Impl = CallbackImpl<void, Args...>>
auto
WrapFunction(std::function<void(Args...)> function, int /* preferred */)
    -> decltype(std::declval<Impl>().GetComponents(), Callback<void, Args...>())
{
    using Components = std::decay_t<decltype(std::declval<Impl>().GetComponents())>;
    return Callback<void, Args...>(Create<Impl>(std::move(function), Components()));
}

/// @return The same up to ns-3.36, which compares what it calls.
template <typename... Args>
Callback<void, Args...>
WrapFunction(std::function<void(Args...)> function, long /* otherwise */)
{
    struct Comparable : std::function<void(Args...)>
    {
        bool operator!=(const Comparable& other) const
        {
            return this != &other;
        }
    };

    return Callback<void, Args...>(Comparable{std::move(function)}, true, true);
}

} // namespace charging

} // namespace ns3

#endif // CHARGING_COMPAT_H
