// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LAYOUT_FILE_H
#define CHARGING_LAYOUT_FILE_H

#include "charging-itinerary.h"

namespace ns3::charging
{

/**
 * @param file Its name, for messages.
 * @param text CSV with the columns x and y, and optionally z, node and device. A device's path
 *             starts at the folder of @p file.
 * @return The nodes, by their numbers or else in the order of the rows.
 * @throws ConfigError naming the file, line and column of what is wrong.
 */
std::vector<Itinerary> ParseLayout(const std::string& file, const std::string& text);

} // namespace ns3::charging

#endif // CHARGING_LAYOUT_FILE_H
