// SPDX-License-Identifier: GPL-2.0-only

#include "disk-transmission.h"

#include "ns3/dsss-error-rate-model.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

namespace
{

/// The default of ns-3's ThresholdPreambleDetectionModel.
constexpr double LOCK_THRESHOLD_DB = 4;

/// Above this ratio no rate has errors, and the integrals for 5.5 and 11 Mb/s are slow.
constexpr double FLAWLESS_RATIO = 100;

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
GetStretchChance(double interference, Nanos span, uint64_t bitRate)
{
    if (interference * FLAWLESS_RATIO < 1)
    {
        return 1;
    }
    const double ratio = 1 / interference;
    const auto bits = static_cast<uint64_t>(span * bitRate / 1000000000);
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

} // namespace

double
GetReceptionChance(const DiskTransmission& wanted, const std::vector<DiskInterferer>& others)
{
    const Nanos detection = dot11b::DETECTION_DELAY;
    const auto cameFirst = [&](const DiskInterferer& other) {
        return other.isInRange && other.start + detection < wanted.start;
    };
    static const double lockThreshold = std::pow(10, LOCK_THRESHOLD_DB / 10);
    if (std::any_of(others.begin(), others.end(), cameFirst) ||
        GetInterferenceAt(wanted.start + detection, others) * lockThreshold > 1)
    {
        return 0;
    }

    // Interference is constant between these instants.
    const Nanos payloadStart = wanted.start + dot11b::PREAMBLE;
    const Nanos headerStart = payloadStart - dot11b::PLCP_HEADER;
    std::vector<Nanos> instants{headerStart, payloadStart, wanted.end};
    for (const auto& other : others)
    {
        for (Nanos instant : {other.start, other.end})
        {
            if (instant > headerStart && instant < wanted.end)
            {
                instants.push_back(instant);
            }
        }
    }
    std::sort(instants.begin(), instants.end());
    double chance = 1;
    for (size_t i = 1; i < instants.size(); ++i)
    {
        chance *= GetStretchChance(GetInterferenceAt(instants[i - 1], others),
                                   instants[i] - instants[i - 1],
                                   instants[i] <= payloadStart ? 1000000 : wanted.bitRate);
    }
    return chance;
}

} // namespace ns3::charging
