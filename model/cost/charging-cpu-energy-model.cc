// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cpu-energy-model.h"

#include "ns3/charging-listener.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(CpuEnergyModel);

TypeId
CpuEnergyModel::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::CpuEnergyModel").SetParent<EnergyLoad>().SetGroupName("Charging");
    return tid;
}

CpuEnergyModel::CpuEnergyModel(Ptr<Cpu> cpu)
    : m_cpu(PeekPointer(cpu))
{
    cpu->SetGauge([this] { return GetUsableEnergy(); }, [this] { return GetUsedEnergy(); });
    cpu->TraceConnectWithoutContext("Energy", MakeListener(&CpuEnergyModel::OnWork, this));
}

void
CpuEnergyModel::OnWork(Time duration, double joules)
{
    Draw(duration, joules / duration.GetSeconds() / GetVoltage());
}

void
CpuEnergyModel::SetPowered(bool isPowered)
{
    m_cpu->SetPowered(isPowered);
}

double
CpuEnergyModel::GetIdleCurrent() const
{
    return 0;
}

} // namespace ns3::charging
