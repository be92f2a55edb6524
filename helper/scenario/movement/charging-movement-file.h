// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MOVEMENT_FILE_H
#define CHARGING_MOVEMENT_FILE_H

#include "charging-itinerary.h"

#include "ns3/charging-clean-file.h"

namespace ns3::charging
{

/// What a movement file says.
struct Trace
{
    std::vector<Itinerary> itineraries; ///< By the file's node numbers, with times from #start on
    double start{0};                    ///< The file's time at which its first node comes
};

/// @return The movement in @p file, as setdest, BonnMotion and SUMO write it for ns-2.
/// Ns2MobilityHelper is not used: it skips what it cannot read, puts a node without a position at
/// the origin, needs the steps in order, and keeps a vehicle in the network before and after its
/// trip.
/// @throws ConfigError naming the file and line of what is wrong.
Trace ParseMovement(const CleanFile& file);

} // namespace ns3::charging

#endif // CHARGING_MOVEMENT_FILE_H
