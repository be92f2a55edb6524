// SPDX-License-Identifier: GPL-2.0-only

#include "charging-network.h"

#include "charging-install-checks.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-error.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-loss-sources.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-node-probe.h"
#include "ns3/charging-result.h"
#include "ns3/charging-route-signer.h"
#include "ns3/charging-signing-policy.h"
#include "ns3/charging-timeout.h"
#include "ns3/charging-uplink.h"
#include "ns3/disk-net-device.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/simulator.h"

#include <iostream>
#include <utility>

namespace ns3::charging
{

namespace
{

/// @return The table of each of @p nodes: that of its CPU, or else the one of @p design.
std::vector<Ptr<const CostTable>>
ChooseTables(const NodeContainer& nodes, const NetworkDesign& design)
{
    std::vector<Ptr<const CostTable>> tables;
    bool isDeviceUsed = nodes.GetN() == 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto cpu = (*node)->GetObject<Cpu>();
        tables.push_back(cpu && cpu->GetCostTable() ? cpu->GetCostTable()
                                                    : design.cpus.GetDevice());
        isDeviceUsed =
            isDeviceUsed || tables.back()->GetName() == design.cpus.GetDevice()->GetName();
    }
    if (design.isDeviceNew && !isDeviceUsed)
    {
        std::cerr << "warning: the device " << design.cpus.GetDevice()->GetName()
                  << " is not used, since each node has a CPU with another table\n";
    }
    return tables.empty() ? std::vector{design.cpus.GetDevice()} : tables;
}

double
FindSlowdown(const NodeContainer& nodes)
{
    double slowdown = 1;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        slowdown = std::max(slowdown, GetSlowdown(**node));
    }
    return slowdown;
}

const char*
NameCryptoMode(const Registry& registry)
{
    return registry.GetMode() == CryptoMode::REAL ? "real" : "modelled";
}

} // namespace

void
Network::Install(const NodeContainer& container, const NetworkDesign& design)
{
    CheckNodes(container);
    const auto tables = ChooseTables(container, design);
    const double slowdown = registry ? m_slowdown : FindSlowdown(container);
    const auto sample =
        design.protocol.IsTypeIdSet() ? design.protocol.Create<Protocol>() : nullptr;
    const auto [scheme, mode] =
        sample ? ResolveSharedScheme(tables,
                                     design.scheme,
                                     design.mode,
                                     registry ? &registry->GetScheme() : nullptr)
               : std::pair(Scheme{}, CryptoMode::MODELLED);
    if (sample)
    {
        StretchTimeouts(*sample, slowdown, design.protocol);
        sample->Validate();
        const auto policy = design.signing.Create<SigningPolicy>();
        for (const auto& table : std::set(tables.begin(), tables.end()))
        {
            policy->Validate(*table, sample->GetSignEvery());
        }
        if (!sample->UsesSignatures() &&
            (design.signingName != "every" || design.membership.IsTypeIdSet()))
        {
            throw ConfigError(design.protocolName +
                              " does not sign, so it has no signing policy and no certificates");
        }
        if (design.membership.IsTypeIdSet())
        {
            Certificate::GetSize(scheme);
        }
    }
    RequireOwnNames(tables, devices);

    if (!registry)
    {
        if (sample)
        {
            WarnIfModelled(scheme, mode, design.mode);
        }
        m_slowdown = slowdown;
        stream->sinks.insert(stream->sinks.begin(), m_totals);
        registry = Create<Registry>(scheme, mode);
        networkOperator = sample ? sample->CreateOperator(registry, ledger) : nullptr;
        m_operatorsAttributes =
            sample ? std::optional(AttributeLog::ReadOwn(*sample)) : std::nullopt;
    }
    for (const auto& table : tables)
    {
        devices[table->GetName()] = table;
    }
    Simulator::ScheduleNow(&Network::Start,
                           shared_from_this(),
                           container); // Before the nodes' own.
    for (uint32_t i = 0; i < container.GetN(); ++i)
    {
        registry->Add(container.Get(i)->GetId(), ListAddresses(*container.Get(i)));
        InstallNode(container.Get(i), design);
    }
}

void
Network::InstallNode(Ptr<Node> node, const NetworkDesign& design)
{
    const auto cpu = design.cpus.Complete(node);
    const auto add = [this, node](Ptr<Object> part, const ObjectFactory& maker = {}) {
        StretchTimeouts(*part, m_slowdown, maker);
        node->AggregateObject(part);
    };
    const auto layer = CreateObject<Layer>();
    layer->SetHardware(cpu, m_slowdown);
    add(layer);
    const auto protocol = networkOperator ? design.protocol.Create<Protocol>() : nullptr;
    if (protocol)
    {
        add(protocol, design.protocol);
        node->AggregateObject(design.signing.Create());
        add(CreateObject<Uplink>());
        if (design.membership.IsTypeIdSet())
        {
            add(design.membership.Create(), design.membership);
        }
        protocol->Attach({PeekPointer(layer),
                          node->GetId(),
                          registry,
                          networkOperator,
                          PeekPointer(node->GetObject<SigningPolicy>()),
                          PeekPointer(node->GetObject<Uplink>()),
                          PeekPointer(node->GetObject<Membership>())});
    }
    layer->Attach(node, registry, protocol);
    if (protocol)
    {
        WatchLosses(node, [own = PeekPointer(protocol)](const Loss& loss) {
            own->NotifyLoss(loss.packet);
        });
    }
    for (uint16_t port : design.exemptPorts)
    {
        layer->ExemptPort(port);
    }

    WatchNode(node, stream);
    tracker->Watch(node);
    // A script may install signed routing and broadcasts before charging, or after it.
    layer->onNewPart = [stream = stream,
                        probe = broadcasts,
                        &node = *node,
                        signs = false,
                        sends = false]() mutable {
        if (const auto routing = node.GetObject<RouteSigner>();
            routing && !std::exchange(signs, true))
        {
            Listen(routing, "Drop", [stream, id = node.GetId()](const char* reason) {
                stream->Emit(&Sink::OnRefusal, id, Refused::MESSAGE, reason);
            });
        }
        if (node.GetObject<Broadcaster>() && !std::exchange(sends, true))
        {
            probe->Watch(&node);
        }
    };
    layer->onNewPart();
    warnings->Watch(node);
    nodes[node->GetId()] = {node, protocol, cpu->GetCostTable()->GetName(), ""};
}

void
Network::Start(std::shared_ptr<Network> self, NodeContainer nodes)
{
    NodeContainer broadcasters;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if ((*node)->GetObject<Broadcaster>())
        {
            broadcasters.Add(*node);
        }
        Entry& entry = self->nodes.at((*node)->GetId());
        entry.knewCpuEnergy = self->KnowsCpuEnergy(entry);
        if (entry.protocol && !entry.knewCpuEnergy)
        { // A CpuHelper may have attached a battery.
            (*node)->GetObject<Cpu>()->RequireEnergy(
                *self->devices.at(entry.device)->Find(self->registry->GetScheme().name));
        }
        self->RequireReady(entry);
        if (self->m_attributes.Start(*node) && entry.protocol)
        {
            self->Validate(entry);
            self->UpdateOperator(*entry.protocol);
        }
        const auto watcher = CreateObject<AttributeWatcher>();
        watcher->onChange = [network = self->weak_from_this(), &entry] {
            if (const auto alive = network.lock())
            {
                alive->Validate(entry);
                alive->m_attributes.NoteChange(*entry.node);
            }
        };
        (*node)->AggregateObject(watcher);
        // ns-3 does not, for parts that are added during the run.
        (*node)->GetObject<Layer>()->Initialize();
    }
    RequireOneBroadcastGroup(
        broadcasters,
        [&self](const Node& node) { return self->nodes.count(node.GetId()) > 0; },
        "this ChargingHelper cannot measure it; install the helper there too");
}

void
Network::RequireReady(const Entry& entry) const
{
    if (entry.node->GetObject<Cpu>()->GetEnergyPrice() > 0 && !KnowsCpuEnergy(entry))
    {
        throw ConfigError("--energy-price (the attribute EnergyPrice) needs the energy of the CPU; "
                          "give --cpu-power-mw, or sign_mj and verify_mj in the table " +
                          entry.device);
    }
    if (entry.protocol)
    {
        entry.node->GetObject<Layer>()->GetBehaviour().RequireReady();
    }
    if (entry.protocol && entry.protocol->RoutesThroughAccessPoint() && !registry->accessPoint)
    {
        throw ConfigError("this protocol sends all data through the access point; name one with "
                          "--access-point (SetAccessPoint)");
    }
}

void
Network::Validate(const Entry& entry) const
{
    if (entry.protocol)
    {
        entry.protocol->Validate();
        entry.node->GetObject<SigningPolicy>()->Validate(*devices.at(entry.device),
                                                         entry.protocol->GetSignEvery());
    }
}

void
Network::UpdateOperator(const Protocol& protocol)
{
    const auto madeWith = std::exchange(m_operatorsAttributes, std::nullopt);
    if (!madeWith || *madeWith == AttributeLog::ReadOwn(protocol))
    {
        return;
    }
    m_firstOperator = std::exchange(networkOperator, protocol.CreateOperator(registry, ledger));
    if (registry->accessPoint)
    {
        networkOperator->ExpectLateReports();
    }
    for (const auto& [id, entry] : nodes)
    {
        entry.protocol->SetOperator(networkOperator);
    }
}

Network::Entry&
Network::Find(Ptr<const Node> node, const std::string& call)
{
    const auto entry = nodes.find(node->GetId());
    if (entry == nodes.end())
    {
        throw ConfigError("node " + std::to_string(node->GetId()) +
                          " has no charging; call Install before " + call);
    }
    return entry->second;
}

bool
Network::KnowsCpuEnergy(const Entry& entry) const
{
    const auto cpu = entry.node->GetObject<Cpu>();
    const auto signer = entry.node->GetObject<Signer>();
    return (!signer || cpu->KnowsEnergy(*signer->cost)) &&
           (!entry.protocol ||
            cpu->KnowsEnergy(*cpu->GetCostTable()->Find(registry->GetScheme().name)));
}

Statistics
Network::GetStatistics() const
{
    // What is not yet final goes to a copy of the totals, since the run may go on.
    const auto totals = Create<Totals>(*m_totals);
    Stream last;
    last.sinks = {totals};
    tracker->records.Conclude(last);
    broadcasts->Conclude(last);
    std::map<uint32_t, WorkTotals> work;
    for (const auto& [id, entry] : nodes)
    {
        work[id] = ReportOutsideWork(*entry.node, last);
    }
    Statistics statistics = totals->Take();
    statistics.operatorBalance = ledger->GetBalance(Ledger::OPERATOR);
    Usage billable;
    for (const auto& [id, entry] : nodes)
    {
        NodeStatistics& node = statistics.nodes[id];
        node.work = work[id];
        node.balance = ledger->GetBalance(id);
        node.earned = ledger->GetEarned(id);
        node.paid = node.earned - node.balance;
        node.behaviour = entry.behaviour;
        if (!entry.knewCpuEnergy || !KnowsCpuEnergy(entry))
        {
            node.cpuJoules.reset();
        }
        node.batteryJoules = entry.node->GetObject<Cpu>()->GetUsedEnergy();
        if (entry.protocol)
        {
            billable.packets += entry.protocol->GetBillable().packets;
            billable.bytes += entry.protocol->GetBillable().bytes;
            statistics.uploads->waiting += entry.node->GetObject<Uplink>()->CountWaiting();
            const Cost& cost = *devices.at(entry.device)->Find(registry->GetScheme().name);
            statistics.cpuEnergyIsDerived |= node.cpuJoules && !(cost.signMj && cost.verifyMj);
        }
        else
        {
            const auto signer = entry.node->GetObject<Signer>();
            const bool isFromTable = signer && signer->cost->signMj && signer->cost->verifyMj;
            statistics.cpuEnergyIsDerived |= node.cpuJoules.value_or(0) > 0 && !isFromTable;
        }
        for (const auto& total : node.work)
        {
            node.cpuJoules = total.second.joules ? node.cpuJoules : std::nullopt;
        }
    }
    if (networkOperator)
    {
        const Entry& first = nodes.begin()->second;
        const Usage billed = statistics.billed = networkOperator->GetBilled();
        statistics.isCharged = true;
        statistics.pricesBytes = first.protocol->PricesBytes();
        statistics.unbilled = {billable.packets - std::min(billable.packets, billed.packets),
                               billable.bytes - std::min(billable.bytes, billed.bytes)};
        statistics.reports = networkOperator->GetReportCount();
        statistics.refusedReports = networkOperator->GetRefusedCount();
    }
    if (!networkOperator || !registry->accessPoint ||
        !nodes.begin()->second.protocol->ReportsToOperator())
    {
        statistics.uploads.reset();
    }
    if (!nodes.begin()->second.node->GetObject<Membership>())
    {
        statistics.certificates.reset();
    }
    return statistics;
}

Json
Network::DescribeCharging(const NetworkDesign& design) const
{
    const Entry& first = nodes.begin()->second;
    const Scheme& scheme = registry->GetScheme();
    Json config;
    config["scheme"] = scheme.name;
    config["crypto"] = NameCryptoMode(*registry);
    config["signature_bytes"] = first.protocol->UsesSignatures() ? scheme.signatureBytes : 0;
    config.Merge(AttributesToJson(*first.protocol));
    config.Merge(AttributesToJson(*first.node->GetObject<Cpu>()));
    config["signing"] = design.signingName;
    config.Merge(AttributesToJson(*first.node->GetObject<SigningPolicy>()));
    config["opening_balance"] = design.openingBalance;
    config["credit_limit"] = design.creditLimit;
    config["access_point"] = registry->accessPoint ? Json(registry->accessPoint->nodeId) : Json();
    if (registry->accessPoint)
    {
        config.Merge(AttributesToJson(*first.node->GetObject<Uplink>()));
    }
    const auto membership = first.node->GetObject<Membership>();
    config["certificates"] = membership ? "exchanged" : "pre-installed";
    if (membership)
    {
        config["certificate_bytes"] = Certificate::GetSize(scheme);
        config.Merge(AttributesToJson(*membership));
    }
    return config;
}

Json
Network::DescribeSigners(const Node& node, const Json& chargingScheme)
{
    Json config = Json::Object();
    const auto signer = node.GetObject<Signer>();
    if (!signer)
    {
        return config;
    }
    const Scheme& scheme = signer->registry->GetScheme();
    const auto routing = node.GetObject<RouteSigner>();
    if (chargingScheme == Json())
    {
        config["scheme"] = scheme.name;
        config["crypto"] = NameCryptoMode(*signer->registry);
        config["signature_bytes"] = scheme.signatureBytes;
        config["sign_every"] = 1;
    }
    else if (chargingScheme != Json(scheme.name))
    {
        config[routing ? "routing_scheme" : "broadcast_scheme"] = scheme.name;
    }
    if (routing)
    {
        config["sign_routing"] = routing->SignsEveryHop() ? "every-hop" : "origin";
    }
    return config;
}

Json
Network::Describe(const NetworkDesign& design) const
{
    Json config;
    config["protocol"] = design.protocolName;
    config["scheme"] = Json();
    config["crypto"] = Json();
    config["device"] = devices.size() == 1 ? devices.begin()->first : "mixed";
    if (networkOperator)
    {
        config.Merge(DescribeCharging(design));
    }
    const Node& first = *nodes.begin()->second.node;
    config.Merge(DescribeSigners(first, config["scheme"]));
    config["packet_cost"] = AttributesToJson(*first.GetObject<Layer>())["packet_cost"];
    if (config["packet_cost"] != Json(0) || config["scheme"] != Json()) // The CPU has work.
    {
        config.Merge(AttributesToJson(*first.GetObject<Cpu>()));
    }
    config["energy_price"] = first.GetObject<Cpu>()->GetEnergyPrice();
    std::string cheats;
    for (const auto& [id, entry] : nodes)
    {
        if (!entry.behaviour.empty())
        {
            cheats += (cheats.empty() ? "" : "+") + std::to_string(id) + ":" + entry.behaviour;
        }
    }
    config["cheat"] = cheats.empty() ? "none" : cheats;
    if (!design.exemptPorts.empty())
    {
        config["exempt_ports"] = Json::Array(design.exemptPorts);
    }
    config["seed"] = RngSeedManager::GetSeed();
    config["run"] = RngSeedManager::GetRun();
    config["module_version"] = GetModuleVersion();
    config["source_digest"] = GetSourceDigest();
    config["ns3_version"] = GetNs3Version();

    Json result;
    result["format"] = RESULT_FORMAT;
    result["config"] = config;
    for (const auto& [name, table] : devices)
    {
        result["cost_tables"][name] = CostTableToJson(*table);
    }
    if (devices.size() > 1)
    {
        std::map<std::string, uint32_t> counts;
        for (const auto& entry : nodes)
        {
            result["device_counts"][entry.second.device] = ++counts[entry.second.device];
        }
    }
    m_attributes.AddVaried(result);
    return result;
}

} // namespace ns3::charging
