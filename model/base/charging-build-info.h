// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BUILD_INFO_H
#define CHARGING_BUILD_INFO_H

#include <map>
#include <string>

namespace ns3::charging
{

/// @return This module's version.
std::string GetModuleVersion();

/// @return A digest of the module's sources, which tells builds of one version apart.
std::string GetSourceDigest();

/// @return The version of the ns-3 that the module was built against.
std::string GetNs3Version();

/// @return The text of each CSV file in the folders "tables", by name without the extension.
const std::map<std::string, std::string>& GetBuiltInTables();

/// @return The text of model/cost/schemes.csv.
std::string GetSchemesTable();

} // namespace ns3::charging

#endif // CHARGING_BUILD_INFO_H
