// SPDX-License-Identifier: GPL-2.0-only

#include "charging-batteries.h"

#include "charging-wifi-energy.h"

#include "ns3/basic-energy-source-helper.h"
#include "ns3/boolean.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-loss-sources.h"
#include "ns3/disk-channel.h"
#include "ns3/disk-energy-model.h"
#include "ns3/double.h"
#include "ns3/wifi-net-device.h"

namespace ns3::charging
{

namespace
{

constexpr double VOLTS = 3;

/// BasicEnergySource aborts below zero, and sees that it is low only at an update. So it gets more
/// than the node may use, and counts as empty when only that is left.
constexpr double RESERVE_JOULES = 200;

constexpr double ABSENT_AMPERES = 1e-4;

/// Let the radio that drains @p source draw its @p idleCurrent only while its node is present.
/// @p setIdle changes that current.
void
RestWhileAbsent(Ptr<ns3energy::EnergySource> source,
                double idleCurrent,
                std::function<void(double)> setIdle)
{
    setIdle(idleCurrent);
    Listen(source->GetNode()->GetObject<Layer>(),
           "Present",
           [battery = PeekPointer(source), idleCurrent, setIdle](bool, bool isPresent) {
               battery->UpdateEnergySource();
               setIdle(isPresent ? idleCurrent : ABSENT_AMPERES);
           });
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
    battery.Set("PeriodicEnergyUpdateInterval", TimeValue(MilliSeconds(100)));
    const auto sources = battery.Install(nodes);
    charging.AttachBatteries(sources);

    const double idleCurrent = idlePowerMw / 1e3 / VOLTS;
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const auto device = nodes.Get(i)->GetDevice(0);
        if (const auto disk = DynamicCast<DiskNetDevice>(device))
        {
            disk->GetChannel()->SetAttribute("Overhearing", BooleanValue(true));
            const auto load = CreateObject<DiskEnergyModel>();
            RestWhileAbsent(sources.Get(i),
                            idleCurrent,
                            [model = PeekPointer(load)](double amperes) {
                                model->SetAttribute("IdleCurrentA", DoubleValue(amperes));
                            });
            load->Attach(disk, sources.Get(i));
        }
        else
        {
            const auto load = CreateObject<WifiEnergyLoad>();
            RestWhileAbsent(
                sources.Get(i),
                idleCurrent,
                [model = PeekPointer(load)](double amperes) { model->SetIdleCurrent(amperes); });
            load->Attach(DynamicCast<WifiNetDevice>(device)->GetPhy(), sources.Get(i));
        }
    }
}

} // namespace ns3::charging
