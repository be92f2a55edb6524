// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ACCESSORS_H
#define CHARGING_ACCESSORS_H

#include "ns3/attribute-accessor-helper.h"
#include "ns3/object.h"

#include <functional>

namespace ns3::charging
{

/**
 * Keep an attribute in a structure of settings. The object's parts can then share that structure,
 * and so see a change at once, where a copy would keep the old value.
 *
 * @tparam Value The attribute's kind of value, such as TimeValue.
 * @param settings The object's member.
 * @param field The attribute's place in it.
 * @return The accessor.
 */
template <typename Value, typename Class, typename Settings, typename Field>
Ptr<const AttributeAccessor>
MakeFieldAccessor(Settings Class::* settings, Field Settings::* field)
{
    struct Accessor : AccessorHelper<Class, Value>
    {
        bool DoSet(Class* object, const Value* value) const override
        {
            return value->GetAccessor(object->*settings.*field);
        }

        bool DoGet(const Class* object, Value* value) const override
        {
            value->Set(object->*settings.*field);
            return true;
        }

        bool HasGetter() const override
        {
            return true;
        }

        bool HasSetter() const override
        {
            return true;
        }

        Settings Class::* settings{nullptr};
        Field Settings::* field{nullptr};
    };

    const auto accessor = Create<Accessor>();
    accessor->settings = settings;
    accessor->field = field;
    return accessor;
}

/// @return The @p accessor, marked as that of an attribute of which a network has one value, such
/// as a price. Nodes that differ in it, and a change once the simulation has started, are refused
/// with a ConfigError.
Ptr<const AttributeAccessor> MakeNetworkWideAccessor(Ptr<const AttributeAccessor> accessor);

/// @return The @p accessor, made to report each change to the AttributeWatcher that is aggregated
/// to the same node.
Ptr<const AttributeAccessor> MakeWatchedAccessor(Ptr<const AttributeAccessor> accessor);

/**
 * @ingroup charging
 * Hears when a watched attribute of its node is set, of which ns-3 itself tells no one.
 */
class AttributeWatcher : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Called once the new value is in place. If it throws a ConfigError, the old value returns.
    std::function<void()> onChange;
};

/// @return The attributes of @p type and of its bases below Object, each with the one that declares
/// it.
std::vector<std::pair<TypeId, TypeId::AttributeInformation>> ListAttributes(TypeId type);

/// @return Whether @p accessor comes from MakeNetworkWideAccessor().
bool IsNetworkWide(const AttributeAccessor& accessor);

} // namespace ns3::charging

#endif // CHARGING_ACCESSORS_H
