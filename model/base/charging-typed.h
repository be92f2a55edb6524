// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TYPED_H
#define CHARGING_TYPED_H

#include "ns3/header.h"
#include "ns3/tag.h"

#include <type_traits>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives the header or tag @p Self, which derives from @p Base through it, the TypeId Self::NAME.
 */
template <typename Self, typename Base>
class Typed : public Base // NOLINT(bugprone-crtp-*): Self may derive through another class.
{
  public:
    /// @return The TypeId.
    static TypeId GetTypeId()
    {
        using Parent = std::conditional_t<std::is_base_of_v<Tag, Base>, Tag, Header>;
        static TypeId tid = TypeId(Self::NAME)
                                .template SetParent<Parent>()
                                .SetGroupName("Charging")
                                .template AddConstructor<Self>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }
};

} // namespace ns3::charging

#endif // CHARGING_TYPED_H
