// SPDX-License-Identifier: GPL-2.0-only

#include "disk-energy-model.h"

#include "charging-radio-traces.h"

#include "ns3/double.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy.h"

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
DiskEnergyModel::Attach(Ptr<NetDevice> device, Ptr<ns3energy::EnergySource> source)
{
    m_device = PeekPointer(device);
    Connect(source);
    WatchAirTime(device, true, [this](Time duration) {
        Draw(duration, m_txCurrent - m_idleCurrent);
    });
    WatchAirTime(device, false, [this](Time duration) {
        Draw(duration, m_rxCurrent - m_idleCurrent);
    });
}

void
DiskEnergyModel::SetPowered(bool isPowered)
{
    if (auto* disk = dynamic_cast<DiskNetDevice*>(m_device))
    {
        disk->SetPowered(isPowered);
    }
    else if (!isPowered)
    { // Not from within the PHY, which may be handing up the very packet that empties the battery.
        Simulator::ScheduleNow(&DiskEnergyModel::TurnOffWifi, this);
    }
}

void
DiskEnergyModel::TurnOffWifi()
{
    const auto phy = dynamic_cast<WifiNetDevice&>(*m_device).GetPhy();
    if (phy->IsStateTx())
    { // ns-3.48's MAC would forget the frame, and still use it when its air time is over.
        Simulator::Schedule(phy->GetDelayUntilIdle() + NanoSeconds(1),
                            &DiskEnergyModel::TurnOffWifi,
                            this);
        return;
    }
    phy->SetOffMode();
}

double
DiskEnergyModel::GetIdleCurrent() const
{
    return m_idleCurrent;
}

} // namespace ns3::charging
