// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_JOURNEY_H
#define CHARGING_JOURNEY_H

#include "ns3/charging-timeout.h"
#include "ns3/disk-timing.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * How far one copy of a broadcast has come. It travels in a tag, and serves measurement alone.
 */
struct Journey
{
    static constexpr const char* NAME = "ns3::charging::JourneyTag"; ///< Of its tag

    uint32_t message{0};      ///< Its number among all of the network
    uint32_t relays{0};       ///< The nodes that have passed it on
    uint32_t payloadBytes{0}; ///< Of the application
    Nanos created{0};         ///< When its sender made it
    Nanos ready{0};           ///< When the last node was done with it
    Nanos cpuWait{0};         ///< In the queues of CPUs
    Nanos cpu{0};             ///< On those CPUs
    Nanos network{0};         ///< From each such time until the next node had it
};

} // namespace ns3::charging

#endif // CHARGING_JOURNEY_H
