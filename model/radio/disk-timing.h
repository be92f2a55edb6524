// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_TIMING_H
#define DISK_TIMING_H

#include "lora-modem.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace ns3::charging
{

/// The timing of 802.11b with the long preamble.
namespace dot11b
{

constexpr uint64_t BASE_RATE = 1000000; ///< The lowest rate, in bit/s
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

/// Where 802.11g's ERP-OFDM differs. Without an access point it keeps 802.11b's long slot.
namespace dot11g
{

constexpr uint64_t BASE_RATE = 6000000;  ///< The lowest rate, in bit/s
constexpr Nanos SYMBOL = 4000;           ///< A frame fills whole symbols
constexpr Nanos PREAMBLE = 20000;        ///< With the SIGNAL field, which is its last symbol
constexpr Nanos SIGNAL_EXTENSION = 6000; ///< Follows each frame
constexpr uint32_t EXTRA_BITS = 22;      ///< The SERVICE field and the tail
constexpr uint32_t MIN_WINDOW = 15;      ///< Slots of the first backoff

/// In bit/s.
inline constexpr std::array<uint64_t, 8>
    RATES{6000000, 9000000, 12000000, 18000000, 24000000, 36000000, 48000000, 54000000};

/// @return Whether @p bitRate is one of RATES.
inline bool
IsRate(uint64_t bitRate)
{
    return std::find(RATES.begin(), RATES.end(), bitRate) != RATES.end();
}

/// @return The air time of a frame of @p bytes at @p bitRate.
constexpr Nanos
AirTime(uint32_t bytes, uint64_t bitRate)
{
    const uint64_t perSymbol = bitRate * SYMBOL / 1000000000;
    const uint64_t symbols = (uint64_t{8} * bytes + EXTRA_BITS + perSymbol - 1) / perSymbol;
    return PREAMBLE + SYMBOL * static_cast<Nanos>(symbols) + SIGNAL_EXTENSION;
}

/// @return The highest mandatory rate up to @p bitRate, at which a frame is acknowledged.
constexpr uint64_t
AckRate(uint64_t bitRate)
{
    return bitRate >= 24000000 ? 24000000 : bitRate >= 12000000 ? 12000000 : BASE_RATE;
}

} // namespace dot11g

/// 802.11p in a channel of 10 MHz, whose signals are 802.11g's at half the speed.
namespace dot11p
{

constexpr Nanos SLOT = 13000; ///< A backoff slot
constexpr Nanos SIFS = 32000; ///< The gap before an acknowledgement

/// @return Whether @p bitRate is one of its rates, from 3 to 27 Mb/s.
inline bool
IsRate(uint64_t bitRate)
{
    return dot11g::IsRate(2 * bitRate);
}

/// @return The air time of a frame of @p bytes at @p bitRate.
constexpr Nanos
AirTime(uint32_t bytes, uint64_t bitRate)
{
    return 2 * (dot11g::AirTime(bytes, 2 * bitRate) - dot11g::SIGNAL_EXTENSION);
}

} // namespace dot11p

/**
 * @ingroup charging
 * The timing that follows from a disk radio's data rate. It is 802.11g's at that standard's rates,
 * and 802.11b's at any other. Below 1 Mb/s it is that of 1 Mb/s, slowed down as a whole.
 * 802.11p and LoRa have their own.
 */
struct DiskTiming
{
    /// That of 802.11b.
    DiskTiming() = default;

    /// @param dataRate In bit/s. Zero gives 802.11b's, and is refused when a frame is to be sent.
    explicit DiskTiming(uint64_t dataRate)
        : dsssRate(dataRate == 0 ? dot11b::BASE_RATE : std::min(dataRate, dot11b::BASE_RATE)),
          hasOfdm(dot11g::IsRate(dataRate)),
          minWindow(hasOfdm ? dot11g::MIN_WINDOW : dot11b::MIN_WINDOW),
          slot(Stretch(dot11b::SLOT)),
          sifs(Stretch(dot11b::SIFS)),
          difs(Stretch(dot11b::DIFS)),
          detectionDelay(Stretch(dot11b::DETECTION_DELAY))
    {
    }

    /// @return That of 802.11p.
    static DiskTiming ForVehicles()
    {
        DiskTiming timing(dot11g::BASE_RATE);
        timing.ofdmDivisor = 2;
        timing.slot = dot11p::SLOT;
        timing.sifs = dot11p::SIFS;
        timing.difs = dot11p::SIFS + 2 * dot11p::SLOT;
        return timing;
    }

    /// @return That of a LoRa @p modem. Its slowdown compares full frames with 1 Mb/s.
    static DiskTiming ForLora(const LoraModem& modem)
    {
        constexpr uint32_t bytes = LoraModem::MAX_FRAME_BYTES;
        DiskTiming timing(dot11b::BASE_RATE * dot11b::AirTime(bytes, dot11b::BASE_RATE) /
                          modem.GetAirTime(bytes));
        timing.lora = modem;
        timing.minWindow = LoraModem::MIN_WINDOW;
        timing.slot = timing.detectionDelay = modem.GetSlot();
        timing.sifs = LoraModem::TURNAROUND;
        timing.difs = 0;
        return timing;
    }

    /// @return Whether radios with the @p other timing can share a channel with these.
    bool Suits(const DiskTiming& other) const
    {
        return dsssRate == other.dsssRate && slot == other.slot && lora == other.lora;
    }

    /// @return What a frame has besides its payload.
    uint32_t GetFramingBytes() const
    {
        return lora ? LoraModem::HEADER_BYTES : dot11b::FRAMING_BYTES;
    }

    /// @return The size of an acknowledgement.
    uint32_t GetAckBytes() const
    {
        return lora ? LoraModem::HEADER_BYTES : dot11b::ACK_BYTES;
    }

    /// @return How many times slower than 1 Mb/s the radio is, or 1 if it is not slower.
    double GetSlowdown() const
    {
        return static_cast<double>(dot11b::BASE_RATE) / static_cast<double>(dsssRate);
    }

    /// @return A @p span of up to an hour times the slowdown, to the nearest nanosecond.
    Nanos Stretch(Nanos span) const
    {
        return static_cast<Nanos>((span * dot11b::BASE_RATE + dsssRate / 2) / dsssRate);
    }

    /// @return The rate of broadcasts, unless the user chooses one.
    uint64_t GetLowestRate() const
    {
        return hasOfdm ? dot11g::BASE_RATE / ofdmDivisor : dsssRate;
    }

    /// @return Whether a frame at @p bitRate has OFDM, whose radios also send 802.11b's.
    bool IsOfdm(uint64_t bitRate) const
    {
        return hasOfdm && dot11g::IsRate(ofdmDivisor * bitRate);
    }

    /// @return The air time of a frame of @p bytes at @p bitRate.
    Nanos GetAirTime(uint32_t bytes, uint64_t bitRate) const
    {
        if (lora)
        {
            return lora->GetAirTime(bytes);
        }
        if (ofdmDivisor == 2)
        {
            return dot11p::AirTime(bytes, bitRate);
        }
        if (dsssRate < dot11b::BASE_RATE)
        { // Whole microseconds would not be the same share of a bit at every rate.
            return Stretch(dot11b::PREAMBLE) +
                   static_cast<Nanos>((uint64_t{8000000000} * bytes + bitRate - 1) / bitRate);
        }
        return IsOfdm(bitRate) ? dot11g::AirTime(bytes, bitRate) : dot11b::AirTime(bytes, bitRate);
    }

    /// @return The rate at which a frame at @p bitRate is acknowledged.
    uint64_t GetAckRate(uint64_t bitRate) const
    {
        return IsOfdm(bitRate) ? dot11g::AckRate(ofdmDivisor * bitRate) / ofdmDivisor : bitRate;
    }

    uint64_t dsssRate{dot11b::BASE_RATE};          ///< What 802.11b's 1 Mb/s is slowed down to
    bool hasOfdm{false};                           ///< Whether it is 802.11g or p
    uint8_t ofdmDivisor{1};                        ///< Two in 802.11p's narrow channel
    uint32_t minWindow{dot11b::MIN_WINDOW};        ///< Slots of the first backoff
    Nanos slot{dot11b::SLOT};                      ///< A backoff slot
    Nanos sifs{dot11b::SIFS};                      ///< The gap before an acknowledgement
    Nanos difs{dot11b::DIFS};                      ///< The quiet before any other frame
    Nanos detectionDelay{dot11b::DETECTION_DELAY}; ///< How long a signal goes unnoticed
    std::optional<LoraModem> lora;                 ///< If it is LoRa
};

} // namespace ns3::charging

#endif // DISK_TIMING_H
