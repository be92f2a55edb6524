// SPDX-License-Identifier: GPL-2.0-only

#include "disk-energy-model.h"

#include "ns3/charging-listener.h"
#include "ns3/double.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(DiskEnergyModel);

TypeId
DiskEnergyModel::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::DiskEnergyModel")
                            .SetParent<EnergyLoad>()
                            .SetGroupName("Charging")
                            .AddConstructor<DiskEnergyModel>()
                            .AddAttribute("IdleCurrentA",
                                          "The current of a radio that only listens.",
                                          DoubleValue(0.273),
                                          MakeDoubleAccessor(&DiskEnergyModel::m_idleCurrent),
                                          MakeDoubleChecker<double>(0))
                            .AddAttribute("TxCurrentA",
                                          "The current while it transmits.",
                                          DoubleValue(0.380),
                                          MakeDoubleAccessor(&DiskEnergyModel::m_txCurrent),
                                          MakeDoubleChecker<double>(0))
                            .AddAttribute("RxCurrentA",
                                          "The current while it receives.",
                                          DoubleValue(0.313),
                                          MakeDoubleAccessor(&DiskEnergyModel::m_rxCurrent),
                                          MakeDoubleChecker<double>(0));
    return tid;
}

void
DiskEnergyModel::Attach(Ptr<DiskNetDevice> device, Ptr<ns3energy::EnergySource> source)
{
    m_device = PeekPointer(device);
    Connect(source);
    device->TraceConnectWithoutContext("TxAirTime",
                                       MakeListener(&DiskEnergyModel::OnTransmit, this));
    device->TraceConnectWithoutContext("RxAirTime",
                                       MakeListener(&DiskEnergyModel::OnReceive, this));
}

void
DiskEnergyModel::OnTransmit(Time duration)
{
    Draw(duration, m_txCurrent - m_idleCurrent);
}

void
DiskEnergyModel::OnReceive(Time duration)
{
    Draw(duration, m_rxCurrent - m_idleCurrent);
}

void
DiskEnergyModel::SetPowered(bool isPowered)
{
    m_device->SetPowered(isPowered);
}

double
DiskEnergyModel::GetIdleCurrent() const
{
    return m_idleCurrent;
}

} // namespace ns3::charging
