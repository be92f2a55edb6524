// SPDX-License-Identifier: GPL-2.0-only

// What does it cost to join? As in the study's Fig. 8, a newcomer stands in the middle of a grid
// where each node has four neighbours, and floods its certificate. With pairwise keys it would
// exchange two messages with every member instead (Eq. 4).

#include "ns3/charging-bench.h"
#include "ns3/charging-options.h"

#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::charging;

namespace
{

constexpr uint32_t DIFFIE_HELLMAN_BYTES = 28;

/// The middle first, then every place up to @p rings hops from it.
std::vector<Vector>
MakeDiamond(int rings, double metres)
{
    std::vector<Vector> places{{0, 0, 0}};
    for (int x = -rings; x <= rings; ++x)
    {
        for (int y = std::abs(x) - rings; y <= rings - std::abs(x); ++y)
        {
            if (x != 0 || y != 0)
            {
                places.emplace_back(x * metres, y * metres, 0);
            }
        }
    }
    return places;
}

CertificateStatistics
Flood(const std::vector<Vector>& places, const std::string& device, const std::string& scheme)
{
    NetworkSettings network;
    network.radio = "disk";
    network.routing = "source";
    Bench bench(places, network);
    bench.charging.SetDevice(device);
    bench.charging.SetScheme(scheme);
    bench.charging.SetCrypto("modelled");
    bench.charging.SetCertificates("exchanged");
    bench.charging.Install(bench.nodes);
    bench.charging.AssignStreams(bench.nodes, streams::CHARGING);
    bench.charging.SetJoinTime(bench.nodes.Get(0), Seconds(1));
    RunFor(Seconds(600));
    return bench.charging.GetStatistics().certificates.value();
}

void
Join(int argc, char* argv[])
{
    std::string device = "zaurus";
    std::string scheme = "ecdsa-163";
    uint32_t mostRings = 8;
    bool asJson = false;
    Options options(
        __FILE__,
        "The bytes on air for one newcomer: a flooded certificate against pairwise keys.");
    options.AddFile("device", "Cost table: a built-in one, or a CSV file", device);
    options.AddText("scheme", "Signature scheme", scheme);
    options.Add("rings", "The most hops from the newcomer to the edge", mostRings, 1, 30);
    options.AddSwitch("json", "Print JSON", asJson);
    options.Parse(argc, argv);

    Json result;
    result["scheme"] = scheme;
    result["rows"] = Json::Array();
    std::ostringstream text;
    text
        << "Members  Reached  Certificate flood (IP bytes)  Pairwise keys (Eq. 4, bare messages)\n";
    uint32_t pairwiseBytes = 0;
    for (uint32_t rings = 1; rings <= mostRings; ++rings)
    {
        const auto places = MakeDiamond(rings, 200);
        const CertificateStatistics flood = Flood(places, device, scheme);
        pairwiseBytes += 2 * rings * (4 * rings) *
                         DIFFIE_HELLMAN_BYTES; // The new ring's members are that many hops away.
        Json row;
        row["rings"] = rings;
        row["members"] = places.size() - 1;
        row["reached"] = flood.verified;
        row["flood_bytes"] = flood.bytesOnAir;
        row["pairwise_bytes"] = pairwiseBytes;
        result["rows"].Append(row);
        text << std::setw(7) << places.size() - 1 << std::setw(9) << flood.verified << std::setw(30)
             << flood.bytesOnAir << std::setw(38) << pairwiseBytes << "\n";
    }
    if (asJson)
    {
        result.Write(std::cout);
    }
    else
    {
        std::cout << text.str();
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Join, argc, argv);
}
