// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-listener.h"
#include "ns3/constant-acceleration-mobility-model.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/disk-net-device.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/waypoint-mobility-model.h"

#include <random>
#include <set>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-radio");

constexpr int ALL = -1;

/// The air time of 500 bytes: preamble, then payload and framing at 2 Mb/s.
constexpr int FRAME_US = 192 + 4 * (500 + 36);

/// Bare radios along the x axis, with a range of 100 m and so a sense range of 220 m.
struct Air
{
    explicit Air(const std::vector<double>& places, DiskRadioHelper helper = {})
        : nodes(places.size()),
          arrivals(places.size()),
          txTime(places.size()),
          rxTime(places.size())
    {
        helper.SetChannelAttribute("Range", DoubleValue(100));
        devices = helper.Install(nodes);
        DiskRadioHelper::AssignStreams(devices, 0);
        for (uint32_t i = 0; i < nodes.GetN(); ++i)
        {
            Place(nodes.Get(i), {places[i], 0, 0});
            const auto device = devices.Get(i);
            Listen(device, "MacRx", [this, i](Ptr<const Packet>) {
                arrivals[i].push_back(Simulator::Now().GetMicroSeconds());
            });
            Listen(device, "TxAirTime", [this, i](Time time) {
                txTime[i] += time.GetMicroSeconds();
            });
            Listen(device, "RxAirTime", [this, i](Time time) {
                rxTime[i] += time.GetMicroSeconds();
            });
            Listen(device, "Drop", [this](Ptr<const Packet>, const char* reason) {
                ++drops[reason];
            });
            Listen(device, "LinkFailure", [this](Ptr<const Packet>, Mac48Address neighbour) {
                lostNeighbours.push_back(neighbour);
            });
        }
    }

    ~Air()
    {
        Simulator::Destroy();
    }

    void Send(uint32_t from, int to, int64_t atUs = 0) const
    {
        SendFrame(nodes, from, to, 500, MicroSeconds(atUs));
    }

    NodeContainer nodes;
    NetDeviceContainer devices;
    std::vector<std::vector<int64_t>> arrivals; ///< By node, in microseconds
    std::vector<int64_t> txTime;
    std::vector<int64_t> rxTime;
    std::map<std::string, int> drops;
    std::vector<Address> lostNeighbours;
};

CHARGING_TEST(AFrameOnAnIdleMediumTakesADifsAndItsAirTime)
{
    Air air({0, 99});
    air.Send(0, 1);
    air.Send(1, ALL, 100000);
    Simulator::Run();
    const int broadcastUs = 192 + 8 * (500 + 36);
    EXPECT(air.arrivals[1] == std::vector<int64_t>{50 + FRAME_US});
    EXPECT(air.arrivals[0] == std::vector<int64_t>{100000 + 50 + broadcastUs});
    EXPECT_EQ(air.txTime[0], FRAME_US);
    EXPECT_EQ(air.txTime[1], 192 + 4 * 14 + broadcastUs);
    EXPECT_EQ(air.rxTime[0], air.txTime[1]);
}

CHARGING_TEST(AnUnansweredFrameIsTriedSevenTimesAndThenReported)
{
    Air air({0, 101});
    air.Send(0, 1);
    Simulator::Run();
    EXPECT_EQ(air.txTime[0], 7 * FRAME_US);
    EXPECT_EQ(air.drops["mac-retry-limit"], 1);
    EXPECT(air.lostNeighbours == std::vector<Address>{air.devices.Get(1)->GetAddress()});
}

CHARGING_TEST(ANodeDefersWithinTheSenseRangeAndNotBeyond)
{
    for (double distance : {219, 221})
    {
        Given(distance, "m");
        Air air({-10, 0, distance, distance + 10});
        air.Send(1, 0);
        air.Send(2, 3, 1000);
        Simulator::Run();
        EXPECT_EQ(air.arrivals[3].at(0) >= 2 * (50 + FRAME_US), distance < 220);
    }
}

CHARGING_TEST(HiddenTerminalsCollideAndRetry)
{
    DiskRadioHelper shortSighted;
    shortSighted.SetChannelAttribute("SenseFactor", DoubleValue(1));
    Air air({0, 90, 180}, shortSighted);
    air.Send(0, ALL);
    air.Send(2, ALL, 2);
    air.Send(0, 1, 100000);
    air.Send(2, 1, 100002);
    Simulator::Run();
    EXPECT_EQ(air.arrivals[1].size(), 2);
    EXPECT(air.arrivals[1].at(0) > 100000 + 2 * FRAME_US);
}

CHARGING_TEST(ACollisionIsJudgedByOrderAndPower)
{
    DiskTransmission wanted;
    wanted.start = 1000000;
    wanted.end = 3000000;
    wanted.bitRate = 2000000;
    EXPECT_EQ(GetReceptionChance(wanted, {{0, 2000000, 0.001, true}}), 0);     // Busy with another.
    EXPECT_EQ(GetReceptionChance(wanted, {{1000000, 3000000, 0.5, true}}), 0); // Only 3 dB ahead.
    EXPECT(GetReceptionChance(wanted, {{1000000, 3000000, 0.2, true}}) > 0.99); // Captured.
    EXPECT(GetReceptionChance(wanted, {{2000000, 4000000, 3, true}}) < 0.01);   // Drowned halfway.
    EXPECT_EQ(GetReceptionChance(wanted, {{2000000, 4000000, 1e4, true}}), 0);
}

CHARGING_TEST(ABackoffPausesWhileTheMediumIsBusy)
{
    DiskBackoff backoff;
    backoff.Start(0, 10);
    backoff.Defer(50000 + 3 * 20000, 1000000);
    EXPECT_EQ(backoff.GetEnd(), 1000000 + 50000 + 7 * 20000);
    backoff.Defer(backoff.GetEnd(), 5000000); // In the same slot, so unnoticed.
    EXPECT_EQ(backoff.GetEnd(), 1000000 + 50000 + 7 * 20000);
}

CHARGING_TEST(ContendersShareTheMediumAndNoFrameArrivesTwice)
{
    Air air({0, 30, 60, 90});
    for (int i = 0; i < 40; ++i)
    {
        for (uint32_t from : {0, 1, 3})
        {
            air.Send(from, 2);
        }
    }
    Simulator::Run();
    EXPECT_EQ(air.arrivals[2].size(), 120);
    EXPECT(air.txTime[0] + air.txTime[1] + air.txTime[3] > 120 * FRAME_US); // Some chose one slot.
}

CHARGING_TEST(TheQueueIsBoundedInLengthAndTime)
{
    Air air({0, 50});
    for (int i = 0; i < 510; ++i)
    {
        air.Send(0, 1);
    }
    Simulator::Run();
    EXPECT_EQ(air.drops["mac-queue-full"], 10);
    EXPECT_EQ(air.drops["mac-queue-timeout"] + air.arrivals[1].size(), 500);
    // A frame takes a DIFS, 15.5 slots on average, its air time, a SIFS and an acknowledgement.
    EXPECT_NEAR(air.arrivals[1].size() * 1.0, 500000.0 / (50 + 310 + FRAME_US + 10 + 248), 4);
}

CHARGING_TEST(BystandersCostNoEventUnlessTheyOverhear)
{
    std::vector<uint64_t> events;
    for (const auto& [bystanders, overhearing] :
         {std::pair(0, false), std::pair(30, false), std::pair(30, true)})
    {
        DiskRadioHelper helper;
        helper.SetChannelAttribute("Overhearing", BooleanValue(overhearing));
        Air air(std::vector<double>(2 + bystanders, 0), helper);
        Simulator::Run();
        const uint64_t before = Simulator::GetEventCount();
        air.Send(0, 1);
        Simulator::Run();
        events.push_back(Simulator::GetEventCount() - before);
        EXPECT_EQ(air.rxTime[1], FRAME_US);
        EXPECT(bystanders == 0 || air.rxTime[2] == (overhearing ? FRAME_US + 248 : 0));
    }
    EXPECT_EQ(events[1], events[0]);
}

CHARGING_TEST(ARadioWithoutMobilityIsRefused)
{
    const NodeContainer nodes(1);
    const auto device = DiskRadioHelper().Install(nodes).Get(0);
    EXPECT_REFUSED(device->Send(Create<Packet>(1), device->GetBroadcast(), 1), "no mobility model");
    Simulator::Destroy();
}

/// Steady, accelerating without notice, or turning and telling only when asked.
Ptr<MobilityModel>
MakeMover(uint32_t kind, const std::function<Vector(double)>& draw)
{
    if (kind == 0)
    {
        const auto steady = CreateObject<ConstantVelocityMobilityModel>();
        steady->SetPosition(draw(300));
        steady->SetVelocity(draw(60));
        return steady;
    }
    if (kind == 1)
    {
        const auto accelerating = CreateObject<ConstantAccelerationMobilityModel>();
        accelerating->SetPosition(draw(300));
        accelerating->SetVelocityAndAcceleration({}, draw(10));
        return accelerating;
    }
    const auto lazy =
        CreateObjectWithAttributes<WaypointMobilityModel>("LazyNotify", BooleanValue(true));
    for (int second = 0; second <= 12; second += 6)
    {
        lazy->AddWaypoint({Seconds(second), draw(150)});
    }
    return lazy;
}

CHARGING_TEST(TheIndexFindsExactlyTheNodesInRangeHoweverTheyMove)
{
    std::mt19937 random(3);
    const auto draw = [&random](double limit) {
        std::uniform_real_distribution<double> within(-limit, limit);
        return Vector{within(random), within(random), within(random) / 10};
    };
    std::vector<Ptr<MobilityModel>> movers;
    NeighbourIndex index;
    for (uint32_t i = 0; i < 90; ++i)
    {
        index.Add(movers.emplace_back(MakeMover(i % 3, draw)));
    }
    size_t total = 0;
    for (int step = 0; step < 1000; ++step)
    {
        Simulator::Stop(MilliSeconds(random() % 20));
        Simulator::Run();
        if (step % 10 == 0)
        {
            movers[3 * (random() % 30)]->SetPosition(draw(300));
        }
        const Vector place = draw(200);
        std::set<uint32_t> found;
        for (const auto& neighbour : index.Find(place, 100))
        {
            found.insert(neighbour.index);
        }
        std::set<uint32_t> inRange;
        for (uint32_t i = 0; i < movers.size(); ++i)
        {
            if (CalculateDistance(place, movers[i]->GetPosition()) <= 100)
            {
                inRange.insert(i);
            }
        }
        Given("step", step);
        EXPECT(found == inRange);
        total += found.size();
    }
    EXPECT(total > 5000);
    Simulator::Destroy();
}

} // namespace

} // namespace ns3::charging::test
