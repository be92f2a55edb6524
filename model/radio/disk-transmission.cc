// SPDX-License-Identifier: GPL-2.0-only

#include "disk-transmission.h"

#include "ns3/dsss-error-rate-model.h"
#include "ns3/erp-ofdm-phy.h"
#include "ns3/table-based-error-rate-model.h"
#include "ns3/wifi-tx-vector.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

namespace
{

/// The default of ns-3's ThresholdPreambleDetectionModel.
constexpr double LOCK_THRESHOLD_DB = 4;

/// Above this ratio 802.11b has no errors, and the integrals for 5.5 and 11 Mb/s are slow.
constexpr double FLAWLESS_RATIO = 100;

/// The same at 1 Mb/s, where the chance of a bit error is then too small for a double to subtract.
constexpr double FLAWLESS_BASE_RATIO = 1.7;

/// The same for 802.11g, whose highest rates need more than 20 dB.
constexpr double FLAWLESS_OFDM_RATIO = 1000;

double
GetInterferenceAt(Nanos instant, const std::vector<DiskInterferer>& others)
{
    double sum = 0;
    for (const auto& other : others)
    {
        sum += other.start <= instant && instant < other.end ? other.relativePower : 0;
    }
    return sum;
}

double
GetOfdmChance(double interference, uint64_t bits, uint64_t bitRate)
{
    if (bits == 0 || interference * FLAWLESS_OFDM_RATIO < 1)
    {
        return 1;
    }
    static const auto model = CreateObject<TableBasedErrorRateModel>();
    const WifiMode mode = ErpOfdmPhy::GetErpOfdmRate(bitRate);
    WifiTxVector txVector;
    txVector.SetMode(mode);
    return model->GetChunkSuccessRate(mode, txVector, 1 / interference, bits);
}

double
GetDsssChance(double interference, uint64_t bits, uint64_t bitRate)
{
    if (interference * (bitRate <= 1000000 ? FLAWLESS_BASE_RATIO : FLAWLESS_RATIO) < 1)
    {
        return 1;
    }
    const double ratio = 1 / interference;
    if (bitRate <= 1000000)
    {
        return DsssErrorRateModel::GetDsssDbpskSuccessRate(ratio, bits);
    }
    if (bitRate <= 2000000)
    { // The formula is an approximation that leaves [0, 1] for a weak signal.
        return DsssErrorRateModel::DqpskFunction(11 * ratio) < 0.5
                   ? DsssErrorRateModel::GetDsssDqpskSuccessRate(ratio, bits)
                   : 0;
    }
    return bitRate <= 5500000 ? DsssErrorRateModel::GetDsssDqpskCck5_5SuccessRate(ratio, bits)
                              : DsssErrorRateModel::GetDsssDqpskCck11SuccessRate(ratio, bits);
}

bool
IsCaptured(const DiskTransmission& wanted, const std::vector<DiskInterferer>& others)
{
    const LoraModem& modem = *wanted.timing.lora;
    const Nanos locked =
        wanted.start + (modem.preamble - LoraModem::LOCK_SYMBOLS) * modem.GetSymbol();
    static const double threshold = std::pow(10, LoraModem::CAPTURE_DB / 10);
    return std::none_of(others.begin(), others.end(), [locked](const DiskInterferer& other) {
        return other.end > locked && other.relativePower * threshold > 1;
    });
}

} // namespace

double
GetReceptionChance(const DiskTransmission& wanted, const std::vector<DiskInterferer>& others)
{
    const DiskTiming& timing = wanted.timing;
    if (timing.lora)
    {
        return IsCaptured(wanted, others) ? 1 : 0;
    }
    const Nanos detection = timing.detectionDelay;
    const auto cameFirst = [&](const DiskInterferer& other) {
        return other.isInRange && other.start + detection < wanted.start;
    };
    static const double lockThreshold = std::pow(10, LOCK_THRESHOLD_DB / 10);
    if (std::any_of(others.begin(), others.end(), cameFirst) ||
        GetInterferenceAt(wanted.start + detection, others) * lockThreshold > 1)
    {
        return 0;
    }

    const bool isOfdm = timing.IsOfdm(wanted.bitRate);
    double atMost = 0;
    for (const auto& other : others)
    {
        atMost += other.relativePower;
    }
    if (!isOfdm && wanted.bitRate <= timing.dsssRate && atMost * FLAWLESS_BASE_RATIO < 1)
    {
        return 1; // As most broadcasts that a receiver has locked on to.
    }
    const int divisor = timing.ofdmDivisor;
    const uint64_t headerRate = isOfdm ? dot11g::BASE_RATE / divisor : timing.dsssRate;
    const Nanos payloadStart =
        wanted.start + (isOfdm ? divisor * dot11g::PREAMBLE : timing.Stretch(dot11b::PREAMBLE));
    const Nanos headerStart =
        payloadStart - (isOfdm ? divisor * dot11g::SYMBOL : timing.Stretch(dot11b::PLCP_HEADER));

    double chance = 1;
    for (Nanos from = headerStart, until = 0; from < wanted.end && chance > 0; from = until)
    {
        until = from < payloadStart ? payloadStart : wanted.end;
        for (const auto& other : others)
        { // Interference is constant until a signal starts or ends.
            const Nanos change = other.start > from ? other.start : other.end;
            until = change > from ? std::min(until, change) : until;
        }
        const double interference = GetInterferenceAt(from, others);
        if (interference == 0)
        {
            continue;
        }
        const uint64_t rate = from < payloadStart ? headerRate : wanted.bitRate;
        const uint64_t bits = (until - from) * rate / 1000000000;
        // A slowed radio has the modulation of the rate that it is slowed down from.
        const uint64_t fullRate = rate * dot11b::BASE_RATE / timing.dsssRate;
        chance *= isOfdm ? GetOfdmChance(interference, bits, divisor * rate)
                         : GetDsssChance(interference, bits, fullRate);
    }
    return chance;
}

} // namespace ns3::charging
