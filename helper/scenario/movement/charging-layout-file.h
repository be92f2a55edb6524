// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LAYOUT_FILE_H
#define CHARGING_LAYOUT_FILE_H

#include "charging-itinerary.h"

#include "ns3/charging-clean-file.h"

namespace ns3::charging
{

/// @return The nodes in the rows of @p file, which is clean CSV with the columns x and y, and
/// optionally z, name, device and price. A device's path starts in @p folder.
/// @throws ConfigError naming the file and line of what is wrong.
std::vector<Itinerary> ParseLayout(const CleanFile& file, const std::string& folder);

} // namespace ns3::charging

#endif // CHARGING_LAYOUT_FILE_H
