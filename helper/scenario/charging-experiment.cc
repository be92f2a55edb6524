// SPDX-License-Identifier: GPL-2.0-only

#include "charging-experiment.h"

#include "charging-bench.h"
#include "charging-progress.h"
#include "charging-summary.h"

#include "ns3/charging-attribute-options.h"
#include "ns3/charging-broadcast-traffic.h"
#include "ns3/charging-broadcaster.h"
#include "ns3/charging-frame-sizes.h"
#include "ns3/charging-link-list.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/charging-result.h"
#include "ns3/charging-route-counter.h"
#include "ns3/charging-scheduler.h"
#include "ns3/charging-trace-checks.h"
#include "ns3/charging-traveller.h"
#include "ns3/config.h"
#include "ns3/disk-net-device.h"
#include "ns3/disk-timing.h"
#include "ns3/global-value.h"
#include "ns3/mobility-model.h"
#include "ns3/node-list.h"
#include "ns3/rng-seed-manager.h"

#include <cmath>
#include <iostream>

namespace ns3::charging
{

namespace
{

/// The statistics keep the delay of each.
constexpr double MAX_MESSAGES = 5e7;

/// 20 ms of G.711 under an RTP header, which makes the study's 200 bytes with UDP and IP.
constexpr uint32_t G711_BYTES = 172;
constexpr double G711_RATE = 50;

/// OLSR and DSDV fill their tables unasked, and by then deliver as much as they ever will.
/// A user's own routing may need that too.
constexpr double PROACTIVE_WARM_UP_SECONDS = 30;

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
ConnectionsToJson(const std::vector<Connection>& connections, bool areBroadcast)
{
    Json rows = Json::Array();
    for (const auto& connection : connections)
    {
        Json row;
        row["source"] = connection.source;
        row["destination"] = areBroadcast ? Json() : Json(connection.destination);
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
      m_routings(routings),
      m_warmUp(warmUpSeconds)
{
    GlobalValue::Bind("SchedulerType", TypeIdValue(TwoHeapScheduler::GetTypeId()));
    network.routing = routings.front();

    options.AddText(
        "protocol",
        "Charging protocol: scp, sprite, salem, nuglets, pay-per-forward, none, or a TypeId",
        m_protocol);
    options
        .AddText("scheme",
                 "Signature scheme: a row of the cost table, such as rsa-1024; without charging, "
                 "also none",
                 m_scheme)
        .OnlyWithCharging();
    options.AddFile("device", "Cost table: a built-in one, or a CSV file", m_device).Unrecorded();
    options.AddText("crypto", "Signatures: real, or modelled (faster, same results)", m_crypto)
        .OneOf(std::vector<std::string>{"real", "modelled"})
        .OnlyWithCharging();
    options.AddExtension();
    m_radio.AddOptions(options, network);
    options.AddText("routing",
                    "Routing: " + JoinNames(routings) +
                        ", or a TypeId; shortest is ideal, and knows all positions",
                    network.routing);
    options.Add("route-metric",
                "What source and shortest routing minimise",
                network.routeMetric,
                {"hops", "etx", "price"});
    options.Add("traffic",
                "Traffic",
                traffic.transport,
                {"udp", "echo", "tcp", "voip", "beacon", "flood"});
    options.Add("packet-size", "Application bytes in a packet", traffic.messageBytes, 1, 60000)
        .In("bytes");
    options.Add("rate", "Packets a second in each flow", traffic.rate, 1e-5, 100000)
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
    options
        .Add("warm-up",
             "Seconds before traffic starts; under OLSR, DSDV and your own routing by default at "
             "least 30",
             m_warmUp,
             0,
             1e6)
        .In("s");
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
    m_messages.AddOptions(options, traffic);
    deployment.AddOptions(options);
    m_extras.AddOptions(options);

    options
        .AddText("pcap", "Capture frames in files whose names start with this", network.pcapPrefix)
        .NotForSweeps("the runs would overwrite each other's files; use simulate");
    options.AddText("result", "Also write the result as JSON to this file", m_resultFile)
        .NotForSweeps("every result is stored under --out");
    options
        .AddSwitch(
            "routes",
            "Add the routes of the delivered packets to the result, and links that are not perfect",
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
    m_radio.Apply();
    if (traffic.transport == "voip")
    {
        traffic.messageBytes =
            m_options.WasGiven("packet-size") ? traffic.messageBytes : G711_BYTES;
        traffic.rate = m_options.WasGiven("rate") ? traffic.rate : G711_RATE;
    }
    if (traffic.IsBroadcast())
    {
        network.broadcastsAtLinkRate = true;
        m_protocol = m_options.WasGiven("protocol") ? m_protocol : "none";
    }
    if (!m_options.WasGiven("routing") && network.routing == "aodv" &&
        (traffic.IsBroadcast() || network.radio == "lora" || network.routeMetric == "etx"))
    { // It is silent while no one asks for a route, has no fixed timers, and knows ETX.
        network.routing = "source";
    }
    const double slowdown = network.GetTiming().GetSlowdown();
    m_drain = m_options.WasGiven("drain") ? m_drain : m_drain * slowdown;
    const bool isOwn = std::count(m_routings.begin(), m_routings.end(), network.routing) == 0;
    // ns-3's and the module's own classes need the settings that go with their short names.
    if (TypeId type;
        isOwn && !(network.routing.rfind("ns3::", 0) != 0 &&
                   TypeId::LookupByNameFailSafe(network.routing, &type) &&
                   type.IsChildOf(Ipv4RoutingProtocol::GetTypeId()) && type.HasConstructor()))
    {
        throw ConfigError("--routing must be one of " + JoinNames(m_routings) +
                          ", or the TypeId of your own Ipv4RoutingProtocol outside ns3::, not '" +
                          network.routing + "'");
    }
    if (!m_options.WasGiven("warm-up") &&
        (isOwn || network.routing == "olsr" || network.routing == "dsdv"))
    {
        m_warmUp = std::max(m_warmUp, PROACTIVE_WARM_UP_SECONDS) * slowdown;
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
    if (network.dutyCycle < 100 && duration < 3600)
    { // A radio may spend its hour's share at once, so a shorter run would never meet the limit.
        throw ConfigError("--duty-cycle counts over an hour, so it needs traffic for at least "
                          "3600 s; raise --duration");
    }
    if (m_check)
    {
        network.pcapPrefix.clear();
    }
    m_charging.SetProtocol(m_protocol);
    m_messages.Check(network, m_protocol);
    m_charging.SetScheme(m_scheme);
    m_charging.SetCrypto(m_crypto);
    const auto table = CostTable::Load(m_device);
    if (m_scheme == "none" && m_protocol != "none")
    {
        throw ConfigError("--scheme none needs --protocol none");
    }
    if (m_protocol == "none" && !m_messages.IsWanted() && m_options.WasGiven("scheme") &&
        m_scheme != "none")
    {
        table->GetSignatureCost(m_scheme); // A mistake, even where it is unused.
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
    deployment.hotspot.Resolve(nodes, !traffic.IsBroadcast());
    CheckTrace(nodes, m_options, deployment.hotspot.GetNodes(), GetStart(), GetEnd());
    network.mayBypassStack = network.mayBypassStack && !m_options.WasGiven("extension");
    const auto interfaces = BuildNetwork(nodes, network);
    Traveller::KeepApart(nodes,
                         FindLinkModel(*nodes.Get(0)->GetDevice(0))->GetHorizon(network.radius));
    deployment.Install(m_charging, nodes, m_device);
    m_messages.Install(nodes, m_scheme, m_crypto);
    deployment.Complete(m_charging, nodes, GetStart(), GetEnd());
    const auto series = m_extras.Install(m_charging, nodes, GetStart(), duration + m_drain);
    const auto relays = [](Ptr<Node> node) { return node->GetObject<Broadcaster>()->relays; };
    if (traffic.transport == "beacon" && !std::all_of(nodes.Begin(), nodes.End(), relays))
    {
        throw ConfigError(
            "no node passes beacons on, so a --cheat that drops would have no effect");
    }
    if (!m_resultFile.empty()) // All files have been read by now.
    {
        RequireWritable(m_resultFile);
    }
    if (m_check)
    {
        Json settings = m_charging.Describe();
        AddSettings(settings);
        settings["frames"] = DescribeFrames();
        settings.Write(std::cout);
        return;
    }
    deployment.hotspot.Redirect(connections);
    Traffic applications(traffic, nodes, interfaces, connections, Seconds(duration));
    deployment.hotspot.Connect(connections, applications);
    applications.AddTo(series);
    const auto routes = Create<RouteCounter>();
    if (m_countsRoutes)
    {
        m_charging.Observe(routes);
    }
    uint64_t frames = 0;
    if (network.radio == "wifi")
    {
        Config::ConnectWithoutContext("/NodeList/*/DeviceList/0/$ns3::WifiNetDevice/Mac/MacRx",
                                      MakeListener([&frames](Ptr<const Packet>) { ++frames; }));
    }

    const auto startPositions = GetPositions(nodes);
    {
        const Progress progress(GetEnd());
        RunFor(GetEnd());
    }
    const auto endPositions = GetPositions(nodes);
    const Json links = m_countsRoutes ? ListLinks(nodes) : Json();
    const auto loads = MeasureCpuLoads(nodes, GetStart());
    Drain(m_charging, applications, Seconds(m_drain));
    m_charging.Settle();
    Statistics statistics = m_charging.GetStatistics();
    if (statistics.broadcast)
    {
        AddLoads(*statistics.broadcast, traffic, nodes, loads);
    }

    Json result = m_charging.GetResult(statistics);
    AddSettings(result);
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        Json& row = result["nodes"].At(i);
        const auto topology = Topology::Of(*nodes.Get(i));
        if (!topology || topology->GetSite(i).place)
        {
            row["start_position"] = startPositions[i];
            row["end_position"] = endPositions[i];
        }
        if (topology)
        {
            row["label"] = topology->GetSite(i).name;
        }
        const auto disk = DynamicCast<DiskNetDevice>(nodes.Get(i)->GetDevice(0));
        frames += disk ? disk->CountReceived() : 0;
    }
    Traveller::Describe(nodes, GetStart(), GetEnd(), result["nodes"]);
    result["connections"] = ConnectionsToJson(connections, traffic.IsBroadcast());
    if (m_countsRoutes)
    {
        result["routes"] = routes->ToJson();
        result["links"] = links;
    }
    result["frames_received"] = frames;
    result["received_bytes"] = statistics.broadcast
                                   ? statistics.broadcast->receptions * traffic.messageBytes
                                   : applications.GetReceivedBytes();
    const auto goodput = applications.GetGoodputKbps();
    result["goodput_kbps"] = goodput;
    // Over the same time as the goodput, since a scenario knows when its traffic ends.
    const double trafficMs =
        goodput > 0 ? 8.0 * applications.GetReceivedBytes() / *goodput : 1e3 * duration;
    result["throughput_kbps"] = 8.0 * statistics.total.deliveredBytes / trafficMs;
    const ServiceQuality quality = MeasureQuality(traffic, applications, statistics.total);
    result.Merge(QualityToJson(quality));
    Output(result, statistics, quality);
}

std::string
Experiment::DescribeSignatures(const Statistics& statistics) const
{
    const bool signsMessages = m_messages.IsWanted() && m_scheme != "none";
    if (!statistics.isCharged && !signsMessages)
    {
        return traffic.IsBroadcast() ? "no signatures" : "no charging";
    }
    std::set<std::string> devices;
    for (const auto& entry : statistics.nodes)
    {
        if (!entry.second.isAccessPoint ||
            deployment.hotspot.GetNodes().GetN() == statistics.nodes.size())
        {
            devices.insert(
                NodeList::GetNode(entry.first)->GetObject<Cpu>()->GetCostTable()->GetName());
        }
    }
    const std::string what = traffic.IsBroadcast()   ? traffic.transport + "s"
                             : !statistics.isCharged ? "signed routing"
                             : signsMessages         ? m_protocol + " and signed routing"
                                                     : m_protocol;
    const auto protocol = NodeList::GetNode(statistics.nodes.begin()->first)->GetObject<Protocol>();
    const bool signs = signsMessages || protocol->UsesSignatures();
    return what + " with " + (signs ? CanonicalScheme(m_scheme) : "keyed hashes") + " on " +
           JoinNames({devices.begin(), devices.end()});
}

void
Experiment::AddSettings(Json& result) const
{
    result["config"]["scenario"] = m_scenario;
    result["config"].Merge(m_options.GetSettings());
    result["config"]["routing"] = network.routing;
    result["config"].Merge(m_radio.Describe());
    result["config"].Merge(ownSettings);
    result["config"].Merge(deployment.Describe());
    result["config"].Merge(m_messages.Describe());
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
        std::cout << m_scenario << " on " << network.radio << " with "
                  << (network.routing == "shortest" ? "ideal " : "") << network.routing
                  << " routing, run " << RngSeedManager::GetRun() << ": "
                  << DescribeSignatures(statistics) << "\n\n";
        PrintSummary(std::cout, statistics, quality);
    }
    if (!m_resultFile.empty())
    {
        WriteJsonFile(m_resultFile, result);
    }
}

} // namespace ns3::charging
