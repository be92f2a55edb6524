// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/basic-energy-source-helper.h"
#include "ns3/charging-listener.h"
#include "ns3/cpu-helper.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-cost-work");

/// One node with a CPU and nothing else.
struct BareNode
{
    explicit BareNode(const CpuHelper& cpus)
    {
        cpus.Install(nodes);
        cpu = nodes.Get(0)->GetObject<Cpu>();
    }

    ~BareNode()
    {
        Simulator::Destroy();
    }

    std::function<void()> NoteTime()
    {
        return [this] { endsUs += std::to_string(Simulator::Now().GetMicroSeconds()) + " "; };
    }

    NodeContainer nodes{1};
    Ptr<Cpu> cpu;
    std::string endsUs;
};

CHARGING_TEST(WorkWaitsItsTurnAndIsCountedByLabel)
{
    CpuHelper cpus;
    cpus.Set("CpuQueue", UintegerValue(3));
    cpus.Set("CpuPowerMw", DoubleValue(500));
    BareNode node(cpus);
    std::string traced;
    Listen(node.cpu, "Work", [&traced](const std::string& name, Time, double) {
        traced += name + " ";
    });

    EXPECT(node.cpu->Sign("ecdsa-163", 100, node.NoteTime()));
    EXPECT(node.cpu->Verify("RSA 1024", 100, node.NoteTime()));
    EXPECT(node.cpu->Spend("my-step", MilliSeconds(2), node.NoteTime()));
    EXPECT(node.cpu->Spend("my-step", Time(), nullptr));
    EXPECT(!node.cpu->Sign("ecdsa-163", 100, node.NoteTime()));
    EXPECT(CpuHelper::GetWork(node.nodes.Get(0)).empty());
    Simulator::Run();

    EXPECT_EQ(node.endsUs, "5700 10000 12000 ");
    EXPECT(traced == "sign verify my-step my-step ");
    const WorkTotals work = CpuHelper::GetWork(node.nodes.Get(0));
    EXPECT_EQ(work.size(), 3);
    EXPECT_EQ(work.at("my-step").operations, 2);
    EXPECT_EQ(work.at("verify").time, MicroSeconds(4300));
    EXPECT_NEAR(work.at("sign").joules.value_or(0), 0.5 * 0.0057, 1e-12);
    EXPECT_EQ(cpus.GetSignatureBytes("rsa-1024"), 128);
}

CHARGING_TEST(UnknownEnergyIsNotZero)
{
    const BareNode node{CpuHelper()};
    node.cpu->Sign("ecdsa-163", 0, nullptr);
    Simulator::Run();
    EXPECT(!node.cpu->GetWork().at("sign").joules);
}

CHARGING_TEST(AnEmptyBatteryEndsTheWork)
{
    CpuHelper cpus;
    cpus.Set("CpuPowerMw", DoubleValue(1000));
    BareNode node(cpus);
    BasicEnergySourceHelper battery; // It counts as empty with a tenth left.
    battery.Set("BasicEnergySourceInitialEnergyJ", DoubleValue(1));
    CpuHelper::AttachBatteries(battery.Install(node.nodes));
    for (int i = 0; i < 5; ++i)
    {
        node.cpu->Spend("step", MilliSeconds(310), node.NoteTime());
    }
    Simulator::Stop(Seconds(5));
    Simulator::Run();
    EXPECT_EQ(node.cpu->GetWork().at("step").operations, 3);
    EXPECT_EQ(node.endsUs.substr(0, 14), "310000 620000 ");
    EXPECT(!node.cpu->Spend("step", MilliSeconds(1), nullptr));
}

CHARGING_TEST(MistakesAreRefused)
{
    const CpuHelper cpus;
    const BareNode node(cpus);
    const NodeContainer other(1);
    EXPECT_REFUSED(node.cpu->Sign("ed25519", 0, nullptr), "unknown scheme 'ed25519'");
    EXPECT_REFUSED(node.cpu->Spend("step", Seconds(-1), nullptr), "negative");
    EXPECT_REFUSED(node.cpu->Spend("charging", Seconds(1), nullptr), "a label of your own");
    EXPECT_REFUSED(cpus.Install({other, node.nodes}), "node 0 has a CPU already");
    EXPECT_REFUSED(CpuHelper::GetWork(other.Get(0)), "node 1 has no CPU");
    CpuHelper::AttachBatteries(BasicEnergySourceHelper().Install(node.nodes));
    EXPECT_REFUSED(node.cpu->Sign("rsa-1024", 0, nullptr), "needs the energy of rsa-1024");
    EXPECT_REFUSED(node.cpu->Spend("step", Seconds(1), nullptr), "needs the energy of step");
}

CHARGING_TEST(TheResultShowsABatteryThatCameWithTheCpu)
{
    Testbed bed(2);
    CpuHelper cpus;
    cpus.Set("CpuPowerMw", DoubleValue(1000));
    cpus.Install(bed.nodes);
    CpuHelper::AttachBatteries(BasicEnergySourceHelper().Install(bed.nodes.Get(0)));
    bed.charging.Install(bed.nodes);
    bed.Send(1);
    bed.Simulate();
    EXPECT(std::abs(bed.statistics.nodes[0].batteryJoules.value_or(0) - 0.0057) < 1e-9);
    EXPECT(!bed.statistics.nodes[1].batteryJoules);
}

CHARGING_TEST(ChargingSharesACpuAndItsResultShowsTheUsersWork)
{
    Testbed bed(3);
    CpuHelper cpus;
    cpus.SetDevice("esp32-wolfssl");
    cpus.Install(bed.nodes.Get(1));
    bed.charging.SetDevice("pi4-openssl");
    bed.charging.SetScheme("rsa-2048");
    bed.charging.Install(bed.nodes);
    const auto cpu = bed.nodes.Get(1)->GetObject<Cpu>();
    At(0.9, [cpu] {
        cpu->Sign("rsa-2048", 0, nullptr);
        cpu->Submit([] { return Cpu::Work{{MilliSeconds(36)}, nullptr}; });
    });
    bed.Send(1);
    bed.Simulate();

    const NodeStatistics& relay = bed.statistics.nodes[1];
    EXPECT_EQ(bed.Signs(), "1 1 0");
    EXPECT_EQ(relay.cpuTime, MicroSeconds(264000 + 36000 + 19650));
    EXPECT_EQ(relay.work.size(), 2);
    EXPECT_EQ(relay.work.at("other").time, MilliSeconds(36));
    EXPECT_EQ(cpu->GetWork().at("charging").time, MicroSeconds(19650));
    // The packet, sent at 1 s, waits until the user's work ends at 1.2 s.
    EXPECT_NEAR(bed.statistics.total.delays.at(0).GetSeconds(), 0.2 + 0.01965 + 0.007, 0.001);
}

} // namespace

} // namespace ns3::charging::test
