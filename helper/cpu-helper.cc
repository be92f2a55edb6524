// SPDX-License-Identifier: GPL-2.0-only

#include "cpu-helper.h"

#include "charging-install-checks.h"

#include "ns3/charging-cpu-energy-model.h"

namespace ns3::charging
{

void
CpuHelper::SetDevice(const std::string& device)
{
    const auto table = CostTable::Load(device);
    table->GetKeyedHashCost(); // Or Install would refuse it halfway.
    m_device = table;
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
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto cpu = m_factory.Create<Cpu>();
        cpu->SetCostTable(m_device);
        (*node)->AggregateObject(cpu);
    }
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
