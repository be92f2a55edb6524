// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ITINERARY_H
#define CHARGING_ITINERARY_H

#include "ns3/vector.h"

#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/// The most nodes in a scenario.
constexpr uint32_t MAX_NODES = 10000;

/// The furthest that a file may put a node from the origin, in metres along each axis.
constexpr double MAX_COORDINATE = 1e8;

/// A time, in seconds, that never comes.
constexpr double NEVER = std::numeric_limits<double>::infinity();

/// Where one node of a user's file is, and when it is there at all. Times are in seconds.
struct Itinerary
{
    /// A place at a time.
    struct Waypoint
    {
        double seconds; ///< When
        Vector place;   ///< Where
    };

    /// A time in which the node is present.
    struct Stay
    {
        double from;  ///< When it comes
        double until; ///< When it goes
    };

    /// @return The first waypoint after @p seconds, or null.
    const Waypoint* FindNext(double seconds) const;

    /// @return Its place at @p seconds.
    Vector GetPlace(double seconds) const;

    /// @return The stay at @p seconds, or else the next one, or else one that never begins.
    Stay FindStay(double seconds) const;

    /// @return How long it is present between @p from and @p until.
    double CountPresentSeconds(double from, double until) const;

    std::string label;                   ///< What the file calls the node
    std::vector<Waypoint> waypoints;     ///< In order, joined by straight lines; at least one
    std::vector<Stay> stays{{0, NEVER}}; ///< In order
    std::optional<double> price;         ///< What it asks for a relayed byte, if the file says
    std::string device;                  ///< The name or path of its cost table, if it has one
};

} // namespace ns3::charging

#endif // CHARGING_ITINERARY_H
