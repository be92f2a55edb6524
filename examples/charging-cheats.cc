// SPDX-License-Identifier: GPL-2.0-only

// What does a cheat gain? Each case runs twice on the same line, honestly and with the cheat:
//
//     node 0 ---- node 1 ---- node 2 ---- node 3 ---- node 4 ---- node 5
//     sender      relays                              destination bystander
//
// LoseUnsigned shows how to write a behaviour of your own.

#include "ns3/boolean.h"
#include "ns3/charging-behaviour.h"
#include "ns3/charging-bench.h"
#include "ns3/charging-cheat-list.h"
#include "ns3/charging-options.h"
#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/mobility-model.h"
#include "ns3/uinteger.h"

#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::charging;

namespace
{

/// A relay whose next link loses every unsigned packet, so that there is something to overstate.
class LoseUnsigned : public Behaviour
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("LoseUnsigned").SetParent<Behaviour>().AddConstructor<LoseUnsigned>();
        return tid;
    }

    DropReason Relay(Datagram& datagram) override
    {
        return datagram.isSigned ? nullptr : "link-error";
    }
};

NS_OBJECT_ENSURE_REGISTERED(LoseUnsigned);

constexpr uint32_t NODES = 6;
constexpr uint32_t DESTINATION = 4;

/// What both runs of a case have in common.
enum class Hardship
{
    NONE,
    LOSSY_LINK,
    BROKEN_LINK
};

struct Case
{
    const char* title;
    const char* cheats;        ///< As for --cheat
    const char* onlyUnder{""}; ///< By default Sprite and SCP
    uint32_t signEvery{1};
    Hardship hardship{Hardship::NONE};
    const char* signing{"every"};
};

const Case CASES[] = {
    {"relay drops", "2:drop"},
    {"relay refuses", "2:refuse"},
    {"destination withholds", "4:withhold"},
    {"last relay withholds", "3:withhold"},
    {"only witness withholds", "1:withhold", "sprite", 1, Hardship::BROKEN_LINK},
    {"one relay passes receipts only", "1:receipt-only", "sprite"},
    {"all relays pass receipts only", "1:receipt-only+2:receipt-only+3:receipt-only", "sprite"},
    {"so does the destination",
     "1:receipt-only+2:receipt-only+3:receipt-only+4:receipt-only",
     "sprite"},
    {"relay overstates", "2:overstate", "sprite", 2, Hardship::LOSSY_LINK},
    {"sender forges a name", "0:forge:Partner=5"},
    {"sender has no certificate", "0:forge-certificate"},
    {"relay tampers", "2:tamper"},
    {"relay tampers with unsigned", "2:tamper:SpareSigned=true", "", 2},
    {"relay replays", "3:replay"},
    {"sender stops signing", "0:free-ride", "", 2},
    {"sender signs rarely", "0:sign-rarely", "", 2},
    {"hash chain: relay tampers", "2:tamper:SpareSigned=true", "", 5, Hardship::NONE, "hash-chain"},
    {"hash chain: sender stops", "0:free-ride", "", 5, Hardship::NONE, "hash-chain"},
    {"hash chain: sender signs rarely", "0:sign-rarely", "", 5, Hardship::NONE, "hash-chain"},
    {"relay pads the route", "2:pad-route:Partner=5", "scp"},
    {"relay cuts the route", "2:cut-route", "scp"},
    {"relay has a bystander's key", "2:share-keys:Partner=5", "scp"},
    {"relay drops", "3:drop", "salem"},
    {"destination withholds", "4:withhold", "salem"},
    {"relay has a bystander's key", "3:share-keys:Partner=5", "salem"},
    {"relay drops", "2:drop", "nuglets"},
    {"relay raids the purse", "1:raid-purse", "nuglets"},
    {"relay drops", "2:drop", "pay-per-forward"},
    {"relay pays no bills", "1:withhold", "pay-per-forward"},
    {"relay tampers", "2:tamper", "pay-per-forward"},
};

Statistics
Play(const Case& given, const std::string& protocol, const std::string& cheats, uint32_t packets)
{
    NetworkSettings network;
    network.radio = "disk";
    network.routing = "static";
    Bench bench(Bench::Row(NODES, 200), network);
    bench.charging.SetProtocol(protocol, "SignEvery", UintegerValue(given.signEvery));
    bench.charging.SetSigning(given.signing);
    bench.charging.SetCrypto("modelled");
    bench.charging.Install(bench.nodes);
    if (protocol == "salem")
    {
        bench.charging.SetAccessPoint(bench.nodes.Get(2));
    }
    if (given.hardship == Hardship::LOSSY_LINK)
    {
        bench.charging.SetBehaviour(bench.nodes.Get(1), "LoseUnsigned");
    }
    else if (given.hardship == Hardship::BROKEN_LINK)
    {
        bench.nodes.Get(2)->GetObject<MobilityModel>()->SetPosition({400, 1000, 0});
    }
    InstallCheats(bench.charging, bench.nodes, nullptr, cheats, 0);
    return bench.Transfer({}, DESTINATION, packets).statistics;
}

Json
ToJson(const Statistics& honest, const Statistics& cheating)
{
    Json row;
    row["delivered_honestly"] = honest.total.delivered;
    row["delivered"] = cheating.total.delivered;
    row["altered"] = cheating.total.altered;
    row["nodes"] = Json::Array();
    for (const auto& [id, node] : cheating.nodes)
    {
        const NodeStatistics& before = honest.nodes.at(id);
        Json gains;
        gains["cheats"] = node.behaviour != before.behaviour;
        gains["gain"] = Json::Millionths(node.balance - before.balance);
        gains["utility_gain"] = node.utility.value() - before.utility.value();
        gains["cpu_saved_ms"] = ToMilliseconds(before.cpuTime - node.cpuTime);
        gains["transmit_saved_ms"] = ToMilliseconds(before.transmitTime - node.transmitTime);
        row["nodes"].Append(gains);
    }
    return row;
}

void
PrintRow(const Case& given, const Statistics& honest, const Statistics& cheating)
{
    std::cout << std::left << std::setw(32) << given.title << std::right << given.signEvery
              << std::setw(6) << honest.total.delivered << std::setw(6) << cheating.total.delivered;
    for (const auto& [id, node] : cheating.nodes)
    {
        const NodeStatistics& before = honest.nodes.at(id);
        std::cout << std::setw(8) << ToCredits(node.balance - before.balance)
                  << (node.behaviour != before.behaviour ? "*" : " ");
    }
    double utility = 0;
    for (const auto& [id, node] : cheating.nodes)
    {
        const NodeStatistics& before = honest.nodes.at(id);
        utility += node.behaviour != before.behaviour ? *node.utility - *before.utility : 0;
    }
    std::cout << std::setw(9) << utility
              << (cheating.total.altered > 0
                      ? " " + std::to_string(cheating.total.altered) + " altered"
                      : "")
              << "\n";
}

void
Compare(int argc, char* argv[])
{
    uint32_t packets = 100;
    bool asJson = false;
    Options options(__FILE__,
                    "Each node's gain from a cheat, against the same run played honestly.");
    options.Add("packets", "Packets in each run", packets, 1, 10000);
    double energyPrice = 5000;
    double cpuPowerMw = 400;
    options.Add("energy-price", "Credits that a joule is worth", energyPrice, 1e-6, 1e9)
        .In("credits/J");
    options.Add("cpu-power-mw", "What a working CPU draws", cpuPowerMw, 1e-6, 1e6).In("mW");
    options.AddSwitch("json", "Print JSON", asJson);
    options.Parse(argc, argv);

    Config::SetDefault("ns3::charging::Cpu::EnergyPrice", DoubleValue(energyPrice));
    Config::SetDefault("ns3::charging::Cpu::CpuPowerMw", DoubleValue(cpuPowerMw));

    Json result;
    result["energy_price"] = energyPrice;
    result["cpu_power_mw"] = cpuPowerMw;
    result["packets"] = packets;
    result["cases"] = Json::Array();
    std::cout << std::fixed << std::setprecision(0);
    for (const std::string protocol : {"sprite", "scp", "salem", "nuglets", "pay-per-forward"})
    {
        if (!asJson)
        {
            std::cout
                << std::left << std::setw(35) << protocol
                << "Delivered   Gain in credits of node (* cheats)                 Cheats'\n"
                << std::string(32, ' ')
                << "l  fair cheat       0        1        2        3        4        5   utility\n";
        }
        for (const Case& given : CASES)
        {
            if (*given.onlyUnder ? protocol != given.onlyUnder
                                 : protocol != "sprite" && protocol != "scp")
            {
                continue;
            }
            const Statistics honest = Play(given, protocol, "none", packets);
            const Statistics cheating = Play(given, protocol, given.cheats, packets);
            Json row;
            row["protocol"] = protocol;
            row["case"] = given.title;
            row["cheat"] = given.cheats;
            row["sign_every"] = given.signEvery;
            row["signing"] = given.signing;
            row.Merge(ToJson(honest, cheating));
            result["cases"].Append(row);
            if (!asJson)
            {
                PrintRow(given, honest, cheating);
            }
        }
    }
    if (asJson)
    {
        result.Write(std::cout);
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Compare, argc, argv);
}
