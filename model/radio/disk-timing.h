// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_TIMING_H
#define DISK_TIMING_H

#include "ns3/nstime.h"

#include <cstdint>

namespace ns3::charging
{

/// The timing of 802.11b with the long preamble.
namespace dot11b
{

constexpr uint32_t MIN_WINDOW = 31;    ///< Slots of the first backoff
constexpr uint32_t MAX_WINDOW = 1023;  ///< Slots of the longest backoff
constexpr uint32_t FRAMING_BYTES = 36; ///< MAC header, LLC header and checksum
constexpr uint32_t ACK_BYTES = 14;     ///< An acknowledgement

/// @return A backoff slot.
inline Time
Slot()
{
    return MicroSeconds(20);
}

/// @return The gap before an acknowledgement.
inline Time
Sifs()
{
    return MicroSeconds(10);
}

/// @return The quiet that must precede any other frame.
inline Time
Difs()
{
    return MicroSeconds(50);
}

/// @return The preamble and PLCP header, which are sent at 1 Mb/s.
inline Time
Preamble()
{
    return MicroSeconds(192);
}

/// @return How long a signal goes unnoticed, as in ns-3's wifi.
inline Time
DetectionDelay()
{
    return MicroSeconds(4);
}

/// @return The air time of a frame of @p bytes at @p bitRate, in whole microseconds.
inline Time
AirTime(uint32_t bytes, uint64_t bitRate)
{
    return Preamble() + MicroSeconds((uint64_t{8000000} * bytes + bitRate - 1) / bitRate);
}

} // namespace dot11b

} // namespace ns3::charging

#endif // DISK_TIMING_H
