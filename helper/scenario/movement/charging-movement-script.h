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

/**
 * @param scripts Those of all nodes in a file.
 * @param mayBeSumos Whether the file may be SUMO's export, which has no switches.
 * @return Where the nodes are, and when.
 */
Trace PlayScripts(std::vector<MovementScript> scripts, bool mayBeSumos);

} // namespace ns3::charging

#endif // CHARGING_MOVEMENT_SCRIPT_H
