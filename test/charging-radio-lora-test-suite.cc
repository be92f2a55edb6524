// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/charging-listener.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/double.h"
#include "ns3/lora-net-device.h"
#include "ns3/uinteger.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-radio-lora");

/// LoRa radios of a range of 1000 m along a line. A frame of 40 bytes takes 682 ms.
struct LoraLine : Trial
{
    explicit LoraLine(const std::vector<double>& places, double dutyCycle = 100)
        : Trial(places.size())
    {
        for (uint32_t i = 0; i < nodes.GetN(); ++i)
        {
            Place(nodes.Get(i), {places[i], 0, 0});
        }
        DiskRadioHelper radio("ns3::charging::LoraNetDevice");
        radio.SetChannelAttribute("Range", DoubleValue(1000));
        radio.SetDeviceAttribute("DutyCycle", DoubleValue(dutyCycle));
        DiskRadioHelper::AssignStreams(radio.Install(nodes), 0);
    }

    /// @return The frames that each node has received, once all is over.
    std::string Count() const
    {
        Simulator::Run();
        std::string counts;
        for (uint32_t i = 0; i < nodes.GetN(); ++i)
        {
            counts += std::to_string(
                DynamicCast<DiskNetDevice>(nodes.Get(i)->GetDevice(0))->CountReceived());
        }
        return counts;
    }
};

CHARGING_TEST(TimesOnAirAreThePublishedOnes)
{
    uint32_t factor = 7;
    for (const Nanos micros : {82176, 143872, 267264, 493568, 1069056, 1974272})
    {
        Given(factor);
        EXPECT_EQ((LoraModem{factor++, 125000, 5, 8}.GetAirTime(38)), 1000 * micros);
    }
    EXPECT_EQ(LoraModem().GetAirTime(56), 681984000);
    EXPECT_EQ(LoraModem().GetAirTime(122), 1173504000);
    EXPECT_EQ(LoraModem().GetAirTime(255), 2156544000);
    EXPECT_EQ(LoraModem().GetSlot(), 28080000);
    EXPECT_NEAR(LoraModem().GetSensitivityDbm(), -132, 0.02);
}

CHARGING_TEST(AFrameSurvivesOnlySixDecibelsAboveAnother)
{
    // The senders cannot hear each other. At the fourth power, 6 dB are 1.413 times the distance.
    for (const auto& [metres, counts] : {std::pair(840.0, "000"), std::pair(850.0, "010")})
    {
        Given(metres);
        const LoraLine line({-600, 0, metres});
        SendFrame(line.nodes, 2, -1, 40, Seconds(1));
        SendFrame(line.nodes, 0, -1, 40, Seconds(1.3));
        EXPECT_EQ(line.Count(), counts);
    }
}

CHARGING_TEST(OnlyTheLastFiveSymbolsOfThePreambleMustBeClear)
{
    // The first frame ends at 1.682 s, and eleven symbols take 90 ms.
    for (const auto& [seconds, counts] : {std::pair(1.59, "000"), std::pair(1.595, "010")})
    {
        Given(seconds);
        const LoraLine line({-900, 0, 900});
        SendFrame(line.nodes, 0, -1, 40, Seconds(1));
        SendFrame(line.nodes, 2, -1, 40, Seconds(seconds));
        EXPECT_EQ(line.Count(), counts);
    }
}

CHARGING_TEST(ARadioListensFirstAndIsDeafWhileItSends)
{
    // It notices a signal after a slot of 28 ms.
    for (const auto& [seconds, counts] : {std::pair(1.027, "00"), std::pair(1.029, "11")})
    {
        Given(seconds);
        const LoraLine line({0, 100});
        SendFrame(line.nodes, 0, -1, 40, Seconds(1));
        SendFrame(line.nodes, 1, -1, 40, Seconds(seconds));
        EXPECT_EQ(line.Count(), counts);
    }
}

CHARGING_TEST(NoHourHasMoreThanTheDutyCycle)
{
    const LoraLine line({0, 100}, 1);
    std::vector<std::pair<double, double>> signals;
    uint32_t refused = 0;
    const auto radio = line.nodes.Get(0)->GetDevice(0);
    Listen(radio, "TxAirTime", [&signals](Time length) {
        signals.emplace_back(Simulator::Now().GetSeconds(), length.GetSeconds());
    });
    Listen(radio, "Drop", [&refused](Ptr<const Packet>, const char* reason) {
        refused += reason == std::string_view(drop::DUTY_CYCLE) ? 1 : 0;
    });
    std::mt19937 random(5);
    for (int i = 0; i < 1500; ++i)
    { // Its acknowledgements count too.
        SendFrame(line.nodes, i % 3 == 0 ? 1 : 0, 0, random() % 240, Seconds(random() % 18000));
    }
    Simulator::Run();
    double fullest = 0;
    for (const auto& [start, length] : signals)
    {
        double sum = 0;
        for (const auto& [from, span] : signals)
        {
            sum += std::max(0.0,
                            std::min(from + span, start + length) -
                                std::max(from, start + length - 3600));
        }
        fullest = std::max(fullest, sum);
    }
    EXPECT_NEAR(fullest, 35.99, 0.02);
    EXPECT(refused > 100);
}

CHARGING_TEST(WhatLoraCannotDoIsRefused)
{
    const auto radio = CreateObject<LoraNetDevice>();
    EXPECT_EQ(radio->GetMtu(), 239);
    EXPECT(!radio->SetAttributeFailSafe("SpreadingFactor", UintegerValue(7)));
    EXPECT_REFUSED(radio->SetAttribute("DataRate", DataRateValue(DataRate(5000))), "mean nothing");
}

CHARGING_TEST(VehiclesHaveTheTimesOfTenMegahertz)
{
    const DiskTiming timing = DiskTiming::ForVehicles();
    EXPECT_EQ(timing.difs, 58000);
    EXPECT_EQ(timing.GetAirTime(14, 3000000), 88000); // As ns-3's WifiPhy::Configure80211p has it.
    EXPECT_EQ(timing.GetAirTime(300, 6000000), 40000 + 51 * 8000);
    EXPECT_EQ(timing.GetAirTime(300, 4500000), 40000 + 68 * 8000);
    EXPECT_EQ(timing.GetAckRate(27000000), 12000000);
    EXPECT_EQ(timing.GetAckRate(4500000), 3000000);
}

} // namespace

} // namespace ns3::charging::test
