// SPDX-License-Identifier: GPL-2.0-only

#include "charging-degrees.h"

#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace ns3::charging
{

namespace
{

constexpr size_t HEAD_BYTES = 4096;
constexpr double CRAWL = 0.01;      ///< In degrees a second, more than an airliner's speed
constexpr double SHORT_STEP = 0.1;  ///< In degrees, about 10 km
constexpr double NEIGHBOURHOOD = 1; ///< As metres, too close for two radios of one network

/// A node's movement by its medians, which a few stray places do not change.
struct Habit
{
    Vector place;
    double step{0}; ///< The length of a leg; 0 if it never moves
    double speed{NEVER};
};

double
TakeMedian(std::vector<double> values)
{
    const auto middle = values.begin() + static_cast<ptrdiff_t>((values.size() - 1) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// @return Nothing if the node is only ever at 0,0, which is what a GPS logs without a fix.
std::optional<Habit>
FindHabit(const Itinerary& node)
{
    constexpr size_t enough = 100;
    std::vector<double> xs;
    std::vector<double> ys;
    std::vector<double> steps;
    std::vector<double> speeds;
    double lastSeconds = 0;
    for (const auto& [seconds, place] : node.waypoints)
    {
        if ((place.x == 0 && place.y == 0) || steps.size() == enough)
        {
            continue;
        }
        const double step = xs.empty() ? 0 : std::hypot(place.x - xs.back(), place.y - ys.back());
        if (step > 0)
        {
            steps.push_back(step);
            speeds.push_back(seconds > lastSeconds ? step / (seconds - lastSeconds) : NEVER);
        }
        xs.push_back(place.x);
        ys.push_back(place.y);
        lastSeconds = seconds;
    }
    if (xs.empty())
    {
        return std::nullopt;
    }
    const Vector place(TakeMedian(xs), TakeMedian(ys), 0);
    return steps.empty() ? Habit{place} : Habit{place, TakeMedian(steps), TakeMedian(speeds)};
}

bool
IsOnTheGlobe(const Habit& node)
{
    const auto [least, most] = std::minmax({std::abs(node.place.x), std::abs(node.place.y)});
    return least <= 90 && most <= 360;
}

bool
LooksLikeDegrees(const Habit& node, const std::vector<Habit>& all)
{
    const auto isNeighbour = [&node](const Habit& other) {
        const double dx = other.place.x - node.place.x;
        const double dy = other.place.y - node.place.y;
        return (dx != 0 || dy != 0) && dx * dx + dy * dy < NEIGHBOURHOOD * NEIGHBOURHOOD;
    };
    return IsOnTheGlobe(node) &&
           (node.speed < CRAWL ||
            (node.step < SHORT_STEP && std::any_of(all.begin(), all.end(), isNeighbour)));
}

} // namespace

void
RefuseDegrees(const CleanFile& file, const std::vector<Itinerary>& nodes, bool isLayout)
{
    if (("\n" + file.text.substr(0, HEAD_BYTES)).find("\n# in metres") != std::string::npos)
    {
        return;
    }
    std::vector<Habit> habits;
    for (const Itinerary& node : nodes)
    {
        if (const auto habit = FindHabit(node))
        {
            habits.push_back(*habit);
        }
    }
    int lead = 0; // Of those that look like degrees over the others.
    int leadAmongMovers = 0;
    for (const Habit& habit : habits)
    {
        const int vote = LooksLikeDegrees(habit, habits) ? 1 : -1;
        lead += vote;
        leadAmongMovers += habit.step > 0 ? vote : 0;
    }
    if (lead > 0 ||
        (leadAmongMovers > 0 && std::all_of(habits.begin(), habits.end(), IsOnTheGlobe)))
    {
        throw ConfigError(
            file.name + ": x and y look like degrees, as most nodes would " +
            (isLayout ? "be within 1 m of another. If they are, head the columns as latitude and "
                        "longitude. If not, give their unit, as in 'x (m)' and 'y (m)'"
                      : "move slower than 1 cm/s or be within 1 m of another. If they are, give "
                        "the places as "
                        "CSV under the heading time,node,longitude,latitude, or as SUMO's own FCD "
                        "with its opening comment. If they are metres, add a first line "
                        "'# in metres'"));
    }
}

} // namespace ns3::charging
