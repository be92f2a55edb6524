// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ATTRIBUTE_OPTIONS_H
#define CHARGING_ATTRIBUTE_OPTIONS_H

#include "charging-options.h"

namespace ns3::charging
{

/// Give the attributes that are swept most a short name among @p options.
void AddAttributeOptions(Options& options);

/// Refuse those of the attributes with these @p names that the scenarios set on each object. A
/// user's default would be recorded, but have no effect.
void RefuseOverriddenAttributes(const std::set<std::string>& names);

} // namespace ns3::charging

#endif // CHARGING_ATTRIBUTE_OPTIONS_H
