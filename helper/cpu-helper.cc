// SPDX-License-Identifier: GPL-2.0-only

#include "cpu-helper.h"

#include "charging-install-checks.h"

#include "ns3/charging-cpu-energy-model.h"

namespace ns3::charging
{

void
CpuHelper::SetDevice(const std::string& device)
{
    SetTable(CostTable::Load(device));
}

void
CpuHelper::SetTable(Ptr<const CostTable> table)
{
    table->GetKeyedHashCost(); // Or Install would refuse it halfway.
    m_device = table;
}

Ptr<const CostTable>
CpuHelper::GetDevice() const
{
    return m_device;
}

void
CpuHelper::Set(const std::string& name, const AttributeValue& value)
{
    m_factory.Set(name, value);
}

void
CpuHelper::Install(const NodeContainer& nodes) const
{
    RequireDistinct(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if ((*node)->GetObject<Cpu>())
        {
            throw ConfigError("node " + std::to_string((*node)->GetId()) +
                              " has a CPU already; install CPUs once, and before charging");
        }
    }
    std::for_each(nodes.Begin(), nodes.End(), [this](Ptr<Node> node) { Complete(node); });
}

Ptr<Cpu>
CpuHelper::Complete(Ptr<Node> node) const
{
    if (!node->GetObject<Cpu>())
    {
        node->AggregateObject(m_factory.Create());
    }
    const auto cpu = node->GetObject<Cpu>();
    cpu->SetCostTable(cpu->GetCostTable() ? cpu->GetCostTable() : m_device);
    return cpu;
}

uint32_t
CpuHelper::GetSignatureBytes(const std::string& scheme) const
{
    return ResolveScheme(*m_device, scheme, CryptoMode::MODELLED).first.signatureBytes;
}

Ptr<Cpu>
CpuHelper::GetCpu(const Node& node)
{
    const auto cpu = node.GetObject<Cpu>();
    if (!cpu)
    {
        throw ConfigError("node " + std::to_string(node.GetId()) +
                          " has no CPU; install one with CpuHelper or ChargingHelper first");
    }
    return cpu;
}

WorkTotals
CpuHelper::GetWork(Ptr<const Node> node)
{
    return GetCpu(*node)->GetWork();
}

void
CpuHelper::AttachBatteries(const ns3energy::EnergySourceContainer& sources)
{
    for (auto source = sources.Begin(); source != sources.End(); ++source)
    {
        const Node& node = *(*source)->GetNode();
        const auto cpu = GetCpu(node);
        if (cpu->GetUsableEnergy())
        {
            throw ConfigError("node " + std::to_string(node.GetId()) + " has a battery already");
        }
        CreateObject<CpuEnergyModel>(cpu)->Connect(*source); // Which keeps it.
    }
}

int64_t
CpuHelper::AssignStreams(const NodeContainer& nodes, int64_t stream)
{
    int64_t used = 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        used += GetCpu(**node)->AssignStreams(stream + used);
    }
    return used;
}

} // namespace ns3::charging
