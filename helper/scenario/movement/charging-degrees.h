// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DEGREES_H
#define CHARGING_DEGREES_H

#include "charging-itinerary.h"

#include "ns3/charging-clean-file.h"

namespace ns3::charging
{

/**
 * Taken for metres, longitudes and latitudes would put all nodes in range of each other.
 *
 * @param file A layout or trace. It passes if a line near its start is `# in metres`.
 * @param nodes What it holds.
 * @param isLayout Which of the two it is, for the advice.
 * @throws ConfigError if the places of most nodes, or of most moving ones, look like degrees.
 */
void RefuseDegrees(const CleanFile& file, const std::vector<Itinerary>& nodes, bool isLayout);

} // namespace ns3::charging

#endif // CHARGING_DEGREES_H
