// SPDX-License-Identifier: GPL-2.0-only

#include "charging-batteries.h"

#include "ns3/basic-energy-source-helper.h"
#include "ns3/boolean.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/disk-energy-model.h"
#include "ns3/double.h"
#include "ns3/lora-net-device.h"
#include "ns3/pointer.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy.h"
#include "ns3/wifi-radio-energy-model.h"
#include "ns3/wifi-tx-current-model.h"

namespace ns3::charging
{

namespace
{

constexpr double VOLTS = 3;

/// BasicEnergySource aborts below zero, and sees that it is low only at an update. So it gets more
/// than the node may use, and counts as empty when only that is left.
constexpr double RESERVE_JOULES = 200;

constexpr double ABSENT_AMPERES = 1e-4;

/// Give @p load the currents of ns-3's model for @p wifi, whose attributes are how a user sets
/// them.
void
TakeWifiCurrents(DiskEnergyModel& load, const WifiNetDevice& wifi)
{
    const auto currents = CreateObject<WifiRadioEnergyModel>();
    PointerValue byPower;
    currents->GetAttribute("TxCurrentModel", byPower);
    const auto model = byPower.Get<WifiTxCurrentModel>();
    load.SetAttribute("TxCurrentA",
                      DoubleValue(model ? model->CalcTxCurrent(wifi.GetPhy()->GetTxPowerStart())
                                        : currents->GetTxCurrentA()));
    load.SetAttribute("RxCurrentA", DoubleValue(currents->GetRxCurrentA()));
}

/// Give @p load so many @p amperes as its attribute @p name, unless the user has set its default.
void
Prefer(DiskEnergyModel& load, const std::string& name, double amperes)
{
    TypeId::AttributeInformation info;
    DiskEnergyModel::GetTypeId().LookupAttributeByName(name, &info);
    if (info.initialValue == info.originalInitialValue)
    {
        load.SetAttribute(name, DoubleValue(amperes));
    }
}

} // namespace

void
InstallBatteries(ChargingHelper& charging,
                 const NodeContainer& nodes,
                 double joules,
                 double idlePowerMw)
{
    BasicEnergySourceHelper battery;
    battery.Set("BasicEnergySupplyVoltageV", DoubleValue(VOLTS));
    battery.Set("BasicEnergySourceInitialEnergyJ", DoubleValue(joules + RESERVE_JOULES));
    battery.Set("BasicEnergyLowBatteryThreshold",
                DoubleValue(RESERVE_JOULES / (joules + RESERVE_JOULES)));
    battery.Set("BasicEnergyHighBatteryThreshold", DoubleValue(1));
    // LoRa runs for days, and draws little meanwhile.
    const bool isLora = nodes.GetN() > 0 && DynamicCast<LoraNetDevice>(nodes.Get(0)->GetDevice(0));
    battery.Set("PeriodicEnergyUpdateInterval", TimeValue(Seconds(isLora ? 10 : 0.1)));
    const auto sources = battery.Install(nodes);
    charging.AttachBatteries(sources);

    const double idleCurrent = idlePowerMw / 1e3 / VOLTS;
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const auto device = nodes.Get(i)->GetDevice(0);
        const auto load =
            CreateObjectWithAttributes<DiskEnergyModel>("IdleCurrentA", DoubleValue(idleCurrent));
        if (const auto wifi = DynamicCast<WifiNetDevice>(device))
        {
            TakeWifiCurrents(*load, *wifi);
        }
        else
        {
            device->GetChannel()->SetAttribute("Overhearing", BooleanValue(true));
        }
        if (isLora)
        { // It draws as much to listen as to receive.
            Prefer(*load, "RxCurrentA", idleCurrent);
            Prefer(*load, "TxCurrentA", std::max(idleCurrent, LoraModem::TX_AMPERES));
        }
        const auto restWhileAbsent =
            [&battery = *sources.Get(i), &load = *load, idleCurrent](bool, bool isPresent) {
                battery.UpdateEnergySource();
                load.SetAttribute("IdleCurrentA",
                                  DoubleValue(isPresent ? idleCurrent : ABSENT_AMPERES));
            };
        Listen(nodes.Get(i)->GetObject<Layer>(), "Present", restWhileAbsent);
        load->Attach(device, sources.Get(i));
    }
}

} // namespace ns3::charging
