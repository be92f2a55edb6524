// SPDX-License-Identifier: GPL-2.0-only

#include "charging-helper.h"

#include "charging-install-checks.h"
#include "charging-nearest-node.h"
#include "charging-network.h"

#include "ns3/charging-bundle-policy.h"
#include "ns3/charging-cheats.h"
#include "ns3/charging-flow-reporter.h"
#include "ns3/charging-hash-chain-policy.h"
#include "ns3/charging-k-time-policy.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-result.h"
#include "ns3/charging-uplink.h"
#include "ns3/flow-monitor-helper.h"
#include "ns3/nuglets.h"
#include "ns3/pay-per-forward.h"
#include "ns3/salem.h"
#include "ns3/scp.h"
#include "ns3/simulator.h"
#include "ns3/sprite.h"

#include <cmath>
#include <filesystem>
#include <utility>

namespace ns3::charging
{

namespace
{

using ShortNames = std::map<std::string, TypeId>;

/// @return A factory for the type that is a @p base and has the short or full @p name; @p what
/// names it in errors.
ObjectFactory
FindType(const std::string& what,
         const std::string& name,
         const ShortNames& shortNames,
         TypeId base,
         const std::string& otherChoice = "")
{
    std::vector<std::string> choices;
    for (const auto& [shortName, type] : shortNames)
    {
        if (name == shortName)
        {
            return ObjectFactory(type.GetName());
        }
        choices.push_back(shortName);
    }
    if (TypeId type;
        TypeId::LookupByNameFailSafe(name, &type) && type.IsChildOf(base) && type.HasConstructor())
    {
        return ObjectFactory(type.GetName());
    }
    throw ConfigError("unknown " + what + " '" + name + "'; choose " + JoinNames(choices) +
                      otherChoice + ", or the TypeId of a subclass of " + base.GetName());
}

std::string
GetShortName(TypeId type, const ShortNames& shortNames)
{
    for (const auto& entry : shortNames)
    {
        if (entry.second == type)
        {
            return entry.first;
        }
    }
    return type.GetName();
}

} // namespace

ChargingHelper::ChargingHelper()
    : m_network(std::make_shared<Network>())
{
    SelectProtocol("scp");
    SelectSigning("every");
}

void
ChargingHelper::SelectProtocol(const std::string& name)
{
    RequireNothingInstalled("protocol");
    const ShortNames names{{"scp", Scp::GetTypeId()},
                           {"sprite", Sprite::GetTypeId()},
                           {"salem", Salem::GetTypeId()},
                           {"nuglets", Nuglets::GetTypeId()},
                           {"pay-per-forward", PayPerForward::GetTypeId()}};
    m_design.protocol = name == "none"
                            ? ObjectFactory()
                            : FindType("protocol", name, names, Protocol::GetTypeId(), ", none");
    m_design.protocolName =
        name == "none" ? name : GetShortName(m_design.protocol.GetTypeId(), names);
}

void
ChargingHelper::SelectSigning(const std::string& name)
{
    RequireNothingInstalled("signing policy");
    const ShortNames names{{"every", SigningPolicy::GetTypeId()},
                           {"bundle", BundlePolicy::GetTypeId()},
                           {"k-time", KTimePolicy::GetTypeId()},
                           {"hash-chain", HashChainPolicy::GetTypeId()}};
    m_design.signing = FindType("signing policy", name, names, SigningPolicy::GetTypeId());
    m_design.signingName = GetShortName(m_design.signing.GetTypeId(), names);
}

void
ChargingHelper::SelectCertificates(const std::string& name)
{
    RequireNothingInstalled("certificates");
    if (name != "pre-installed" && name != "exchanged")
    {
        throw ConfigError("unknown certificates '" + name + "'; choose pre-installed or exchanged");
    }
    m_design.membership =
        name == "exchanged" ? ObjectFactory("ns3::charging::Membership") : ObjectFactory();
}

void
ChargingHelper::SetCredit(double opening, std::optional<double> limit)
{
    RequireNothingInstalled("credit");
    for (double credits : {opening, limit.value_or(0)})
    {
        if (std::isnan(credits) || credits < 0 || credits > 1e12)
        {
            throw ConfigError("an opening balance or credit limit must be from 0 to 1e12 credits");
        }
    }
    m_design.openingBalance = opening;
    m_design.creditLimit = limit;
    m_network->ledger->SetCredit(ToMicroCredits(opening),
                                 limit ? std::optional(ToMicroCredits(*limit)) : std::nullopt);
}

void
ChargingHelper::SetDevice(const std::string& device)
{
    Ptr<const CostTable> chosen = CostTable::Load(device);
    m_design.isDeviceNew = true;
    const auto getFileName = [](const CostTable& table) {
        return std::filesystem::path(table.GetName()).filename();
    };
    for (const auto& [name, table] : m_network->devices)
    {
        if (getFileName(*table) == getFileName(*chosen) &&
            CostTableToJson(*table) == CostTableToJson(*chosen))
        {
            chosen = table; // One file under two spellings is one device.
        }
    }
    m_design.cpus.SetTable(chosen);
}

void
ChargingHelper::SetScheme(const std::string& scheme)
{
    if (CanonicalScheme(scheme) != m_design.scheme)
    {
        RequireNothingInstalled("scheme");
    }
    m_design.scheme = CanonicalScheme(scheme);
}

void
ChargingHelper::SetCrypto(const std::string& mode)
{
    RequireNothingInstalled("crypto mode");
    m_design.mode = ParseCryptoMode(mode);
}

void
ChargingHelper::ExemptPort(uint16_t port)
{
    m_design.exemptPorts.insert(port);
    for (const auto& entry : m_network->nodes)
    {
        entry.second.node->GetObject<Layer>()->ExemptPort(port);
    }
}

void
ChargingHelper::RequireNothingInstalled(const std::string& setting) const
{
    if (m_network->registry)
    {
        throw ConfigError("set the " + setting +
                          " before the first Install: all nodes of a network share it");
    }
}

void
ChargingHelper::Install(const NodeContainer& nodes)
{
    m_network->Install(nodes, m_design);
    m_design.isDeviceNew = false;
}

ObjectFactory
ChargingHelper::FindBehaviour(const std::string& name)
{
    return name == "honest" ? ObjectFactory("ns3::charging::Behaviour")
                            : FindType("behaviour",
                                       name,
                                       GetBuiltInBehaviours(),
                                       Behaviour::GetTypeId(),
                                       ", honest");
}

void
ChargingHelper::InstallBehaviour(const NodeContainer& nodes, const ObjectFactory& factory)
{
    Network& network = GetNetwork();
    const bool isHonest = factory.GetTypeId() == Behaviour::GetTypeId();
    const std::string name =
        isHonest ? "" : GetShortName(factory.GetTypeId(), GetBuiltInBehaviours());
    std::vector<std::pair<Network::Entry*, Ptr<Behaviour>>> checked;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        Network::Entry& entry = network.Find(*node, "SetBehaviour");
        const auto behaviour = factory.Create<Behaviour>();
        const bool forgesMessages = entry.node->GetObject<Signer>() && behaviour->ForgesMessages();
        if (!isHonest && !forgesMessages && !behaviour->AppliesTo(PeekPointer(entry.protocol)))
        {
            throw ConfigError(
                "the behaviour " + name + " means nothing under the protocol " +
                m_design.protocolName +
                (behaviour->ForgesMessages() && !entry.protocol
                     ? " while nothing is signed; install signed routing or broadcasts first"
                     : ""));
        }
        behaviour->Attach(*node);
        behaviour->Validate();
        if (entry.protocol && entry.node->GetObject<Layer>()->IsInitialized())
        {
            behaviour->RequireReady();
        }
        checked.emplace_back(&entry, behaviour);
    }
    for (const auto& [entry, behaviour] : checked)
    {
        entry->behaviour = name;
        entry->node->GetObject<Layer>()->SetBehaviour(behaviour);
        network.registry->GetMember(entry->node->GetId()).isCertified = behaviour->Registers();
        network.tracker->WatchBehaviour(behaviour);
    }
}

NodeContainer
ChargingHelper::DrawNodes(const NodeContainer& nodes, double share, int64_t stream)
{
    if (std::isnan(share) || share < 0 || share > 1)
    {
        throw ConfigError("a share of the nodes must be from 0 to 1");
    }
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(stream);
    std::vector<Ptr<Node>> left(nodes.Begin(), nodes.End());
    NodeContainer drawn; // A larger share draws the same nodes first.
    while (drawn.GetN() < std::lround(share * nodes.GetN()))
    {
        const auto next = left.begin() + random->GetInteger(0, left.size() - 1);
        drawn.Add(*next);
        left.erase(next);
    }
    return drawn;
}

void
ChargingHelper::SetAccessPoint(const NodeContainer& nodes)
{
    Network& network = GetUnstartedNetwork("SetAccessPoint");
    std::vector<uint32_t> ids;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        network.Find(*node, "SetAccessPoint");
        ids.push_back((*node)->GetId());
    }
    if (ids.empty())
    {
        throw ConfigError("SetAccessPoint needs a node");
    }
    Registry& registry = *network.registry;
    for (const auto& entry : network.nodes)
    {
        registry.GetMember(entry.first).isAccessPoint =
            std::count(ids.begin(), ids.end(), entry.first) > 0;
    }
    registry.accessPoint = &registry.GetMember(ids.front());
    registry.findAccessPoint =
        [&registry, nearest = NearestNode(ids)](const Member& member) mutable -> const Member& {
        return registry.GetMember(nearest.Find(member.nodeId));
    };
    if (network.networkOperator)
    {
        network.networkOperator->ExpectLateReports();
    }
}

void
ChargingHelper::SetJoinTime(Ptr<Node> node, Time time)
{
    Network& network = GetUnstartedNetwork("SetJoinTime");
    if (network.Find(node, "SetJoinTime").protocol && !node->GetObject<Membership>())
    {
        throw ConfigError("a node can join during the run only where certificates are exchanged");
    }
    network.registry->GetMember(node->GetId()).joinTime = time;
    if (network.networkOperator)
    {
        node->GetObject<Layer>()->AwaitJoining();
    }
}

void
ChargingHelper::SetPrice(Ptr<Node> node, double credits)
{
    const auto protocol =
        DynamicCast<PayPerForward>(GetUnstartedNetwork("SetPrice").Find(node, "SetPrice").protocol);
    if (!protocol)
    {
        throw ConfigError("only under pay-per-forward do relays set their own prices");
    }
    protocol->SetPrice(credits);
}

void
ChargingHelper::AttachBatteries(const ns3energy::EnergySourceContainer& sources)
{
    Network& network = GetNetwork();
    for (auto source = sources.Begin(); source != sources.End(); ++source)
    {
        Network::Entry& entry = network.Find((*source)->GetNode(), "AttachBatteries");
        if (!network.KnowsCpuEnergy(entry))
        {
            throw ConfigError("the table " + entry.device + " has no sign_mj and verify_mj for " +
                              m_design.scheme +
                              "; add them, or derive energy from time with --cpu-power-mw (the "
                              "attribute CpuPowerMw)");
        }
    }
    CpuHelper::AttachBatteries(sources);
}

int64_t
ChargingHelper::AssignStreams(const NodeContainer& nodes, int64_t stream)
{
    int64_t used = CpuHelper::AssignStreams(nodes, stream);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto protocol = m_network->Find(*node, "AssignStreams").protocol)
        {
            used += protocol->AssignStreams(stream + used);
        }
        if (const auto membership = (*node)->GetObject<Membership>())
        {
            used += membership->AssignStreams(stream + used);
        }
    }
    return used;
}

void
ChargingHelper::EnableFlowMonitor(FlowMonitorHelper& flowMonitor)
{
    if (std::exchange(m_network->hasFlowMonitor, true))
    {
        throw ConfigError("EnableFlowMonitor has been called already; a network takes one monitor");
    }
    const auto monitor = flowMonitor.GetMonitor(); // It makes the classifier.
    Observe(Create<FlowReporter>(PeekPointer(m_network->tracker),
                                 monitor,
                                 DynamicCast<Ipv4FlowClassifier>(flowMonitor.GetClassifier())));
    m_network->warnings->ExpectFlowMonitor();
}

Ptr<Series>
ChargingHelper::EnableSeries(Time interval, Time start)
{
    Network& network = GetUnstartedNetwork("EnableSeries");
    if (network.series || !interval.IsStrictlyPositive() || start.IsStrictlyNegative())
    {
        throw ConfigError("a network takes one series, whose interval is above zero and whose "
                          "start is not below");
    }
    network.series = Create<Series>(start, interval, [known = std::weak_ptr(m_network)] {
        const auto alive = known.lock();
        return alive ? alive->ReadLevels() : std::map<std::string, double>();
    });
    network.series->Start();
    Observe(network.series);
    return network.series;
}

void
ChargingHelper::AddMetric(const std::string& name, std::function<double()> read)
{
    const bool isPlain =
        !name.empty() &&
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
    if (!isPlain || !m_network->metrics.emplace(name, std::move(read)).second)
    {
        throw ConfigError(
            "a metric needs a name of its own, of small letters, digits and underscores, not '" +
            name + "'");
    }
}

void
ChargingHelper::RequireReady() const
{
    for (const auto& [id, entry] : GetNetwork().nodes)
    {
        GetNetwork().RequireReady(entry);
    }
}

void
ChargingHelper::Observe(Ptr<Sink> sink)
{
    m_network->stream->sinks.push_back(sink);
}

Network&
ChargingHelper::GetNetwork() const
{
    if (m_network->nodes.empty())
    {
        throw ConfigError("charging is installed on no node; call Install first");
    }
    if (m_network->nodes.begin()->second.node->GetNDevices() == 0)
    {
        throw ConfigError(
            "the simulation is gone; settle and read results before Simulator::Destroy");
    }
    return *m_network;
}

Network&
ChargingHelper::GetUnstartedNetwork(const std::string& setting) const
{
    Network& network = GetNetwork();
    if (Simulator::Now().IsStrictlyPositive())
    {
        throw ConfigError("call " + setting + " before the simulation starts");
    }
    return network;
}

bool
ChargingHelper::IsDrained() const
{
    const Network& network = GetNetwork();
    for (const auto& [id, entry] : network.nodes)
    {
        if (entry.protocol && entry.node->GetObject<Cpu>()->IsPowered() &&
            (!entry.protocol->IsIdle() || entry.node->GetObject<Uplink>()->CountWaiting() > 0))
        {
            return false;
        }
    }
    return !network.tracker->records.HasPacketsInFlight() && network.broadcasts->IsQuiet();
}

void
ChargingHelper::Settle()
{
    GetNetwork().warnings->CheckTraffic();
    for (const auto& [id, entry] : GetNetwork().nodes)
    {
        if (entry.protocol)
        {
            entry.protocol->CloseAccounts();
            entry.node->GetObject<Uplink>()->Settle();
        }
    }
}

Ptr<Ledger>
ChargingHelper::GetLedger() const
{
    return m_network->ledger;
}

double
ChargingHelper::GetBalance(Ptr<const Node> node) const
{
    return ToCredits(m_network->ledger->GetBalance(node->GetId()));
}

double
ChargingHelper::GetOperatorBalance() const
{
    return ToCredits(m_network->ledger->GetBalance(Ledger::OPERATOR));
}

Statistics
ChargingHelper::GetStatistics() const
{
    return GetNetwork().GetStatistics();
}

Json
ChargingHelper::Describe() const
{
    return GetNetwork().Describe(m_design);
}

Json
ChargingHelper::GetResult(const Statistics& statistics) const
{
    Json result = Describe();
    result.Merge(StatisticsToJson(statistics, *m_network->registry));
    if (m_network->devices.size() > 1)
    {
        size_t row = 0;
        for (const auto& entry : m_network->nodes)
        {
            result["nodes"].At(row++)["device"] = entry.second.device;
        }
    }
    return result;
}

void
ChargingHelper::WriteResult(const std::string& path)
{
    Settle();
    WriteJsonFile(path, GetResult(GetStatistics()));
}

} // namespace ns3::charging
