// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRACE_CHECKS_H
#define CHARGING_TRACE_CHECKS_H

#include "ns3/charging-options.h"
#include "ns3/node-container.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/**
 * Warn of what a user may not expect of a layout or trace. Nodes without one pass.
 * @param nodes The scenario's.
 * @param options Its options.
 * @param accessPoint The operator's node, if there is one.
 * @param from When traffic starts.
 * @param until When it ends.
 * @throws ConfigError if the access point is not present throughout.
 */
void CheckTrace(const NodeContainer& nodes,
                const Options& options,
                std::optional<uint32_t> accessPoint,
                Time from,
                Time until);

} // namespace ns3::charging

#endif // CHARGING_TRACE_CHECKS_H
