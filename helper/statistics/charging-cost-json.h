// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_JSON_H
#define CHARGING_COST_JSON_H

#include "charging-json.h"

#include "ns3/charging-cost.h"

// This and Json must do without ns-3: utils/cost-reader.cc is built without it.

namespace ns3::charging
{

/// @return The @p costs, with the sizes and strengths of known schemes filled in.
Json CostsToJson(const std::vector<Cost>& costs);

/// @return The rows of the table @p device, or else of all built-in ones, by the table's name.
Json ReadCostsAsJson(const std::optional<std::string>& device);

} // namespace ns3::charging

#endif // CHARGING_COST_JSON_H
