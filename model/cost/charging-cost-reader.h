// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_READER_H
#define CHARGING_COST_READER_H

#include "charging-cost.h"

// This and all that it calls must do without ns-3: utils/cost-reader.cc is built without it.

namespace ns3::charging
{

/// A cost table as it was read.
struct NamedCosts
{
    std::string name;       ///< The built-in name or the path
    std::vector<Cost> rows; ///< In the file's order
};

/// @return The table @p device, which is the name of a built-in one or the path of a file.
/// @throws ConfigError naming the file, line and column of what is wrong.
NamedCosts ReadCosts(const std::string& device);

/// @return The names of the built-in tables of signatures.
std::vector<std::string> ListBuiltInCosts();

} // namespace ns3::charging

#endif // CHARGING_COST_READER_H
