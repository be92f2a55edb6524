// SPDX-License-Identifier: GPL-2.0-only

#include "charging-service-quality.h"

#include <algorithm>
#include <numeric>

namespace ns3::charging
{

ServiceQuality
MeasureQuality(const TrafficSettings& settings,
               const Traffic& applications,
               const TrafficStatistics& total)
{
    ServiceQuality quality;
    if (settings.transport == "tcp")
    {
        quality.goodputKbps = applications.GetGoodputKbps();
    }
    else if (settings.transport == "voip")
    {
        const uint64_t late =
            std::count_if(total.delays.begin(), total.delays.end(), [&settings](Time delay) {
                return ToMilliseconds(delay) > settings.delayBudgetMs;
            });
        quality.voice = {settings.delayBudgetMs,
                         total.sent,
                         total.sent - total.delivered,
                         late,
                         total.GetJitterMs()};
    }
    else if (const auto& trips = applications.GetRoundTrips(); !trips.empty())
    {
        const auto [shortest, longest] = std::minmax_element(trips.begin(), trips.end());
        quality.roundTrips = {trips.size(),
                              ToMilliseconds(std::accumulate(trips.begin(), trips.end(), Time())) /
                                  trips.size(),
                              ToMilliseconds(*shortest),
                              ToMilliseconds(*longest)};
    }
    else if (settings.transport == "echo")
    {
        quality.roundTrips = ServiceQuality::RoundTrips{};
    }
    return quality;
}

Json
QualityToJson(const ServiceQuality& quality)
{
    Json json = Json::Object();
    if (const auto& trips = quality.roundTrips)
    {
        const auto ifAny = [&trips](double ms) { return trips->count > 0 ? Json(ms) : Json(); };
        Json& roundTrip = json["round_trip_ms"];
        roundTrip["count"] = trips->count;
        roundTrip["mean"] = ifAny(trips->meanMs);
        roundTrip["min"] = ifAny(trips->minMs);
        roundTrip["max"] = ifAny(trips->maxMs);
    }
    if (const auto& voice = quality.voice)
    {
        json["voice"]["lost"] = voice->lost;
        json["voice"]["late"] = voice->late;
        json["voice"]["loss_ratio"] = static_cast<double>(voice->lost + voice->late) / voice->sent;
    }
    return json;
}

} // namespace ns3::charging
