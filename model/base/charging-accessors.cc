// SPDX-License-Identifier: GPL-2.0-only

#include "charging-accessors.h"

#include "charging-error.h"

#include "ns3/double.h"

namespace ns3::charging
{

namespace
{

/// Behaves like the accessor that it wraps, apart from Set.
class WrappedAccessor : public AttributeAccessor
{
  public:
    explicit WrappedAccessor(Ptr<const AttributeAccessor> inner)
        : m_inner(inner)
    {
    }

    bool Get(const ObjectBase* object, AttributeValue& value) const override
    {
        return m_inner->Get(object, value);
    }

    bool HasGetter() const override
    {
        return m_inner->HasGetter();
    }

    bool HasSetter() const override
    {
        return m_inner->HasSetter();
    }

  protected:
    Ptr<const AttributeAccessor> m_inner;
};

class WatchedAccessor : public WrappedAccessor
{
  public:
    using WrappedAccessor::WrappedAccessor;

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        const auto* part = dynamic_cast<const Object*>(object);
        if (!part || !part->IsInitialized() || !part->GetObject<AttributeWatcher>())
        {
            return m_inner->Set(object, value);
        }
        const auto before = value.Copy();
        m_inner->Get(object, *before);
        const bool isSet = m_inner->Set(object, value);
        try
        {
            part->GetObject<AttributeWatcher>()->onChange();
        }
        catch (const ConfigError&)
        {
            m_inner->Set(object, *before);
            throw;
        }
        return isSet;
    }
};

class NetworkWideAccessor : public WrappedAccessor
{
  public:
    using WrappedAccessor::WrappedAccessor;

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        // ns-3 initializes the parts of a node when the simulation starts.
        const auto* part = dynamic_cast<const Object*>(object);
        if (part && part->IsInitialized())
        {
            const auto current = value.Copy();
            m_inner->Get(object, *current);
            for (const auto& [type, attribute] : ListAttributes(part->GetInstanceTypeId()))
            {
                if (PeekPointer(attribute.accessor) == this &&
                    !AreEqual(value, *current, attribute.checker))
                {
                    throw ConfigError(
                        type.GetName() + "::" + attribute.name +
                        " holds for the whole run; set it before the simulation starts");
                }
            }
        }
        return m_inner->Set(object, value);
    }

  private:
    static bool AreEqual(const AttributeValue& a,
                         const AttributeValue& b,
                         Ptr<const AttributeChecker> checker)
    {
        const auto* real = dynamic_cast<const DoubleValue*>(&a); // As text it has only six digits.
        return real ? real->Get() == dynamic_cast<const DoubleValue&>(b).Get()
                    : a.SerializeToString(checker) == b.SerializeToString(checker);
    }
};

} // namespace

Ptr<const AttributeAccessor>
MakeNetworkWideAccessor(Ptr<const AttributeAccessor> accessor)
{
    return Create<NetworkWideAccessor>(accessor);
}

Ptr<const AttributeAccessor>
MakeWatchedAccessor(Ptr<const AttributeAccessor> accessor)
{
    return Create<WatchedAccessor>(accessor);
}

TypeId
AttributeWatcher::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::AttributeWatcher").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

bool
IsNetworkWide(const AttributeAccessor& accessor)
{
    return dynamic_cast<const NetworkWideAccessor*>(&accessor) != nullptr;
}

std::vector<std::pair<TypeId, TypeId::AttributeInformation>>
ListAttributes(TypeId type)
{
    std::vector<std::pair<TypeId, TypeId::AttributeInformation>> attributes;
    for (; type != Object::GetTypeId(); type = type.GetParent())
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            attributes.emplace_back(type, type.GetAttribute(i));
        }
    }
    return attributes;
}

} // namespace ns3::charging
