// SPDX-License-Identifier: GPL-2.0-only

#include "charging-network.h"

#include "charging-install-checks.h"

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

/// Keys need a scheme even where nothing is signed, so any row of the @p device may replace one
/// that it lacks.
std::string
ChooseIdleScheme(const CostTable& device, const std::string& wanted)
{
    const auto& rows = device.GetRows();
    const auto other = std::find_if(rows.begin(), rows.end(), [](const Cost& row) {
        return FindScheme(row.scheme) && row.signMs && row.verifyMs;
    });
    return !device.Find(wanted) && FindScheme(wanted) && other != rows.end() ? other->scheme
                                                                             : wanted;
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
                                     sample->UsesSignatures()
                                         ? design.scheme
                                         : ChooseIdleScheme(*tables.at(0), design.scheme),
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

} // namespace ns3::charging
