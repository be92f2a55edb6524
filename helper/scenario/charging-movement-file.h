// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MOVEMENT_FILE_H
#define CHARGING_MOVEMENT_FILE_H

#include "ns3/node.h"
#include "ns3/vector.h"

#include <string>
#include <vector>

namespace ns3::charging
{

/// One node's part of an ns-2 movement file.
struct Itinerary
{
    /// What it does at one time.
    struct Step
    {
        double seconds;            ///< When
        double Vector::* jumpAxis; ///< The coordinate that is set at once, or null for a walk
        Vector target;             ///< Where to
        double speed;              ///< Of a walk, in m/s
    };

    Vector start;            ///< Where it is at first
    std::vector<Step> steps; ///< In order of time
};

/**
 * Read movement as setdest, BonnMotion and SUMO write it. Ns2MobilityHelper is not used: it skips
 * what it cannot read, puts a node without a position at the origin, needs the steps in order, and
 * takes a later `set X_` for the start.
 *
 * @param file Its name, for messages.
 * @param text The file's text.
 * @return The itineraries, by node number.
 * @throws ConfigError naming the file and line of what is wrong.
 */
std::vector<Itinerary> ParseMovement(const std::string& file, const std::string& text);

/// Give @p node a mobility model that follows @p itinerary.
void InstallItinerary(Ptr<Node> node, Itinerary itinerary);

} // namespace ns3::charging

#endif // CHARGING_MOVEMENT_FILE_H
