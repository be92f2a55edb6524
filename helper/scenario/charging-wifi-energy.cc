// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wifi-energy.h"

#include "ns3/charging-listener.h"
#include "ns3/charging-loss-sources.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"
#include "ns3/wifi-phy-state-helper.h"
#include "ns3/wifi-radio-energy-model.h"
#include "ns3/wifi-tx-current-model.h"

namespace ns3::charging
{

void
WifiEnergyLoad::Attach(Ptr<WifiPhy> phy, Ptr<ns3energy::EnergySource> source)
{
    m_phy = PeekPointer(phy);
    Connect(source);

    // Its attributes are how a user changes the currents.
    const auto currents = CreateObject<WifiRadioEnergyModel>();
    PointerValue byPower;
    currents->GetAttribute("TxCurrentModel", byPower);
    const auto model = byPower.Get<WifiTxCurrentModel>();
    const double sending =
        model ? model->CalcTxCurrent(phy->GetTxPowerStart()) : currents->GetTxCurrentA();
    const double receiving = currents->GetRxCurrentA();
    Listen(phy->GetState(),
           "State",
           [this, sending, receiving](Time, Time duration, WifiPhyState state) {
               if (state == WifiPhyState::TX || state == WifiPhyState::RX)
               {
                   Draw(duration,
                        (state == WifiPhyState::TX ? sending : receiving) - m_idleCurrent);
               }
           });
    // The radio receives a preamble too, although its state is then only "busy".
    Listen(phy, "PhyRxPayloadBegin", [this, receiving](WifiTxVector txVector, Time) {
        Draw(WifiPhy::CalculatePhyPreambleAndHeaderDuration(txVector), receiving - m_idleCurrent);
    });
}

void
WifiEnergyLoad::SetIdleCurrent(double amperes)
{
    m_idleCurrent = amperes;
}

double
WifiEnergyLoad::GetIdleCurrent() const
{
    return m_idleCurrent;
}

void
WifiEnergyLoad::SetPowered(bool isPowered)
{
    if (!isPowered)
    { // Not from within the PHY, which may be handing up the very packet that empties the battery.
        Simulator::ScheduleNow(&WifiEnergyLoad::TurnOff, this);
    }
}

void
WifiEnergyLoad::TurnOff()
{
    // Not within a frame: ns-3.48's MAC would forget it, and still use it when its air time is
    // over.
    if (m_phy->IsStateTx())
    {
        Simulator::Schedule(m_phy->GetDelayUntilIdle() + NanoSeconds(1),
                            &WifiEnergyLoad::TurnOff,
                            this);
    }
    else
    {
        m_phy->SetOffMode();
    }
}

} // namespace ns3::charging
