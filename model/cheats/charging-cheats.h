// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CHEATS_H
#define CHARGING_CHEATS_H

#include "ns3/charging-behaviour.h"

#include <map>
#include <string>

namespace ns3::charging
{

/// @return The TypeIds of the built-in behaviours by their short names, such as "free-ride".
inline std::map<std::string, TypeId>&
GetBuiltInBehaviours()
{
    static std::map<std::string, TypeId> behaviours;
    return behaviours;
}

/// Make the behaviour @p T, whose parent is @p Parent, known by its @p shortName.
/// @return Its TypeId, which has this @p name in ns3::charging.
template <typename T, typename Parent = Behaviour>
TypeId
RegisterCheat(const std::string& shortName, const std::string& name)
{
    return GetBuiltInBehaviours()[shortName] = TypeId(("ns3::charging::" + name).c_str())
                                                   .SetParent<Parent>()
                                                   .SetGroupName("Charging")
                                                   .template AddConstructor<T>();
}

/// A cheat, derived from @p Parent, that means something @p Only under some protocols.
template <typename Parent, typename... Only>
struct Under : Parent
{
    bool AppliesTo(const Protocol* protocol) const override
    {
        return (dynamic_cast<const Only*>(protocol) || ...);
    }
};

} // namespace ns3::charging

#endif // CHARGING_CHEATS_H
