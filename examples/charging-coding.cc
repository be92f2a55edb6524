// SPDX-License-Identifier: GPL-2.0-only

// Secure network coding on the grid of Lee, Gerla, Krawczyk, Lee and Quaglia. It has no charging:
// it shows the cost tables and the CPU at work for another protocol.
//
//              1 ---- 3 ---- ...
//     source 0 |  ><  |           destination
//              2 ---- 4 ---- ...

#include "ns3/charging-build-info.h"
#include "ns3/charging-options.h"
#include "ns3/coding-costs.h"
#include "ns3/coding-grid.h"
#include "ns3/rng-seed-manager.h"

#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::charging;

namespace
{

std::optional<double>
GetMeanDelayMs(const coding::GridOutcome& outcome)
{
    double sum = 0;
    for (const auto& entry : outcome.delaysMs)
    {
        sum += entry.second;
    }
    return outcome.delaysMs.empty() ? std::nullopt : std::optional(sum / outcome.delaysMs.size());
}

void
PrintJson(const Options& options, const coding::Grid& grid, const coding::GridOutcome& outcome)
{
    Json result;
    Json& config = result["config"] = options.GetSettings();
    config["device"] = grid.device;
    config["run"] = RngSeedManager::GetRun();
    config["module_version"] = GetModuleVersion();
    config["ns3_version"] = GetNs3Version();
    result["is_modelled"] = grid.parameters.scheme == "bfkw";
    result["decoded"] = outcome.delaysMs.size();
    result["decoded_wrongly"] = outcome.decodedWrongly;
    result["mean_delay_ms"] = GetMeanDelayMs(outcome);
    result["delay_ms_by_generation"] = Json::Object();
    for (const auto& [generation, delayMs] : outcome.delaysMs)
    {
        result["delay_ms_by_generation"][std::to_string(generation)] = delayMs;
    }
    result["cpu_queue_full"] = outcome.overloaded;
    result["polluted_by_node"] = Json::Object();
    for (const auto& [node, blocks] : outcome.pollutedByNode)
    {
        result["polluted_by_node"][std::to_string(node)] = blocks;
    }
    result["block_bytes_by_hop"] = Json::Array();
    for (const auto& entry : outcome.meanBytesByDistance)
    {
        result["block_bytes_by_hop"].Append(entry.second);
    }
    result.Write(std::cout);
}

void
PrintSummary(const coding::Grid& grid, const coding::GridOutcome& outcome)
{
    std::cout << std::fixed << std::setprecision(1) << grid.parameters.scheme
              << (grid.parameters.scheme == "bfkw" ? " (modelled: NSig with 2.43 times its costs)"
                                                   : "")
              << " over " << grid.hops << " hops, on " << grid.device << "\n\nGenerations  "
              << grid.generations << " sent, " << outcome.delaysMs.size() << " decoded, "
              << outcome.decodedWrongly << " decoded wrongly\n";
    if (const auto mean = GetMeanDelayMs(outcome))
    {
        std::cout << "Download     " << *mean << " ms on average\n";
    }
    if (const auto& bytes = outcome.meanBytesByDistance; !bytes.empty())
    {
        std::cout << "Blocks       " << bytes.begin()->second << " bytes at the source, "
                  << bytes.rbegin()->second << " on the furthest hop\n";
    }
    if (outcome.overloaded > 0)
    {
        std::cout << "             " << outcome.overloaded << " were lost to full CPU queues\n";
    }
    for (const auto& [node, blocks] : outcome.pollutedByNode)
    {
        std::cout << "             node " << node << " discarded " << blocks << " as polluted\n";
    }
}

void
Simulate(int argc, char* argv[])
{
    coding::Grid grid;
    std::optional<double> polluter;
    double measureSeconds = 0;
    uint32_t run = 1;
    bool asJson = false;
    Options options(__FILE__, "A coded stream over a grid of relays, kept from pollution or not.");
    options.Add("scheme", "Protection", grid.parameters.scheme, {"plain", "nhash", "nsig", "bfkw"});
    options.Add("blocks", "Blocks of 10 kbit in a generation", grid.parameters.blocks, 1, 64);
    options.Add("modulus", "Bits of the RSA modulus", grid.parameters.modulusBits, 64, 2048)
        .In("bits");
    options.Add("hops", "From source to destination", grid.hops, 1, 30);
    options.Add("rows", "Relays in a column", grid.rows, 1, 3);
    options.Add("radio", "Radio", grid.radio, {"wifi", "disk"});
    options.Add("stream-rate", "The source's kb/s", grid.streamKbps, 1, 2000).In("kb/s");
    options.Add("generations", "How many the source sends", grid.generations, 1, 10000);
    options.Add("extra-blocks",
                "What it sends beyond a generation's blocks, against losses",
                grid.extraBlocks,
                0,
                64);
    options.Add("pause", "Seconds between generations", grid.pauseSeconds, 0, 1000).In("s");
    options.Add("polluter", "The number of a relay that pollutes", polluter, 1000, true);
    options.AddFile("device", "Cost table: coding/epyc-openssl, or a CSV file", grid.device)
        .Unrecorded();
    options.Add("slowdown",
                "Multiplies the table's times; the paper's phone has 9.2",
                grid.slowdown,
                0,
                1e4);
    options.Add("run", "Run number (ns-3's RngRun)", run, 1, UINT32_MAX);
    options
        .Add("measure",
             "Only print this machine's table, timing each operation for these seconds",
             measureSeconds,
             0,
             60)
        .In("s")
        .Unrecorded();
    options.AddSwitch("json", "Print the result as JSON", asJson);
    options.Parse(argc, argv);

    if (options.WasGiven("measure"))
    {
        coding::MeasureCosts(std::cout, measureSeconds);
        return;
    }
    if (options.WasGiven("run"))
    {
        RngSeedManager::SetRun(run);
    }
    grid.polluter = polluter;
    const coding::GridOutcome outcome = coding::SimulateGrid(grid);
    if (asJson)
    {
        PrintJson(options, grid, outcome);
    }
    else
    {
        PrintSummary(grid, outcome);
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Simulate, argc, argv);
}
