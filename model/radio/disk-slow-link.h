// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_SLOW_LINK_H
#define DISK_SLOW_LINK_H

#include "ns3/node.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/// @return How many times as long a frame takes at @p bitRate as at 1 Mb/s; 1 if it is no slower.
double GetSlowdown(double bitRate);

/// @return The same for the slowest disk radio of @p node; 1 if it has none.
double GetSlowdown(const Node& node);

/// @return @p time on a link with this @p slowdown.
Time Stretch(Time time, double slowdown);

/// Multiply by @p slowdown each of the module's timeouts that @p object has at its default.
void StretchTimeouts(Object& object, double slowdown);

} // namespace ns3::charging

#endif // DISK_SLOW_LINK_H
