// SPDX-License-Identifier: GPL-2.0-only

#include "charging-slow-stack.h"

#include "ns3/charging-error.h"
#include "ns3/disk-timing.h"
#include "ns3/nstime.h"
#include "ns3/simulator.h"

#include <iostream>

namespace ns3::charging
{

namespace
{

void
RestoreDefault(TypeId type, std::size_t index)
{
    type.SetAttributeInitialValue(index, type.GetAttribute(index).originalInitialValue);
}

/// Going by the kind of value covers whichever timers a release of ns-3 has.
void
StretchDefaults(const std::string& typeName, const NetworkSettings& settings)
{
    const DiskTiming timing = settings.GetTiming();
    TypeId type = TypeId::LookupByName(typeName);
    for (std::size_t i = 0; i < type.GetAttributeN(); ++i)
    {
        const auto info = type.GetAttribute(i);
        const auto stock = DynamicCast<const TimeValue>(info.originalInitialValue);
        if (stock && info.initialValue == info.originalInitialValue &&
            settings.usersAttributes.count(type.GetAttributeFullName(i)) == 0)
        {
            const Time stretched = NanoSeconds(timing.Stretch(stock->Get().GetNanoSeconds()));
            type.SetAttributeInitialValue(i, Create<TimeValue>(stretched));
            Simulator::ScheduleDestroy(&RestoreDefault, type, i);
        }
    }
}

double
GetOlsrSeconds(const std::string& attribute)
{
    TypeId::AttributeInformation info;
    TypeId::LookupByName("ns3::olsr::RoutingProtocol").LookupAttributeByName(attribute, &info);
    return DynamicCast<const TimeValue>(info.initialValue)->Get().GetSeconds();
}

void
CheckOlsr()
{
    // A message holds for three intervals, and says so in one byte that ns-3 lets overflow.
    constexpr double longestValidity = 3968;
    for (const std::string name : {"HelloInterval", "TcInterval", "MidInterval", "HnaInterval"})
    {
        if (3 * GetOlsrSeconds(name) > longestValidity)
        {
            throw ConfigError("OLSR's messages cannot express a " + name +
                              " above 1322 s, which is its default on links slower than 3.8 kb/s; "
                              "use a faster one, or --routing source or dsdv");
        }
    }
    // A message that is passed on comes back after two waits of up to a quarter of the interval.
    if (GetOlsrSeconds("HelloInterval") > 60)
    {
        std::cerr << "warning: ns-3's OLSR forgets a message after 30 s, so on this slow link it "
                     "floods each one many times; use --routing source or dsdv, or "
                     "--ns3::olsr::RoutingProtocol::HelloInterval=60s\n";
    }
}

void
CheckAodv(const NetworkSettings& settings)
{
    // From about here on, a request may wait in one radio's queue for longer than it is remembered.
    if (settings.GetTiming().dsssRate < 90000)
    {
        std::cerr << "warning: ns-3's AODV forgets a request after 5.6 s, so on this slow link it "
                     "floods unsigned requests many times once queues form, which signed ones are "
                     "spared; use --routing source or dsdv\n";
    }
}

} // namespace

void
SlowDownStack(const NetworkSettings& settings)
{
    if (settings.GetTiming().GetSlowdown() == 1)
    {
        return;
    }
    // ARP needs nothing, since its entries are permanent.
    for (const char* type :
         {"ns3::Ipv4L3Protocol", "ns3::TcpSocket", "ns3::TcpSocketBase", "ns3::RttEstimator"})
    {
        StretchDefaults(type, settings);
    }
    const std::string& routing = settings.routing;
    if (routing == "aodv" || routing == "olsr" || routing == "dsdv")
    {
        StretchDefaults("ns3::" + routing + "::RoutingProtocol", settings);
    }
    if (routing == "olsr")
    {
        CheckOlsr();
    }
    else if (routing == "aodv")
    {
        CheckAodv(settings);
    }
}

} // namespace ns3::charging
