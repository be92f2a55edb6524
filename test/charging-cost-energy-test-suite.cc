// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/basic-energy-source-helper.h"
#include "ns3/boolean.h"
#include "ns3/channel.h"
#include "ns3/charging-batteries.h"
#include "ns3/charging-cpu.h"
#include "ns3/charging-listener.h"
#include "ns3/double.h"

#include <fstream>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-cost-energy");

void
SetCpuPower(const NodeContainer& nodes, double milliwatts)
{
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        (*node)->GetObject<Cpu>()->SetAttribute("CpuPowerMw", DoubleValue(milliwatts));
    }
}

/// ns-3's own source, which counts as empty with a tenth left.
void
AttachBattery(Testbed& bed, uint32_t node, double joules)
{
    BasicEnergySourceHelper battery;
    battery.Set("BasicEnergySourceInitialEnergyJ", DoubleValue(joules));
    bed.charging.AttachBatteries(battery.Install(bed.nodes.Get(node)));
}

CHARGING_TEST(EnergyComesFromTheTableOrElseFromThePower)
{
    const std::string path = CreateTempDirFilename("energy.csv");
    std::ofstream(path) << "scheme,sign_ms,verify_ms,sign_mj,verify_mj\necdsa-163,5,20,7,11\n";
    for (const auto& [device, milliwatts, sender, relay] :
         {std::tuple(path, 0, 0.07, 0.11),
          std::tuple(path, 500, 0.07, 0.11),
          std::tuple(std::string("zaurus"), 500, 0.0285, 0.0895)})
    {
        Given(device, milliwatts, "mW");
        Testbed bed(3);
        bed.charging.SetDevice(device);
        bed.charging.Install(bed.nodes);
        SetCpuPower(bed.nodes, milliwatts);
        AttachBattery(bed, 1, 10);
        bed.Send(10);
        bed.Simulate();
        EXPECT_NEAR(bed.statistics.nodes[0].cpuJoules.value(), sender, 1e-9);
        EXPECT_NEAR(bed.statistics.nodes[1].batteryJoules.value(), relay, 1e-6);
        EXPECT_EQ(bed.statistics.cpuEnergyIsDerived, device == "zaurus");
    }
}

CHARGING_TEST(UnknownEnergyIsNeverGuessed)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    EXPECT_REFUSED(AttachBattery(bed, 1, 10), "zaurus has no sign_mj and verify_mj for ecdsa-163");
    bed.Send(1);
    bed.Simulate();
    EXPECT(!bed.statistics.GetCpuJoules());
}

CHARGING_TEST(AnEmptyRelayStops)
{
    Testbed bed(3);
    bed.charging.SetProtocol("sprite");
    bed.charging.Install(bed.nodes);
    SetCpuPower(bed.nodes, 1000);
    AttachBattery(bed, 1, 0.2); // The eleventh verification takes it past 0.18 J.
    bed.Send(20);
    bed.Simulate();
    EXPECT_EQ(bed.Drops(), "battery-empty=9");
    EXPECT_EQ(bed.Balances(), "-1320 1100 220 | 0");
    EXPECT_NEAR(bed.statistics.nodes[1].emptyAt.value().GetSeconds(), 11.03, 0.01);
}

CHARGING_TEST(ASelfishRelayStopsOnceItsFundsOutlastItsBattery)
{
    // It earns 100 a packet at a price of 120, or 20 at 40, and reckons 0.1 J for a packet of its
    // own. Its 1.8 J less 0.0179 for each verification are overtaken after 18 packets, or after 27.
    for (const auto& [protocol, balances] :
         {std::pair("sprite", "-2160 1800 360 | 0"), std::pair("scp", "-1080 540 -540 | 1080")})
    {
        Given(protocol);
        Testbed bed(3);
        bed.charging.SetProtocol(protocol);
        bed.charging.Install(bed.nodes);
        SetCpuPower(bed.nodes, 1000);
        AttachBattery(bed, 1, 2);
        bed.charging.SetBehaviour(bed.nodes.Get(1),
                                  "selfish",
                                  "JoulesPerByte",
                                  DoubleValue((0.1 - 0.0057) / 108));
        bed.Send(40, 100, Seconds(4));
        bed.Simulate(200);
        EXPECT_EQ(bed.Balances(), balances);
        EXPECT_EQ(bed.statistics.total.dropped["cheat"], 40 - bed.received.size());
    }
}

/// The four nodes of LINE send 100 packets, and the second has a battery.
Statistics
DrainRelay(const char* radio, double joules, double idlePowerMw)
{
    Wireless bed(LINE, radio, "static");
    bed.charging.Install(bed.nodes);
    SetCpuPower(bed.nodes, 400);
    InstallBatteries(bed.charging, bed.nodes.Get(1), joules, idlePowerMw);
    const Traffic traffic({}, bed.nodes, bed.interfaces, {{0, 3, Seconds(1), 100}});
    bed.Simulate(40);
    return bed.statistics;
}

CHARGING_TEST(BothRadiosDrainTheBatteryAlikeBesideTheCpu)
{
    const NodeStatistics disk = DrainRelay("disk", 100, 1).nodes[1];
    const NodeStatistics wifi = DrainRelay("wifi", 100, 1).nodes[1];
    EXPECT_NEAR(disk.cpuJoules.value(), 100 * 0.0179 * 0.4, 1e-9);
    EXPECT_NEAR(disk.transmitTime.GetSeconds() / wifi.transmitTime.GetSeconds(), 1, 0.02);
    EXPECT_NEAR(disk.batteryJoules.value() / wifi.batteryJoules.value(), 1, 0.05);
    // It hears two neighbours, each of which sends about as much as it does.
    EXPECT_NEAR(*disk.batteryJoules - *disk.cpuJoules,
                disk.transmitTime.GetSeconds() * (1.14 + 2 * 0.939),
                0.1);
}

CHARGING_TEST(AnEmptyNodesRadioFallsSilent)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Statistics statistics = DrainRelay(radio, 9, 819);
        EXPECT_NEAR(statistics.nodes[1].emptyAt.value().GetSeconds(), 10.5, 0.2);
        EXPECT_NEAR(statistics.nodes[1].batteryJoules.value(), 9, 0.1);
        EXPECT_NEAR(static_cast<double>(statistics.total.delivered), 48, 1);
        EXPECT(statistics.total.dropped["mac-retry-limit"] >= 50);
        EXPECT_EQ(statistics.total.dropped["untraced"], 0);
    }
}

CHARGING_TEST(ARadioDrainsItsBatteryForAsLongAsTheRunLasts)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Wireless run({{0, 0, 0}, {100, 0, 0}}, radio, "shortest");
        run.charging.SetProtocol("none");
        run.charging.Install(run.nodes);
        InstallBatteries(run.charging, run.nodes, 10, 3);
        const Traffic traffic({"udp", 512, 0.1},
                              run.nodes,
                              run.interfaces,
                              {{0, 1, Seconds(1), 40}});
        run.Simulate(400);
        // At 3 V, 1 mA all the time, and 379 mA more to send. Each frame's answer takes 248 µs.
        const NodeStatistics& sender = run.statistics.nodes[0];
        const double expected =
            3 * (0.4 + 0.379 * sender.transmitTime.GetSeconds() + 0.312 * 40 * 248e-6);
        EXPECT_NEAR(sender.batteryJoules.value(), expected, 0.01);
    }
}

CHARGING_TEST(AnOverhearingRadioIsBilledOnceForEachSignal)
{
    Wireless line(LINE, "disk", "static");
    const auto radio = line.nodes.Get(1)->GetDevice(0);
    radio->GetChannel()->SetAttribute("Overhearing", BooleanValue(true));
    int signals = 0;
    Listen(radio, "RxAirTime", [&signals](Time) { ++signals; });
    SendFrame(line.nodes, 0, 1, 100, Seconds(1));
    SendFrame(line.nodes, 0, -1, 100, Seconds(2));
    SendFrame(line.nodes, 2, 3, 100, Seconds(3));
    Simulator::Run();
    EXPECT_EQ(signals, 3);
}

} // namespace

} // namespace ns3::charging::test
