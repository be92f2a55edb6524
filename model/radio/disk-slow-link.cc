// SPDX-License-Identifier: GPL-2.0-only

#include "disk-slow-link.h"

#include "disk-net-device.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace ns3::charging
{

double
GetSlowdown(const Node& node)
{
    double slowdown = 1;
    for (uint32_t i = 0; i < node.GetNDevices(); ++i)
    {
        if (const auto radio = DynamicCast<DiskNetDevice>(node.GetDevice(i)))
        {
            DataRateValue rate;
            radio->GetAttribute("DataRate", rate);
            slowdown = std::max(slowdown, DiskTiming(rate.Get().GetBitRate()).GetSlowdown());
        }
    }
    return slowdown;
}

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
    for (const std::string name : {"BroadcastJitter",
                                   "CacheTimeout",
                                   "CertificateTimeout",
                                   "ConfirmTimeout",
                                   "FloodJitter",
                                   "ForgetDebtsAfter",
                                   "LongestUploadTimeout",
                                   "MaxRequestPeriod",
                                   "ReassemblyTimeout",
                                   "ReceiptDeadline",
                                   "ReportDelay",
                                   "RequestPeriod",
                                   "SendBufferTimeout",
                                   "StatementPeriod",
                                   "UploadTimeout"})
    {
        TypeId::AttributeInformation info;
        if (!object.GetInstanceTypeId().LookupAttributeByName(name, &info) ||
            given.str().find('[' + name + '=') != std::string::npos ||
            given.str().find('|' + name + '=') != std::string::npos)
        {
            continue;
        }
        // Config::SetDefault replaces the pointer even with an equal value.
        const auto builtIn = DynamicCast<const TimeValue>(info.originalInitialValue);
        if (TimeValue value; builtIn && info.initialValue == info.originalInitialValue &&
                             object.GetAttributeFailSafe(name, value) &&
                             value.Get() == builtIn->Get())
        {
            object.SetAttribute(name, TimeValue(Stretch(value.Get(), slowdown)));
        }
    }
}

} // namespace ns3::charging
