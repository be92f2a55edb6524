// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRACE_CHECKS_H
#define CHARGING_TRACE_CHECKS_H

#include "ns3/charging-options.h"
#include "ns3/node-container.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/// Warn of what a user may not expect of the layout or trace that @p options name for @p nodes, if
/// there is one. Traffic runs @p from one time @p until another.
/// @throws ConfigError if one of the @p accessPoints is not present throughout.
void CheckTrace(const NodeContainer& nodes,
                const Options& options,
                const NodeContainer& accessPoints,
                Time from,
                Time until);

/// @return What the user's file calls @p node, or else its number.
std::string GetLabel(const Node& node);

/// Warn unless the numbers by which an option has named some of @p nodes are their labels too.
void WarnOfOtherLabels(const NodeContainer& nodes);

} // namespace ns3::charging

#endif // CHARGING_TRACE_CHECKS_H
