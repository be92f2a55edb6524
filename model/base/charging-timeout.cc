// SPDX-License-Identifier: GPL-2.0-only

#include "charging-timeout.h"

#include "charging-accessors.h"

#include <cmath>
#include <sstream>

namespace ns3::charging
{

Time
Stretch(Time time, double slowdown)
{
    return TimeStep(std::llround(static_cast<double>(time.GetTimeStep()) * slowdown));
}

void
StretchTimeouts(Object& object, double slowdown, const ObjectFactory& maker)
{
    if (slowdown == 1)
    {
        return;
    }
    std::ostringstream given; // A factory shows its attributes only in print: Type[Name=value|...].
    if (maker.IsTypeIdSet())
    {
        given << maker;
    }
    for (const auto& [type, info] : ListAttributes(object.GetInstanceTypeId()))
    {
        const auto builtIn = DynamicCast<const LinkTimeout>(info.originalInitialValue);
        // Config::SetDefault replaces the pointer even with an equal value.
        if (TimeValue value; builtIn && info.initialValue == info.originalInitialValue &&
                             given.str().find('[' + info.name + '=') == std::string::npos &&
                             given.str().find('|' + info.name + '=') == std::string::npos &&
                             info.accessor->Get(&object, value) && value.Get() == builtIn->Get())
        {
            object.SetAttribute(info.name, TimeValue(Stretch(value.Get(), slowdown)));
        }
    }
}

} // namespace ns3::charging
