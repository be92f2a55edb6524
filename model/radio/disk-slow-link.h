// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_SLOW_LINK_H
#define DISK_SLOW_LINK_H

#include "ns3/node.h"
#include "ns3/nstime.h"
#include "ns3/object-factory.h"

namespace ns3::charging
{

/// @return How many times as long a frame takes on the slowest disk radio of @p node as at 1 Mb/s;
/// 1 if none is slower.
double GetSlowdown(const Node& node);

/// @return @p time on a link with this @p slowdown.
Time Stretch(Time time, double slowdown);

/// Multiply by @p slowdown each of the module's timeouts that @p object has at its default, unless
/// its @p maker has set that.
void StretchTimeouts(Object& object, double slowdown, const ObjectFactory& maker = {});

} // namespace ns3::charging

#endif // DISK_SLOW_LINK_H
