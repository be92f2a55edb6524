// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-radio-rates");

/// Bare radios in a row, 90 m apart, of which only neighbours hear or sense each other.
struct RadioRow
{
    RadioRow(uint32_t count, uint64_t bitRate)
        : nodes(count)
    {
        DiskRadioHelper helper;
        helper.SetChannelAttribute("Range", DoubleValue(100));
        helper.SetChannelAttribute("SenseFactor", DoubleValue(1));
        helper.SetDeviceAttribute("DataRate", DataRateValue(DataRate(bitRate)));
        devices = helper.Install(nodes);
        DiskRadioHelper::AssignStreams(devices, 0);
        for (uint32_t i = 0; i < count; ++i)
        {
            Place(nodes.Get(i), {90.0 * i, 0, 0});
            Listen(devices.Get(i), "MacRx", [this](Ptr<const Packet>) {
                arrivals.push_back(NowInNanos());
            });
            Listen(devices.Get(i), "Drop", [this](Ptr<const Packet>, const char* reason) {
                ++drops[reason];
            });
        }
    }

    ~RadioRow()
    {
        Simulator::Destroy();
    }

    /// Send 100 bytes, which make a frame of 1,088 bits. A node that sends to itself broadcasts.
    void Send(uint32_t from, uint32_t to, Nanos delay = 0) const
    {
        SendFrame(nodes, from, to, 100, NanoSeconds(delay));
    }

    /// @return How long one frame from the first node takes on an idle medium.
    Nanos TimeFrameTo(uint32_t to)
    {
        const Nanos start = NowInNanos() + 100000000000;
        Send(0, to, start - NowInNanos());
        Simulator::Run();
        return arrivals.empty() ? -1 : arrivals.back() - start;
    }

    template <typename Value>
    auto Read(const std::string& attribute) const
    {
        Value value;
        devices.Get(0)->GetAttribute(attribute, value);
        return value.Get();
    }

    void SetAll(const std::string& attribute, const std::string& value) const
    {
        for (uint32_t i = 0; i < devices.GetN(); ++i)
        {
            devices.Get(i)->SetAttribute(attribute, StringValue(value));
        }
    }

    NodeContainer nodes;
    NetDeviceContainer devices;
    std::vector<Nanos> arrivals;
    std::map<std::string, int> drops;
};

CHARGING_TEST(ASlowFrameTakesItsBitsAndThoseOfADifsAndThePreamble)
{
    for (const uint64_t rate : {1, 1000, 5470, 999999})
    {
        Given(rate, "bit/s");
        RadioRow row(2, rate);
        if (rate == 1)
        { // The backoff after one frame would outlast the pause before the next.
            EXPECT_EQ(row.TimeFrameTo(1), 1330000000000);
            continue;
        }
        EXPECT_NEAR(row.TimeFrameTo(1), (50 + 192 + 1088) * 1e9 / rate, 2);
        EXPECT_NEAR(row.TimeFrameTo(0), (50 + 192 + 1088) * 1e9 / rate, 2);
    }
}

CHARGING_TEST(ASlowRunIsThatOfOneMegabitInSlowMotion)
{
    std::vector<Nanos> arrivals;
    std::map<std::string, int> drops;
    for (const Nanos slowdown : {1, 8, 1000})
    {
        Given("slowed by", slowdown);
        RadioRow row(4, 1000000 / slowdown);
        for (Nanos i = 0; i < 300; ++i)
        { // Hidden terminals, broadcasts and more than the queues can pass on in time.
            row.Send(0, 1, i * 1000000 * slowdown);
            row.Send(2, 1, i * 1100000 * slowdown);
            row.Send(3, 3, i * 3700000 * slowdown);
        }
        Simulator::Run();
        if (slowdown == 1)
        {
            arrivals = row.arrivals;
            drops = row.drops;
            EXPECT(arrivals.size() > 200 && drops.count("mac-queue-timeout") == 1);
        }
        std::vector<Nanos> expected = arrivals;
        for (Nanos& time : expected)
        {
            time *= slowdown;
        }
        EXPECT(row.arrivals == expected);
        EXPECT(row.drops == drops);
    }
}

CHARGING_TEST(DefaultsFollowTheRateAndGivenValuesStay)
{
    RadioRow row(2, 2000000);
    for (const auto& [rate, broadcastRate, maxDelayMs] : {std::tuple("2Mbps", 1000000, 500),
                                                          std::tuple("54Mbps", 6000000, 500),
                                                          std::tuple("5kbps", 5000, 100000)})
    {
        Given(rate);
        row.SetAll("DataRate", rate);
        EXPECT_EQ(row.Read<DataRateValue>("BroadcastRate").GetBitRate(), broadcastRate);
        EXPECT_EQ(row.Read<TimeValue>("MaxDelay").GetMilliSeconds(), maxDelayMs);
    }
    row.SetAll("BroadcastRate", "1Mbps");
    row.SetAll("MaxDelay", "500ms");
    row.SetAll("DataRate", "10kbps");
    EXPECT_EQ(row.Read<TimeValue>("MaxDelay").GetMilliSeconds(), 500);
    EXPECT_EQ(row.TimeFrameTo(0), (100 * (50 + 192) + 1088) * 1000);
}

CHARGING_TEST(ARateOfNeitherStandardKeepsTheLongPreamble)
{
    for (const auto& [rate, payloadUs] : {std::pair(3000000, 363), std::pair(100000000, 11)})
    {
        Given(rate, "bit/s");
        RadioRow row(2, rate);
        EXPECT_EQ(row.TimeFrameTo(1), (50 + 192 + payloadUs) * 1000);
        EXPECT_EQ(row.TimeFrameTo(0), (50 + 192 + 1088) * 1000);
    }
}

CHARGING_TEST(RadiosShareAChannelUnlessTheirSlotsDiffer)
{
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler leakCheck; // ns-3 never frees an event that throws.
#endif
    RadioRow row(2, 2000000);
    row.devices.Get(0)->SetAttribute("DataRate", StringValue("54Mbps"));
    EXPECT_EQ(row.TimeFrameTo(1), (50 + 20 + 4 * 6 + 6) * 1000);
    EXPECT(row.drops.empty());
    row.devices.Get(0)->SetAttribute("DataRate", StringValue("500kbps"));
    EXPECT_REFUSED(row.TimeFrameTo(1), "differ in DataRate");
}

CHARGING_TEST(AFrameMayBeAsSmallAs128Bytes)
{
    const auto device = CreateObject<DiskNetDevice>();
    EXPECT(device->SetAttributeFailSafe("Mtu", UintegerValue(128)));
    EXPECT(!device->SetAttributeFailSafe("Mtu", UintegerValue(127)));
}

/// @return The chance of a frame of 500 bytes whose second half has a rival @p decibels below it.
double
GetChanceAgainst(double decibels, uint64_t bitRate)
{
    DiskTransmission wanted;
    wanted.timing = DiskTiming(bitRate);
    wanted.bitRate = bitRate;
    wanted.end = wanted.timing.GetAirTime(500, bitRate);
    return GetReceptionChance(wanted,
                              {{wanted.end / 2, wanted.end, std::pow(10, -decibels / 10), true}});
}

CHARGING_TEST(ASlowCollisionIsJudgedAsAtOneMegabit)
{
    const double chance = GetChanceAgainst(-5, 1000000);
    EXPECT(chance > 0.1 && chance < 0.9);
    EXPECT_EQ(GetChanceAgainst(-5, 1000), chance);
    EXPECT_NEAR(GetChanceAgainst(-5, 5470), chance, 0.001);
}

CHARGING_TEST(AHigherOfdmRateNeedsAClearerSignal)
{
    for (const auto& [mbps, lostDb, safeDb] : {std::tuple(6, -3, 4),
                                               std::tuple(9, -1, 8),
                                               std::tuple(24, 6, 14),
                                               std::tuple(54, 14, 23)})
    {
        Given(mbps, "Mb/s");
        EXPECT(GetChanceAgainst(lostDb, mbps * uint64_t{1000000}) < 0.01);
        EXPECT(GetChanceAgainst(safeDb, mbps * uint64_t{1000000}) > 0.99);
    }
}

} // namespace

} // namespace ns3::charging::test
