// SPDX-License-Identifier: GPL-2.0-only

#include "charging-helper.h"

#include "charging-install-checks.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-node-monitor.h"
#include "ns3/charging-packet-tracker.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-result.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/source-routing.h"

#include <iostream>

namespace ns3::charging
{

/// The parts that all nodes of one helper share.
struct ChargingHelper::Network
{
    /// An installed node.
    struct Entry
    {
        Ptr<Node> node;           ///< The node
        Ptr<Protocol> protocol;   ///< Null under "none"
        Ptr<NodeMonitor> monitor; ///< Counts its work
        std::string device;       ///< Its cost table's name
    };

    Ptr<Registry> registry;                              ///< Made by the first Install
    Ptr<Operator> networkOperator;                       ///< Likewise; null under "none"
    Ptr<Ledger> ledger{CreateObject<Ledger>()};          ///< The accounts
    Ptr<PacketTracker> tracker{Create<PacketTracker>()}; ///< The packets' fates
    std::map<uint32_t, Entry> nodes;                     ///< By id
    std::map<std::string, Ptr<const CostTable>> devices; ///< Those in use, by name
};

ChargingHelper::ChargingHelper()
    : m_device(CostTable::Load("zaurus")),
      m_network(std::make_shared<Network>())
{
    SelectProtocol("scp");
}

void
ChargingHelper::SelectProtocol(const std::string& name)
{
    RequireNothingInstalled("protocol");
    static const std::map<std::string, std::string> shortNames{{"scp", "ns3::charging::Scp"},
                                                               {"sprite", "ns3::charging::Sprite"}};
    ObjectFactory factory;
    if (name != "none")
    {
        TypeId type;
        if (!TypeId::LookupByNameFailSafe(shortNames.count(name) > 0 ? shortNames.at(name) : name,
                                          &type) ||
            !type.IsChildOf(Protocol::GetTypeId()) || !type.HasConstructor())
        {
            throw ConfigError("unknown protocol '" + name +
                              "'; choose scp, sprite, none, or the TypeId of a subclass of "
                              "ns3::charging::Protocol");
        }
        factory.SetTypeId(type);
    }
    m_protocol = factory;
    m_protocolName = name;
    for (const auto& [shortName, typeName] : shortNames)
    {
        if (name == typeName)
        {
            m_protocolName = shortName;
        }
    }
}

ObjectFactory&
ChargingHelper::GetProtocolFactory()
{
    if (!m_protocol.IsTypeIdSet())
    {
        throw ConfigError("the protocol none has no attributes");
    }
    return m_protocol;
}

void
ChargingHelper::SetDevice(const std::string& device)
{
    m_device = CostTable::Load(device);
}

void
ChargingHelper::SetScheme(const std::string& scheme)
{
    if (CanonicalScheme(scheme) != m_scheme)
    {
        RequireNothingInstalled("scheme");
    }
    m_scheme = CanonicalScheme(scheme);
}

void
ChargingHelper::SetCrypto(const std::string& mode)
{
    RequireNothingInstalled("crypto mode");
    if (mode != "real" && mode != "modelled")
    {
        throw ConfigError("unknown crypto mode '" + mode + "'; choose real or modelled");
    }
    m_mode = mode == "real" ? CryptoMode::REAL : CryptoMode::MODELLED;
}

void
ChargingHelper::ExemptPort(uint16_t port)
{
    m_exemptPorts.insert(port);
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
    Network& network = *m_network;
    const auto addresses = CheckNodes(nodes);
    const auto sample = m_protocol.IsTypeIdSet() ? m_protocol.Create<Protocol>() : nullptr;
    const auto [scheme, mode] = sample ? ResolveScheme(*m_device, m_scheme, m_mode)
                                       : std::pair(Scheme{}, CryptoMode::MODELLED);
    if (sample)
    {
        sample->Validate();
    }
    m_device->GetKeyedHashCost();
    if (!network.registry)
    {
        if (sample && mode != m_mode)
        {
            std::cerr << "warning: OpenSSL cannot make " << scheme.signatureBytes << "-byte "
                      << scheme.name << " signatures here, so they are modelled\n";
        }
        network.registry = Create<Registry>(scheme, mode);
        network.networkOperator =
            sample ? sample->CreateOperator(network.registry, network.ledger) : nullptr;
    }
    else if (scheme.signatureBytes != network.registry->GetScheme().signatureBytes)
    {
        throw ConfigError("the table " + m_device->GetName() + " gives " + scheme.name +
                          " another signature_bytes than the earlier nodes' table");
    }
    network.devices[m_device->GetName()] = m_device;

    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const Ptr<Node> node = nodes.Get(i);
        network.registry->Add(node->GetId(), addresses[i]);
        const auto cpu = CreateObject<Cpu>();
        cpu->SetCostTable(m_device);
        node->AggregateObject(cpu);
        const auto layer = CreateObject<Layer>();
        node->AggregateObject(layer);
        const auto protocol = sample ? m_protocol.Create<Protocol>() : nullptr;
        if (protocol)
        {
            node->AggregateObject(protocol);
            protocol->Attach(node, network.registry, network.networkOperator);
        }
        layer->Attach(node, network.registry, protocol);
        if (SourceRouting* routing = PeekPointer(node->GetObject<SourceRouting>()))
        {
            layer->UseSourceRouting({SourceRouting::PROT_NUMBER,
                                     [routing](Ipv4Address to) { return routing->FindRoute(to); },
                                     SourceRouting::PinRoute});
        }
        for (uint16_t port : m_exemptPorts)
        {
            layer->ExemptPort(port);
        }

        const auto monitor = Create<NodeMonitor>();
        monitor->Watch(node);
        network.tracker->Watch(node);
        network.nodes[node->GetId()] = {node, protocol, monitor, m_device->GetName()};
    }
}

int64_t
ChargingHelper::AssignStreams(const NodeContainer& nodes, int64_t stream)
{
    int64_t used = 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (m_network->nodes.count((*node)->GetId()) == 0)
        {
            throw ConfigError("node " + std::to_string((*node)->GetId()) +
                              " has no charging; call Install before AssignStreams");
        }
        used += (*node)->GetObject<Cpu>()->AssignStreams(stream + used);
    }
    return used;
}

const ChargingHelper::Network&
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

bool
ChargingHelper::IsDrained() const
{
    const Network& network = GetNetwork();
    for (const auto& entry : network.nodes)
    {
        if (entry.second.protocol && !entry.second.protocol->IsIdle())
        {
            return false;
        }
    }
    return !network.tracker->HasPacketsInFlight();
}

void
ChargingHelper::Settle()
{
    for (const auto& entry : GetNetwork().nodes)
    {
        if (entry.second.protocol)
        {
            entry.second.protocol->UploadReports();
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
    const Network& network = GetNetwork();
    Statistics statistics;
    network.tracker->Summarize(statistics);
    Usage billable;
    for (const auto& [id, entry] : network.nodes)
    {
        statistics.nodes[id] = entry.monitor->Get();
        statistics.nodes[id].balance = network.ledger->GetBalance(id);
        statistics.controlMessages += entry.monitor->GetControlMessages();
        if (entry.protocol)
        {
            billable.packets += entry.protocol->GetBillable().packets;
            billable.bytes += entry.protocol->GetBillable().bytes;
            statistics.pricesBytes = entry.protocol->PricesBytes();
        }
    }
    if (const auto& networkOperator = network.networkOperator)
    {
        const Usage billed = statistics.billed = networkOperator->GetBilled();
        statistics.unbilled = {billable.packets - std::min(billable.packets, billed.packets),
                               billable.bytes - std::min(billable.bytes, billed.bytes)};
        statistics.reports = networkOperator->GetReportCount();
        statistics.refusedReports = networkOperator->GetRefusedCount();
    }
    statistics.operatorBalance = network.ledger->GetBalance(Ledger::OPERATOR);
    return statistics;
}

Json
ChargingHelper::Describe() const
{
    const auto& nodes = m_network->nodes;
    const Ptr<Node> first = nodes.empty() ? nullptr : nodes.begin()->second.node;
    const auto devices =
        first ? m_network->devices : decltype(Network::devices){{m_device->GetName(), m_device}};

    Json config;
    config["protocol"] = m_protocolName;
    config["scheme"] = Json();
    config["crypto"] = Json();
    config["device"] = devices.size() == 1 ? devices.begin()->first : "mixed";
    if (m_protocol.IsTypeIdSet())
    {
        const auto protocol = first ? first->GetObject<Protocol>() : m_protocol.Create<Protocol>();
        protocol->Validate();
        const auto [scheme, mode] = ResolveScheme(*devices.begin()->second, m_scheme, m_mode);
        config["scheme"] = scheme.name;
        config["crypto"] = mode == CryptoMode::REAL ? "real" : "modelled";
        config["signature_bytes"] = scheme.signatureBytes;
        config.Merge(AttributesToJson(*protocol));
        config.Merge(AttributesToJson(*(first ? first->GetObject<Cpu>() : CreateObject<Cpu>())));
    }
    if (!m_exemptPorts.empty())
    {
        config["exempt_ports"] = Json::Array();
        for (uint16_t port : m_exemptPorts)
        {
            config["exempt_ports"].Append(port);
        }
    }
    config["seed"] = RngSeedManager::GetSeed();
    config["run"] = RngSeedManager::GetRun();
    config["module_version"] = GetModuleVersion();
    config["ns3_version"] = GetNs3Version();

    Json result;
    result["format"] = RESULT_FORMAT;
    result["config"] = config;
    for (const auto& [name, table] : devices)
    {
        result["cost_tables"][name] = CostTableToJson(*table);
    }
    return result;
}

Json
ChargingHelper::GetResult()
{
    Settle();
    Json result = Describe();
    result.Merge(StatisticsToJson(GetStatistics(), *m_network->registry));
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
    WriteJsonFile(path, GetResult());
}

} // namespace ns3::charging
