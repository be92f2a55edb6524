// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LAYOUT_FILE_H
#define CHARGING_LAYOUT_FILE_H

#include "ns3/vector.h"

#include <string>
#include <vector>

namespace ns3::charging
{

/// The most nodes in a scenario.
constexpr uint32_t MAX_NODES = 10000;

/// The furthest that a file may put a node from the origin, in metres along each axis.
constexpr double MAX_COORDINATE = 1e8;

/**
 * @param file Its name, for messages.
 * @param text CSV with the columns x and y in metres, and optionally z and node.
 * @return The places, by node number or else in the order of the rows.
 * @throws ConfigError naming the file, line and column of what is wrong.
 */
std::vector<Vector> ParseLayout(const std::string& file, const std::string& text);

} // namespace ns3::charging

#endif // CHARGING_LAYOUT_FILE_H
