// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RESULT_H
#define CHARGING_RESULT_H

#include "charging-json.h"

#include "ns3/charging-cost-table.h"
#include "ns3/charging-statistics.h"
#include "ns3/object.h"

namespace ns3::charging
{

/// The version of the result format; see doc/formats.rst before changing it.
constexpr int RESULT_FORMAT = 1;

/// @return The members of a result that hold @p statistics; @p registry gives node ids.
Json StatisticsToJson(const Statistics& statistics, const Registry& registry);

/// @return The rows of @p table, with the sizes and strengths that the module knows filled in.
Json CostTableToJson(const CostTable& table);

/// @return The key in results of the attribute @p name, such as "sign_every" for "SignEvery".
std::string ToSnakeCase(const std::string& name);

/// @return @p value, which @p checker describes, with a time in seconds.
Json ValueToJson(const AttributeValue& value, Ptr<const AttributeChecker> checker);

/// @return The attributes of @p object, with "SignEvery" as "sign_every" and times in seconds.
Json AttributesToJson(const Object& object);

/// @throws ConfigError unless a file can be made at @p path, and is none that the program
/// has read. So no run is wasted.
void RequireWritable(const std::string& path);

/**
 * Write @p json so that @p path holds all of it or stays as it was.
 * @throws ConfigError if it cannot be written.
 */
void WriteJsonFile(const std::string& path, const Json& json);

} // namespace ns3::charging

#endif // CHARGING_RESULT_H
