// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LISTENER_H
#define CHARGING_LISTENER_H

#include "charging-compat.h"

#include "ns3/abort.h"
#include "ns3/object.h"

#include <functional>

namespace ns3::charging
{

/// @return A callback to @p function that is never compared or disconnected. It leaves out what
/// ns-3's MakeCallback keeps for that, which takes most of the compiler's time for each use.
template <typename Function>
auto
MakeListener(Function function)
{
    return WrapFunction(std::function(std::move(function)), 0);
}

/// @return The same for the @p method of @p object, which is a pointer or a Ptr.
template <typename Class, typename... Args, typename Pointer>
auto
MakeListener(void (Class::*method)(Args...), Pointer object)
{
    return MakeListener([method, object](Args... args) { ((*object).*method)(args...); });
}

/// @return The same for the constant @p method of @p object.
template <typename Class, typename... Args, typename Pointer>
auto
MakeListener(void (Class::*method)(Args...) const, Pointer object)
{
    return MakeListener([method, object](Args... args) { ((*object).*method)(args...); });
}

/// Let the trace @p source of @p object, which must have it, call what MakeListener() makes of the
/// @p listener.
template <typename... Listener>
void
Listen(Ptr<Object> object, const std::string& source, Listener... listener)
{
    const bool isConnected =
        object->TraceConnectWithoutContext(source, MakeListener(std::move(listener)...));
    NS_ABORT_MSG_UNLESS(isConnected,
                        object->GetInstanceTypeId() << " has no trace source " << source);
}

} // namespace ns3::charging

#endif // CHARGING_LISTENER_H
