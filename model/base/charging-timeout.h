// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TIMEOUT_H
#define CHARGING_TIMEOUT_H

#include "ns3/nstime.h"
#include "ns3/object-factory.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

/// A time or span in nanoseconds. Time's conversions would take a tenth of the radio's run time.
using Nanos = int64_t;

/// @return The simulator's clock.
inline Nanos
NowInNanos()
{
    return Simulator::Now().GetNanoSeconds();
}

/**
 * @ingroup charging
 * The default of an attribute that is a wait for other nodes, and so grows on a slow link. Give it
 * to AddAttribute in the place of a TimeValue.
 */
struct LinkTimeout : TimeValue
{
    using TimeValue::TimeValue;

    Ptr<AttributeValue> Copy() const override
    {
        return Create<LinkTimeout>(*this);
    }
};

/// @return @p time on a link with this @p slowdown.
Time Stretch(Time time, double slowdown);

/// Multiply by @p slowdown each LinkTimeout that @p object has at its default, unless its @p maker
/// has set that.
void StretchTimeouts(Object& object, double slowdown, const ObjectFactory& maker = {});

} // namespace ns3::charging

#endif // CHARGING_TIMEOUT_H
