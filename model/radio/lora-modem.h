// SPDX-License-Identifier: GPL-2.0-only

#ifndef LORA_MODEM_H
#define LORA_MODEM_H

#include "ns3/charging-timeout.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The settings of a LoRa radio, and the times that follow. Frames have an explicit header and a
 * checksum.
 */
struct LoraModem
{
    static constexpr uint32_t MAX_FRAME_BYTES = 255; ///< With the link's header
    static constexpr uint32_t HEADER_BYTES = 16;     ///< As in Meshtastic; also an acknowledgement
    static constexpr uint32_t MTU = MAX_FRAME_BYTES - HEADER_BYTES; ///< What is left
    static constexpr Nanos TURNAROUND =
        7600000;                                ///< From listening to sending, as Meshtastic allows
    static constexpr uint32_t MIN_WINDOW = 7;   ///< Slots of the first backoff
    static constexpr uint32_t MAX_WINDOW = 255; ///< Slots of the longest
    static constexpr uint32_t LOCK_SYMBOLS = 5; ///< Of the preamble, which a receiver needs
    static constexpr double CAPTURE_DB = 6;     ///< By which a frame must outshine another
    static constexpr double TX_AMPERES = 0.028; ///< While it sends
    static constexpr double RX_AMPERES = 0.0112; ///< While it listens or receives

    uint32_t spreadingFactor{11}; ///< From 7 to 12
    uint32_t bandwidth{250000};   ///< In Hz
    uint32_t codingRate{5};       ///< Bits sent for four of data, from 5 to 8
    uint32_t preamble{16};        ///< In symbols

    /// @return The time of one symbol.
    Nanos GetSymbol() const
    {
        return (Nanos{1000000000} << spreadingFactor) / bandwidth;
    }

    /// @return The time to notice a signal, which is 2.5 symbols, and to start sending.
    Nanos GetSlot() const
    {
        return 5 * GetSymbol() / 2 + TURNAROUND;
    }

    /// @return Semtech's time on air for a frame of @p bytes.
    Nanos GetAirTime(uint32_t bytes) const
    {
        const int64_t factor = spreadingFactor;
        const bool isLowRate = GetSymbol() >= 16380000;
        const int64_t bitsInABlock = 4 * (factor - (isLowRate ? 2 : 0));
        const int64_t bits = std::max<int64_t>(0, int64_t{8} * bytes - 4 * factor + 44);
        const int64_t blocks = (bits + bitsInABlock - 1) / bitsInABlock;
        return (preamble + 12 + blocks * codingRate) * GetSymbol() + GetSymbol() / 4;
    }

    /// @return The weakest signal that it receives.
    double GetSensitivityDbm() const
    {
        constexpr std::array<double, 6> at125Khz{-124, -127, -130, -133, -135, -137};
        return at125Khz.at(spreadingFactor - 7) + 10 * std::log10(bandwidth / 125e3);
    }

    /// @return Whether it understands a modem with the @p other settings, and shares its times.
    bool operator==(const LoraModem& other) const
    {
        return std::tie(spreadingFactor, bandwidth, codingRate, preamble) ==
               std::tie(other.spreadingFactor, other.bandwidth, other.codingRate, other.preamble);
    }
};

} // namespace ns3::charging

#endif // LORA_MODEM_H
