// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MOVEMENT_SCRIPT_H
#define CHARGING_MOVEMENT_SCRIPT_H

#include "charging-movement-file.h"

namespace ns3::charging
{

/// The commands that an ns-2 movement file has for one node.
struct MovementScript
{
    /// A walk towards a place, or a jump. Coordinates that it leaves as they are, are NaN.
    struct Step
    {
        double seconds; ///< When
        Vector target;  ///< Where to
        double speed;   ///< In m/s; infinite for a jump
    };

    std::string label;                             ///< What the file calls the node
    Vector start;                                  ///< Where it is at first
    std::vector<Step> steps;                       ///< In the file's order
    std::vector<std::pair<double, bool>> switches; ///< When it is turned on or off
};

/// @return Where and when the nodes of one file are, by their @p scripts. It @p mayBeSumos if it
/// has no switches, like SUMO's export.
Trace PlayScripts(std::vector<MovementScript> scripts, bool mayBeSumos);

} // namespace ns3::charging

#endif // CHARGING_MOVEMENT_SCRIPT_H
