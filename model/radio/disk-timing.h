// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_TIMING_H
#define DISK_TIMING_H

#include "ns3/simulator.h"

#include <cstdint>

namespace ns3::charging
{

/// A time or span in nanoseconds. Time's conversions would take a tenth of the radio's run time.
using Nanos = int64_t;

/// @return The simulator's clock.
inline Nanos
NowInNanos()
{
    return Simulator::Now().GetNanoSeconds();
}

/// The timing of 802.11b with the long preamble.
namespace dot11b
{

constexpr Nanos SLOT = 20000;           ///< A backoff slot
constexpr Nanos SIFS = 10000;           ///< The gap before an acknowledgement
constexpr Nanos DIFS = 50000;           ///< The quiet that must precede any other frame
constexpr Nanos PREAMBLE = 192000;      ///< With the PLCP header; always sent at 1 Mb/s
constexpr Nanos PLCP_HEADER = 48000;    ///< The end of the preamble that carries bits
constexpr Nanos DETECTION_DELAY = 4000; ///< How long a signal goes unnoticed, as in ns-3's wifi
constexpr uint32_t MIN_WINDOW = 31;     ///< Slots of the first backoff
constexpr uint32_t MAX_WINDOW = 1023;   ///< Slots of the longest backoff
constexpr uint32_t FRAMING_BYTES = 36;  ///< MAC header, LLC header and checksum
constexpr uint32_t ACK_BYTES = 14;      ///< An acknowledgement

/// @return The air time of a frame of @p bytes at @p bitRate, in whole microseconds.
constexpr Nanos
AirTime(uint32_t bytes, uint64_t bitRate)
{
    return PREAMBLE +
           1000 * static_cast<Nanos>((uint64_t{8000000} * bytes + bitRate - 1) / bitRate);
}

} // namespace dot11b

} // namespace ns3::charging

#endif // DISK_TIMING_H
