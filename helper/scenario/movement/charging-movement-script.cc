// SPDX-License-Identifier: GPL-2.0-only

#include "charging-movement-script.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ns3::charging
{

namespace
{

/// Some traces put a node somewhere by letting it walk absurdly fast.
constexpr double JUMP_SPEED = 1e6;

/// Two intervals between steps that differ by less are the same.
constexpr double ROUNDING_SECONDS = 1e-4;

std::vector<Itinerary::Waypoint>
Walk(const MovementScript& script)
{
    Itinerary way;
    auto& waypoints = way.waypoints;
    waypoints.push_back({0, script.start});
    for (const auto& [seconds, target, speed] : script.steps)
    {
        const Vector here = way.GetPlace(seconds);
        if (waypoints.back().seconds > seconds)
        {
            waypoints.pop_back(); // The last walk is cut short.
        }
        if (waypoints.back().seconds < seconds)
        {
            waypoints.push_back({seconds, here});
        }
        const auto choose = [](double wanted, double kept) {
            return std::isnan(wanted) ? kept : wanted;
        };
        const Vector there(choose(target.x, here.x),
                           choose(target.y, here.y),
                           choose(target.z, here.z));
        if (const double metres = CalculateDistance(here, there); metres > 0 && speed > 0)
        {
            waypoints.push_back({seconds + (speed < JUMP_SPEED ? metres / speed : 0), there});
        }
    }
    waypoints.shrink_to_fit();
    return std::move(waypoints);
}

std::vector<Itinerary::Stay>
Switch(std::vector<std::pair<double, bool>> switches)
{
    std::stable_sort(switches.begin(), switches.end(), [](const auto& a, const auto& b) {
        return a.first < b.first;
    });
    std::vector<Itinerary::Stay> stays;
    if (!switches.front().second)
    {
        stays.push_back({0, NEVER});
    }
    for (const auto& [seconds, isOn] : switches)
    {
        const bool wasOn = !stays.empty() && stays.back().until == NEVER;
        if (isOn && !wasOn)
        {
            stays.push_back({seconds, NEVER});
        }
        else if (!isOn && wasOn && stays.back().from == seconds)
        {
            stays.pop_back();
        }
        else if (!isOn && wasOn)
        {
            stays.back().until = seconds;
        }
    }
    return stays;
}

/// SUMO marks a vehicle's entry by a first walk to the place where it is already.
bool
HasEntryMark(const MovementScript& script)
{
    return !script.steps.empty() && script.steps[0].target.x == script.start.x &&
           script.steps[0].target.y == script.start.y &&
           (std::isnan(script.steps[0].target.z) || script.steps[0].target.z == script.start.z);
}

/// @return The interval between the nodes' steps, if it is the same but for a few gaps.
std::optional<double>
FindPeriod(const std::vector<MovementScript>& scripts)
{
    double period = NEVER;
    size_t intervals = 0;
    size_t regular = 0;
    for (const auto& script : scripts)
    {
        for (size_t i = 1; i < script.steps.size(); ++i, ++intervals)
        {
            const double interval = script.steps[i].seconds - script.steps[i - 1].seconds;
            if (interval < period - ROUNDING_SECONDS)
            {
                period = interval;
                regular = 0;
            }
            regular += interval <= period + ROUNDING_SECONDS ? 1 : 0;
        }
    }
    const bool isPeriodic = regular > 2 && regular >= intervals - intervals / 10 && period > 0;
    return isPeriodic ? std::optional(period) : std::nullopt;
}

void
StartWithTheFirstNode(Trace& trace)
{
    double start = NEVER;
    for (const Itinerary& itinerary : trace.itineraries)
    {
        start = std::min(start, itinerary.FindStay(0).from);
    }
    trace.start = start == NEVER ? 0 : start;
    for (Itinerary& itinerary : trace.itineraries)
    {
        for (auto& waypoint : itinerary.waypoints)
        {
            waypoint.seconds -= trace.start;
        }
        for (auto& stay : itinerary.stays)
        {
            stay = {stay.from - trace.start, stay.until - trace.start};
        }
    }
}

} // namespace

Trace
PlayScripts(std::vector<MovementScript> scripts, bool mayBeSumos)
{
    double lastStep = 0;
    size_t moving = 0;
    size_t marked = 0;
    for (auto& script : scripts)
    {
        std::stable_sort(script.steps.begin(),
                         script.steps.end(),
                         [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
        lastStep =
            script.steps.empty() ? lastStep : std::max(lastStep, script.steps.back().seconds);
        moving += script.steps.empty() ? 0 : 1;
        marked += HasEntryMark(script) ? 1 : 0;
    }
    const auto period = FindPeriod(scripts);
    // A single walk to a node's own place is more likely a pause that someone wrote by hand.
    const bool isSumos = mayBeSumos && 2 * marked > moving && (marked > 1 || period);

    Trace trace;
    for (auto& unplayed : scripts)
    {
        const MovementScript script = std::move(unplayed); // Its memory is free after this round.
        Itinerary& itinerary = trace.itineraries.emplace_back();
        itinerary.label = script.label;
        itinerary.waypoints = Walk(script);
        if (!script.switches.empty())
        {
            itinerary.stays = Switch(script.switches);
        }
        else if (isSumos && HasEntryMark(script))
        {
            // SUMO writes a step for each period in which a vehicle is there.
            const double last = script.steps.back().seconds;
            const bool leaves = period && last < lastStep;
            itinerary.stays = {{script.steps[0].seconds, leaves ? last + *period : NEVER}};
        }
    }
    StartWithTheFirstNode(trace);
    return trace;
}

} // namespace ns3::charging
