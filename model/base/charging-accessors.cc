// SPDX-License-Identifier: GPL-2.0-only

#include "charging-accessors.h"

#include "charging-error.h"

#include "ns3/object.h"

namespace ns3::charging
{

namespace
{

class NetworkWideAccessor : public AttributeAccessor
{
  public:
    explicit NetworkWideAccessor(Ptr<const AttributeAccessor> inner)
        : m_inner(inner)
    {
    }

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        // ns-3 initializes the parts of a node when the simulation starts.
        if (const auto* part = dynamic_cast<const Object*>(object); part && part->IsInitialized())
        {
            throw ConfigError(FindName(part->GetInstanceTypeId()) +
                              " holds for the whole run; set it before the simulation starts");
        }
        return m_inner->Set(object, value);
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

  private:
    std::string FindName(TypeId type) const
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            if (PeekPointer(type.GetAttribute(i).accessor) == this)
            {
                return type.GetAttributeFullName(i);
            }
        }
        return FindName(type.GetParent());
    }

    Ptr<const AttributeAccessor> m_inner;
};

} // namespace

Ptr<const AttributeAccessor>
MakeNetworkWideAccessor(Ptr<const AttributeAccessor> accessor)
{
    return Create<NetworkWideAccessor>(accessor);
}

bool
IsNetworkWide(const AttributeAccessor& accessor)
{
    return dynamic_cast<const NetworkWideAccessor*>(&accessor) != nullptr;
}

} // namespace ns3::charging
