// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_PARSER_H
#define CHARGING_COST_PARSER_H

#include "charging-cost.h"

namespace ns3::charging
{

/// Ends the refusal of a file that may be in a format which only the analysis package reads.
constexpr const char* CONVERSION_HINT =
    ". To use rates, other units or a library's benchmark in a C++ script, convert the file with: "
    "adhoc-charging devices FILE --out CLEAN.csv";

/**
 * The one reader of cost tables; the analysis package gets its figures from here too.
 *
 * @param file What messages call the text.
 * @param text CSV text.
 * @return At least one row.
 * @throws ConfigError naming the file, line and column of what is wrong.
 */
std::vector<Cost> ParseCosts(const std::string& file, const std::string& text);

} // namespace ns3::charging

#endif // CHARGING_COST_PARSER_H
