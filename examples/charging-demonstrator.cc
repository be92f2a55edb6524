// SPDX-License-Identifier: GPL-2.0-only

// The study's demonstrator: four Zaurus PDAs in a line, all within earshot, on 802.11b with
// ECDSA-163.
//
// Its Table II does not explain its own round trips. So this program also fits a profile to four of
// them, and shows what that gives for the rest. That is a calibration, not a validation.

#include "ns3/boolean.h"
#include "ns3/charging-bench.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-options.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::charging;

namespace
{

uint32_t g_segments = 700; ///< Of a download: the study does not give its size, and this is 1 MB.

constexpr uint32_t ECHOES = 50;
constexpr uint32_t HOPS_PER_ECHO = 6;
constexpr uint32_t NO_SCP = 0; ///< In place of l
constexpr uint32_t HTTP = 0;   ///< In place of an echo's size

/// A figure of the study's section IV.D: a round trip in ms, or HTTP's throughput in kB/s.
struct Measured
{
    uint32_t signEvery;
    uint32_t bytes;
    double value;

    bool IsFitted() const
    {
        return bytes != HTTP && (signEvery == NO_SCP || bytes == 64);
    }
};

const Measured STUDY[] = {{NO_SCP, 64, 9.6},
                          {NO_SCP, 1024, 21.4},
                          {2, 64, 61.5},
                          {2, 128, 66.1},
                          {2, 1024, 75.9},
                          {1, 64, 92.3},
                          {1, 1024, 105.3},
                          {NO_SCP, HTTP, 194.2},
                          {2, HTTP, 52.3},
                          {1, HTTP, 44.1}};

/// What Table II leaves open. The defaults are 802.11b's top rate and the protocol as described.
struct Profile
{
    double linkRateMbps{11};
    bool relaysVerify{true};
    bool destinationVerifies{true};
    double plainCostMs{0}; ///< Per packet and hop, without SCP
    double scpCostMs{0};   ///< Likewise with SCP
};

ServiceQuality
Simulate(const Profile& profile, uint32_t signEvery, uint32_t bytes, bool exemptAcks = false)
{
    NetworkSettings network;
    network.routing = "static";
    network.linkRateMbps = profile.linkRateMbps;
    Bench bench(Bench::Row(4, 5), network);
    bench.charging.SetCrypto("modelled");
    bench.charging.SetProtocol("none");
    if (signEvery != NO_SCP)
    {
        bench.charging.SetProtocol("scp",
                                   "SignEvery",
                                   UintegerValue(signEvery),
                                   "ExemptAcks",
                                   BooleanValue(exemptAcks),
                                   "RelaysVerify",
                                   BooleanValue(profile.relaysVerify),
                                   "DestinationVerifies",
                                   BooleanValue(profile.destinationVerifies));
    }
    bench.charging.Install(bench.nodes);
    const double costMs = signEvery == NO_SCP ? profile.plainCostMs : profile.scpCostMs;
    for (auto node = bench.nodes.Begin(); node != bench.nodes.End(); ++node)
    {
        (*node)->GetObject<Layer>()->SetAttribute("PacketCost", TimeValue(Seconds(costMs / 1e3)));
    }

    return bytes == HTTP ? bench.Transfer({"tcp", 1460, 1e5}, 3, g_segments).quality
                         : bench.Transfer({"echo", bytes, 1}, 3, ECHOES).quality;
}

/// Choose the candidate, and its @p cost, that is closest to the fitted figures with or without
/// SCP.
Profile
Fit(const std::vector<Profile>& candidates, double Profile::* cost, bool withScp)
{
    Profile best;
    double leastSquares = HUGE_VAL;
    for (Profile candidate : candidates)
    {
        std::vector<double> shortfalls;
        for (const Measured& measured : STUDY)
        {
            if (measured.IsFitted() && (measured.signEvery != NO_SCP) == withScp)
            {
                shortfalls.push_back(
                    measured.value -
                    Simulate(candidate, measured.signEvery, measured.bytes).roundTrips->meanMs);
            }
        }
        // The fixed cost adds the same to each round trip, so the mean shortfall is the best.
        const double added = std::max(0.0, (shortfalls[0] + shortfalls[1]) / 2);
        const double squares =
            std::pow(shortfalls[0] - added, 2) + std::pow(shortfalls[1] - added, 2);
        if (squares < leastSquares)
        {
            leastSquares = squares;
            best = candidate;
            best.*cost = added / HOPS_PER_ECHO;
        }
    }
    return best;
}

Profile
Calibrate()
{
    const Profile link = Fit({{1}, {2}, {5.5}, {11}}, &Profile::plainCostMs, false);
    std::vector<Profile> verifiers(3, link);
    verifiers[1].destinationVerifies = false;
    verifiers[2].relaysVerify = false;
    return Fit(verifiers, &Profile::scpCostMs, true);
}

double
GetFigure(const ServiceQuality& quality)
{
    return quality.roundTrips ? quality.roundTrips->meanMs : quality.goodputKbps.value_or(0) / 8;
}

void
PrintTable(const Profile& fitted)
{
    std::cout << std::fixed << std::setprecision(1)
              << "                             Measured  Table II  Calibrated\n";
    for (const Measured& measured : STUDY)
    {
        const double calibrated = GetFigure(Simulate(fitted, measured.signEvery, measured.bytes));
        std::cout << std::left << std::setw(8)
                  << (measured.signEvery == NO_SCP ? "no SCP"
                                                   : "l = " + std::to_string(measured.signEvery))
                  << std::setw(19)
                  << (measured.bytes == HTTP ? "HTTP (kB/s)"
                                             : "echo " + std::to_string(measured.bytes) + " B (ms)")
                  << std::right << std::setw(10) << measured.value << std::setw(10)
                  << GetFigure(Simulate({}, measured.signEvery, measured.bytes)) << std::setw(12)
                  << calibrated << std::showpos << std::setw(8)
                  << 100 * (calibrated / measured.value - 1) << std::noshowpos
                  << (measured.IsFitted() ? "%  fitted\n" : "%\n");
    }
    std::cout << "l = 1   HTTP, acks exempt           -" << std::setw(10)
              << GetFigure(Simulate({}, 1, HTTP, true)) << std::setw(12)
              << GetFigure(Simulate(fitted, 1, HTTP, true))
              << "\n\nThe profile \"calibrated\" is a calibration, not a validation:\n"
              << std::boolalpha << "  --link-rate " << fitted.linkRateMbps << " --relays-verify "
              << fitted.relaysVerify << " --destination-verifies " << fitted.destinationVerifies
              << std::setprecision(5) << "\n  --packet-cost " << fitted.scpCostMs / 1e3
              << " with SCP, and " << fitted.plainCostMs / 1e3 << " without\n";
}

void
PrintJson(const Profile& fitted)
{
    Json result;
    result["echoes"] = ECHOES;
    Json& profile = result["calibrated"];
    profile["link_rate"] = fitted.linkRateMbps;
    profile["relays_verify"] = fitted.relaysVerify;
    profile["destination_verifies"] = fitted.destinationVerifies;
    profile["plain_cost_ms"] = fitted.plainCostMs;
    profile["scp_cost_ms"] = fitted.scpCostMs;
    Json rows = Json::Array();
    for (uint32_t signEvery : {NO_SCP, 2U, 1U})
    {
        for (uint32_t bytes : {64U, 128U, 256U, 512U, 1024U, HTTP})
        {
            Json row;
            row["sign_every"] = signEvery == NO_SCP ? Json() : Json(signEvery);
            row["bytes"] = bytes == HTTP ? Json() : Json(bytes);
            for (const Measured& measured : STUDY)
            {
                if (measured.signEvery == signEvery && measured.bytes == bytes)
                {
                    row["measured"] = measured.value;
                    row["fitted"] = measured.IsFitted();
                }
            }
            for (const auto& [name, given] :
                 {std::pair("table_ii", Profile{}), std::pair("calibrated", fitted)})
            {
                const ServiceQuality quality = Simulate(given, signEvery, bytes);
                row[name] = GetFigure(quality);
                if (quality.roundTrips)
                {
                    row[name + std::string("_min")] = quality.roundTrips->minMs;
                    row[name + std::string("_max")] = quality.roundTrips->maxMs;
                }
            }
            rows.Append(row);
        }
    }
    result["rows"] = std::move(rows);
    result.Write(std::cout);
}

void
Demonstrate(int argc, char* argv[])
{
    bool asJson = false;
    Options options(__FILE__,
                    "The study's four PDAs: measured, predicted from Table II, and calibrated.");
    options.Add("segments", "TCP segments of 1460 bytes in a download", g_segments, 1, 10000);
    options.AddSwitch("json", "Print JSON, with all the sizes of the study's Fig. 6", asJson);
    options.Parse(argc, argv);
    (asJson ? PrintJson : PrintTable)(Calibrate());
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Demonstrate, argc, argv);
}
