// SPDX-License-Identifier: GPL-2.0-only

#include "charging-experiment.h"

#include "charging-bench.h"
#include "charging-summary.h"
#include "charging-trace-checks.h"
#include "charging-traveller.h"

#include "ns3/charging-listener.h"
#include "ns3/charging-result.h"
#include "ns3/charging-route-counter.h"
#include "ns3/config.h"
#include "ns3/global-value.h"
#include "ns3/mobility-model.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <cmath>
#include <iostream>

namespace ns3::charging
{

namespace
{

/// The statistics keep some 70 bytes for each.
constexpr double MAX_MESSAGES = 5e7;

/// 20 ms of G.711 under an RTP header, which makes the study's 200 bytes with UDP and IP.
constexpr uint32_t G711_BYTES = 172;
constexpr double G711_RATE = 50;

/// The scenarios set these on each object, so a user's default would be recorded but have no
/// effect.
void
RefuseOverriddenAttributes(const std::set<std::string>& names)
{
    static const std::pair<const char*, const char*> owners[] = {
        {"ns3::charging::DiskChannel::Range", "use --radius"},
        {"ns3::charging::DiskNetDevice::DataRate", "use --link-rate"},
        {"ns3::charging::DiskEnergyModel::IdleCurrentA", "use --idle-power-mw"},
        {"ns3::WifiRadioEnergyModel::IdleCurrentA", "use --idle-power-mw"},
        {"ns3::BasicEnergySource::", "use --battery"},
        {"ns3::energy::BasicEnergySource::", "use --battery"},
        {"ns3::ConstantRateWifiManager::", "use --link-rate"},
        {"ns3::GridPositionAllocator::", "use --relays"},
        {"ns3::RandomRectanglePositionAllocator::", "use --side"},
        {"ns3::RandomWaypointMobilityModel::", "use --min-speed, --max-speed and --pause"},
        {"ns3::SteadyStateRandomWaypointMobilityModel::",
         "use --side, --min-speed, --max-speed and --pause"},
        {"ns3::TcpSocket::SegmentSize", "use --packet-size"},
        {"ns3::ThresholdPreambleDetectionModel::MinimumRssi", "use --radius"},
        {"ns3::TwoRayGroundPropagationLossModel::", "use --radius"},
        {"ns3::WifiPhy::Cca", "use --radius"},
        {"ns3::WifiPhy::RxSensitivity", "use --radius"},
        {"ns3::WifiPhy::TxPower", "use --radius"},
    };
    for (const auto& name : names)
    {
        for (const auto& [prefix, advice] : owners)
        {
            if (name.rfind(prefix, 0) == 0)
            {
                throw ConfigError("the scenario sets " + name + " itself; " + advice);
            }
        }
    }
}

/// Give the attributes that are swept most a short name.
void
AddAttributeOptions(Options& options)
{
    const auto add =
        [&options](const char* name, const char* type, const char* attribute) -> Option& {
        return options.AddAttribute(name, std::string("ns3::charging::") + type, attribute);
    };
    add("sign-every", "Protocol", "SignEvery").In("packets").OnlyWithCharging();
    add("tolerance", "Protocol", "Tolerance").In("packets").OnlyWithCharging();
    add("replay-window", "Protocol", "ReplayWindow").In("packets").OnlyWithCharging();
    add("exempt-acks", "Protocol", "ExemptAcks").OnlyWithCharging();
    add("cpu-queue", "Cpu", "CpuQueue").In("jobs");
    add("relays-verify", "Protocol", "RelaysVerify").OnlyWithCharging();
    add("destination-verifies", "Protocol", "DestinationVerifies").OnlyWithCharging();
    add("packet-cost", "Layer", "PacketCost");
    add("cpu-power-mw", "Cpu", "CpuPowerMw").In("mW");
    add("alpha", "Sprite", "Alpha").In("credits/packet").OnlyWithCharging();
    add("beta", "Sprite", "Beta").In("credits/packet").OnlyWithCharging();
    add("gamma", "Sprite", "Gamma").OnlyWithCharging();
    add("price-send", "Scp", "PriceSend").In("credits/byte").OnlyWithCharging();
    add("price-receive", "Scp", "PriceReceive").In("credits/byte").OnlyWithCharging();
    add("reward", "Scp", "Reward").In("credits/byte").OnlyWithCharging();
    add("confirm-every", "Scp", "ConfirmEvery").In("packets").OnlyWithCharging();
    add("confirm-timeout", "Scp", "ConfirmTimeout").OnlyWithCharging();
    add("sign-confirmations", "Scp", "SignConfirmations").OnlyWithCharging();
}

std::vector<Json>
GetPositions(const NodeContainer& nodes)
{
    std::vector<Json> positions(nodes.GetN(), Json::Array());
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        // To the millimetre: the last bits depend on how often a radio has asked for the position.
        const Vector position = nodes.Get(i)->GetObject<MobilityModel>()->GetPosition();
        positions[i].Append(std::round(position.x * 1e3) / 1e3);
        positions[i].Append(std::round(position.y * 1e3) / 1e3);
    }
    return positions;
}

Json
ConnectionsToJson(const std::vector<Connection>& connections)
{
    Json rows = Json::Array();
    for (const auto& connection : connections)
    {
        Json row;
        row["source"] = connection.source;
        row["destination"] = connection.destination;
        row["start_s"] = ToMilliseconds(connection.start) / 1e3;
        row["messages"] = connection.messages;
        rows.Append(row);
    }
    return rows;
}

} // namespace

Experiment::Experiment(std::string scenario,
                       Options& options,
                       const std::vector<std::string>& routings,
                       double warmUpSeconds)
    : m_scenario(std::move(scenario)),
      m_options(options),
      m_warmUp(warmUpSeconds)
{
    // The order of events is the same under any scheduler, and this one allocates least.
    GlobalValue::Bind("SchedulerType", StringValue("ns3::PriorityQueueScheduler"));
    network.routing = routings.front();

    options.AddText("protocol", "Charging protocol: scp, sprite, none, or a TypeId", m_protocol);
    options
        .AddText("scheme", "Signature scheme: a row of the cost table, such as rsa-1024", m_scheme)
        .OnlyWithCharging();
    options.AddFile("device", "Cost table: a built-in one, or a CSV file", m_device).Unrecorded();
    options.AddText("crypto", "Signatures: real, or modelled (faster, same results)", m_crypto)
        .OneOf(std::vector<std::string>{"real", "modelled"})
        .OnlyWithCharging();
    options.Add("radio", "Radio", network.radio, {"wifi", "disk"});
    options
        .Add("link-rate",
             "Data rate in Mb/s: one of 802.11b's or 802.11g's, or on the disk radio any below 1",
             network.linkRateMbps,
             0.001,
             54)
        .In("Mb/s");
    options.Add("mtu", "The most bytes in a frame, from IP upwards", network.mtu, 128, 2296)
        .In("bytes");
    options.Add("routing", "Routing", network.routing, routings);
    options.Add("traffic", "Traffic", traffic.transport, {"udp", "echo", "tcp", "voip"});
    options.Add("packet-size", "Application bytes in a packet", traffic.messageBytes, 1, 60000)
        .In("bytes");
    options.Add("rate", "Packets a second in each flow", traffic.rate, 0.001, 100000)
        .In("packets/s");
    options
        .Add("delay-budget",
             "voip: milliseconds after which a packet is as good as lost",
             traffic.delayBudgetMs,
             0,
             1e6)
        .In("ms")
        .Unrecorded();
    options.Add("duration", "Seconds of traffic", duration, 0.001, 1e6).In("s");
    options.Add("warm-up", "Seconds before traffic starts", m_warmUp, 0, 1e6).In("s");
    options
        .Add("drain",
             "The most seconds that packets get to arrive after traffic ends",
             m_drain,
             0,
             1e6)
        .In("s");
    options.Add("run", "Run number (ns-3's RngRun)", m_run, 1, UINT32_MAX)
        .NotForSweeps("use --runs N for run numbers 1 to N");

    AddAttributeOptions(options);
    deployment.AddOptions(options);

    options
        .AddText("pcap", "Capture frames in files whose names start with this", network.pcapPrefix)
        .NotForSweeps("the runs would overwrite each other's files; use simulate");
    options.AddText("result", "Also write the result as JSON to this file", m_resultFile)
        .NotForSweeps("every result is stored under --out");
    options
        .AddSwitch("routes",
                   "Add the routes of the delivered packets to the result",
                   m_countsRoutes)
        .NotForSweeps("use simulate");
    options.AddSwitch("json", "Print the result as JSON instead of a summary", m_json)
        .NotForSweeps("every result is stored as JSON");
    options.AddSwitch("check", "Only check the options, and print the settings as JSON", m_check)
        .NotForSweeps("a sweep always checks its options first; see --dry-run");
}

void
Experiment::Parse(int argc, char* argv[])
{
    m_options.Parse(argc, argv);
    if (traffic.transport == "voip")
    {
        traffic.messageBytes =
            m_options.WasGiven("packet-size") ? traffic.messageBytes : G711_BYTES;
        traffic.rate = m_options.WasGiven("rate") ? traffic.rate : G711_RATE;
    }
}

void
Experiment::Prepare(double messages)
{
    if (messages > MAX_MESSAGES)
    {
        throw ConfigError("more than the limit of 50 million packets in one run; lower --rate, or "
                          "shorten the run");
    }
    if (m_options.WasGiven("run"))
    {
        RngSeedManager::SetRun(m_run);
    }
    network.usersAttributes = m_options.GetUsersAttributes();
    RefuseOverriddenAttributes(network.usersAttributes);
    CheckNetworkSettings(network);
    if (m_check)
    {
        network.pcapPrefix.clear();
    }
    if (!m_resultFile.empty())
    {
        RequireWritableFolder(m_resultFile);
    }
    m_charging.SetProtocol(m_protocol);
    m_charging.SetDevice(m_device);
    m_charging.SetScheme(m_scheme);
    m_charging.SetCrypto(m_crypto);
    if (m_protocol != "none" || m_options.WasGiven("scheme"))
    {
        CostTable::Load(m_device)->GetSignatureCost(
            m_scheme); // A mistake, even where it is unused.
    }
}

Time
Experiment::GetStart() const
{
    return Seconds(m_warmUp);
}

Time
Experiment::GetEnd() const
{
    return GetStart() + Seconds(duration);
}

void
Experiment::Run(const NodeContainer& nodes, std::vector<Connection> connections)
{
    CheckTrace(nodes, m_options, deployment.GetAccessPoint(), GetStart(), GetEnd());
    Traveller::KeepApart(nodes, network.radius);
    const auto interfaces = BuildNetwork(nodes, network);
    deployment.Install(m_charging, nodes, m_device, GetStart(), GetEnd());
    if (m_check)
    {
        Json settings = m_charging.Describe();
        AddSettings(settings);
        settings.Write(std::cout);
        return;
    }
    deployment.Redirect(connections);
    const Traffic applications(traffic, nodes, interfaces, connections);

    const auto routes = Create<RouteCounter>();
    if (m_countsRoutes)
    {
        m_charging.Observe(routes);
    }
    uint64_t frames = 0;
    Config::ConnectWithoutContext(std::string("/NodeList/*/DeviceList/0/") +
                                      (network.radio == "wifi"
                                           ? "$ns3::WifiNetDevice/Mac/MacRx"
                                           : "$ns3::charging::DiskNetDevice/MacRx"),
                                  MakeListener([&frames](Ptr<const Packet>) { ++frames; }));

    const auto startPositions = GetPositions(nodes);
    RunFor(GetEnd());
    const auto endPositions = GetPositions(nodes);
    Drain(m_charging, applications, Seconds(m_drain));

    Json result = m_charging.GetResult();
    AddSettings(result);
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        result["nodes"].At(i)["start_position"] = startPositions[i];
        result["nodes"].At(i)["end_position"] = endPositions[i];
    }
    Traveller::Describe(nodes, GetStart(), GetEnd(), result["nodes"]);
    result["connections"] = ConnectionsToJson(connections);
    if (m_countsRoutes)
    {
        result["routes"] = routes->ToJson();
    }
    result["frames_received"] = frames;
    result["received_bytes"] = applications.GetReceivedBytes();
    result["goodput_kbps"] = applications.GetGoodputKbps();
    const Statistics statistics = m_charging.GetStatistics();
    const ServiceQuality quality = MeasureQuality(traffic, applications, statistics.total);
    result.Merge(QualityToJson(quality));
    Output(result, statistics, quality);
}

void
Experiment::AddSettings(Json& result) const
{
    result["config"]["scenario"] = m_scenario;
    result["config"]["device"] =
        CostTable::Load(m_device)->GetName(); // Apart from the access point's.
    result["config"].Merge(m_options.GetSettings());
    result["config"].Merge(ownSettings);
    result["config"].Merge(deployment.Describe());
    if (traffic.transport == "voip")
    {
        result["config"]["delay_budget"] = traffic.delayBudgetMs;
    }
    result["config"]["run"] = RngSeedManager::GetRun(); // --RngRun sets it too.
}

void
Experiment::Output(const Json& result,
                   const Statistics& statistics,
                   const ServiceQuality& quality) const
{
    if (m_json)
    {
        result.Write(std::cout);
    }
    else
    {
        std::cout << m_scenario << " on " << network.radio << " with " << network.routing
                  << " routing, run " << RngSeedManager::GetRun() << ": "
                  << (m_protocol == "none" ? "no charging"
                                           : m_protocol + " with " + CanonicalScheme(m_scheme) +
                                                 " on " + CostTable::Load(m_device)->GetName())
                  << "\n\n";
        PrintSummary(std::cout, statistics, quality);
    }
    if (!m_resultFile.empty())
    {
        WriteJsonFile(m_resultFile, result);
    }
}

} // namespace ns3::charging
