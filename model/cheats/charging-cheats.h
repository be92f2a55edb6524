// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CHEATS_H
#define CHARGING_CHEATS_H

#include "ns3/charging-behaviour.h"

namespace ns3::charging
{

/// @return The TypeIds of the built-in behaviours by their short names, such as "free-ride".
const std::vector<std::pair<std::string, TypeId>>& GetBuiltInBehaviours();

/// @return The TypeId "ns3::charging::" + @p name of the behaviour @p T, whose parent is @p Parent.
template <typename T, typename Parent = Behaviour>
TypeId
MakeBehaviourType(const std::string& name)
{
    return TypeId(("ns3::charging::" + name).c_str())
        .SetParent<Parent>()
        .SetGroupName("Charging")
        .template AddConstructor<T>();
}

} // namespace ns3::charging

#endif // CHARGING_CHEATS_H
