// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SERVICE_QUALITY_H
#define CHARGING_SERVICE_QUALITY_H

#include "charging-traffic.h"

#include "ns3/charging-json.h"
#include "ns3/charging-statistics.h"

namespace ns3::charging
{

/// What the applications of a scenario got, in the terms of their kind of traffic.
struct ServiceQuality
{
    /// Of echoes.
    struct RoundTrips
    {
        size_t count{0};  ///< How many came back
        double meanMs{0}; ///< The mean
        double minMs{0};  ///< The shortest
        double maxMs{0};  ///< The longest
    };

    /// Of voice.
    struct Voice
    {
        double budgetMs{0};             ///< The delay allowed
        uint64_t sent{0};               ///< Packets
        uint64_t lost{0};               ///< Those that never came
        uint64_t late{0};               ///< Those that came after the budget
        std::optional<double> jitterMs; ///< As in the result
    };

    std::optional<RoundTrips> roundTrips; ///< For "echo"
    std::optional<Voice> voice;           ///< For "voip"
    std::optional<double> goodputKbps;    ///< For "tcp"
};

/// @return The quality that @p applications with @p settings got, whose packets are in @p total.
ServiceQuality MeasureQuality(const TrafficSettings& settings,
                              const Traffic& applications,
                              const TrafficStatistics& total);

/// @return The members of a result that hold the round trips and the voice of @p quality.
Json QualityToJson(const ServiceQuality& quality);

} // namespace ns3::charging

#endif // CHARGING_SERVICE_QUALITY_H
