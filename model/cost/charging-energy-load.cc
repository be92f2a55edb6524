// SPDX-License-Identifier: GPL-2.0-only

#include "charging-energy-load.h"

#include "ns3/double.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(EnergyLoad);

TypeId
EnergyLoad::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::EnergyLoad")
                            .SetParent<ns3energy::DeviceEnergyModel>()
                            .SetGroupName("Charging");
    return tid;
}

void
EnergyLoad::Connect(Ptr<ns3energy::EnergySource> source)
{
    SetEnergySource(source);
    source->AppendDeviceEnergyModel(this);
}

void
EnergyLoad::SetEnergySource(Ptr<ns3energy::EnergySource> source)
{
    m_source = source;
    m_tallied = Simulator::Now();
}

void
EnergyLoad::DoDispose()
{
    m_source = nullptr;
    DeviceEnergyModel::DoDispose();
}

double
EnergyLoad::GetUsedEnergy() const
{
    return m_source->GetInitialEnergy() - m_source->GetRemainingEnergy();
}

double
EnergyLoad::GetUsableEnergy() const
{
    DoubleValue reserve(0);
    m_source->GetAttributeFailSafe("BasicEnergyLowBatteryThreshold", reserve);
    return std::max(0.0,
                    m_source->GetRemainingEnergy() - reserve.Get() * m_source->GetInitialEnergy());
}

double
EnergyLoad::GetVoltage() const
{
    return m_source->GetSupplyVoltage();
}

double
EnergyLoad::DoGetCurrentA() const
{
    return m_isDepleted ? 0 : GetIdleCurrent() + std::max(0.0, m_extraCurrent);
}

double
EnergyLoad::GetTotalEnergyConsumption() const
{
    return m_joules + DoGetCurrentA() * GetVoltage() * (Simulator::Now() - m_tallied).GetSeconds();
}

void
EnergyLoad::Tally()
{
    m_joules = GetTotalEnergyConsumption();
    m_tallied = Simulator::Now();
}

void
EnergyLoad::Draw(Time duration, double amperes)
{
    if (!m_isDepleted)
    {
        Step(amperes);
        Simulator::Schedule(duration, &EnergyLoad::Step, this, -amperes);
    }
}

void
EnergyLoad::Step(double amperes)
{
    m_source
        ->UpdateEnergySource(); // It bills the time since its last update at the present current.
    Tally();
    m_extraCurrent += amperes;
}

void
EnergyLoad::HandleEnergyDepletion()
{
    Tally();
    m_isDepleted = true;
    SetPowered(false);
}

void
EnergyLoad::HandleEnergyRecharged()
{
    Tally();
    m_isDepleted = false;
    SetPowered(true);
}

void
EnergyLoad::ChangeState(int /* state */)
{
}

void
EnergyLoad::HandleEnergyChanged()
{
}

} // namespace ns3::charging
