// SPDX-License-Identifier: GPL-2.0-only

#include "charging-itinerary.h"

#include <algorithm>

namespace ns3::charging
{

const Itinerary::Waypoint*
Itinerary::FindNext(double seconds) const
{
    const auto next = std::partition_point(
        waypoints.begin(),
        waypoints.end(),
        [seconds](const Waypoint& waypoint) { return waypoint.seconds <= seconds; });
    return next == waypoints.end() ? nullptr : &*next;
}

Vector
Itinerary::GetPlace(double seconds) const
{
    const Waypoint* next = FindNext(seconds);
    if (!next || next == waypoints.data())
    {
        return next ? next->place : waypoints.back().place;
    }
    const Waypoint& last = *(next - 1);
    const double share = (seconds - last.seconds) / (next->seconds - last.seconds);
    const Vector way = next->place - last.place;
    return last.place + Vector(share * way.x, share * way.y, share * way.z);
}

Itinerary::Stay
Itinerary::FindStay(double seconds) const
{
    const auto stay =
        std::partition_point(stays.begin(), stays.end(), [seconds](const Stay& other) {
            return other.until <= seconds;
        });
    return stay == stays.end() ? Stay{NEVER, NEVER} : *stay;
}

double
Itinerary::CountPresentSeconds(double from, double until) const
{
    double seconds = 0;
    for (const Stay& stay : stays)
    {
        seconds += std::max(0.0, std::min(until, stay.until) - std::max(from, stay.from));
    }
    return seconds;
}

} // namespace ns3::charging
