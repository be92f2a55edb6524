// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/charging-station.h"
#include "ns3/charging-uplink.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-billing");

const std::map<std::string, std::string> PAID_IN_FULL{{"sprite", "-2200 1000 1000 200 | 0"},
                                                      {"scp", "-400 200 200 -200 | 200"}};

/// A line of four, whose sender is also the access point.
struct Hotspot : Testbed
{
    explicit Hotspot(const std::string& protocol, uint32_t storedReports = 100)
        : Testbed(4)
    {
        charging.SetProtocol(protocol);
        charging.Install(nodes);
        charging.SetAccessPoint(nodes.Get(0));
        for (uint32_t i = 0; i < 4; ++i)
        {
            nodes.Get(i)->GetObject<Uplink>()->SetAttribute("StoredReports",
                                                            UintegerValue(storedReports));
        }
    }

    /// Lose all uploads until @p seconds.
    void CutOffUntil(double seconds)
    {
        onLink = [seconds](Frame& frame) {
            frame.copies =
                frame.IsService(ServiceMessage::UPLOAD) && Simulator::Now() < Seconds(seconds) ? 0
                                                                                               : 1;
        };
    }
};

CHARGING_TEST(ReportsTravelInBatchesAndTheirBytesAreCounted)
{
    for (const auto& [protocol, balances] : PAID_IN_FULL)
    {
        Given(protocol);
        Hotspot bed(protocol);
        uint64_t bytes = 0;
        bed.onLink = [&bytes](Frame& frame) {
            bytes += frame.IsService(ServiceMessage::UPLOAD) ||
                             frame.IsService(ServiceMessage::UPLOAD_ACK)
                         ? 20 + frame.payload.size()
                         : 0;
        };
        bed.Send(10, 100, MilliSeconds(190));
        bed.Simulate();
        const UploadStatistics uploads = bed.statistics.uploads.value();
        EXPECT_EQ(bed.Balances(), balances);
        EXPECT_EQ(uploads.bytesOnAir, bytes);
        EXPECT_EQ(uploads.acknowledged, protocol == "scp" ? 1 : 30);
        EXPECT_EQ(uploads.batches, protocol == "scp" ? 1 : 6);
        EXPECT_EQ(uploads.repeats, 0);
        EXPECT(uploads.longestDelay > Seconds(1) && uploads.longestDelay < Seconds(1.1));
        EXPECT(bed.charging.IsDrained());
    }
}

CHARGING_TEST(RepeatedLateAndUnacknowledgedUploadsPayOnce)
{
    for (const auto& [protocol, balances] : PAID_IN_FULL)
    {
        Given(protocol);
        Hotspot bed(protocol);
        uint32_t count = 0;
        bed.onLink = [&count](Frame& frame) {
            if (frame.IsService(ServiceMessage::UPLOAD))
            {
                frame.copies = 2;
                frame.delay = Seconds(++count % 3 == 0 ? 9 : 0);
            }
            else if (frame.IsService(ServiceMessage::UPLOAD_ACK) && Simulator::Now() < Seconds(12))
            {
                frame.copies = 0;
            }
        };
        bed.Send(10, 100, MilliSeconds(190));
        bed.Simulate(200);
        EXPECT_EQ(bed.Balances(), balances);
        EXPECT(bed.statistics.uploads->repeats > 0);
        EXPECT_EQ(bed.statistics.reports, bed.statistics.uploads->acknowledged);
    }
}

CHARGING_TEST(ReportsWaitOutOfReachForAnyTime)
{
    for (const auto& [protocol, balances] : PAID_IN_FULL)
    {
        Given(protocol);
        Hotspot bed(protocol);
        bed.onLink =
            [](Frame& frame) { // Under Sprite, node 1's receipts come long before the others.
                frame.copies = frame.IsService(ServiceMessage::UPLOAD) && frame.from == 2 &&
                                       Simulator::Now() < Seconds(500)
                                   ? 0
                                   : 1;
            };
        bed.Send(10, 100, MilliSeconds(190));
        bed.Simulate(400);
        EXPECT_EQ(bed.statistics.uploads->waiting, protocol == "scp" ? 1 : 20);
        EXPECT_EQ(bed.Balances(), protocol == "scp" ? "0 0 0 0 | 0" : "-2160 20 0 0 | 2140");
        EXPECT(!bed.charging.IsDrained());
        bed.Simulate(600);
        EXPECT_EQ(bed.Balances(), balances);
        EXPECT(bed.statistics.uploads->longestDelay > Seconds(490));
    }
}

CHARGING_TEST(AFullStoreLosesNewReceiptsAndKeepsTheOld)
{
    Hotspot bed("sprite", 4);
    bed.CutOffUntil(30);
    bed.Send(10, 100, MilliSeconds(190));
    bed.Simulate();
    EXPECT_EQ(bed.statistics.uploads->overflowed, 3 * 6);
    EXPECT_EQ(bed.Balances(), "-880 400 400 80 | 0");
}

CHARGING_TEST(AConfirmationThatCannotBeStoredIsNotAcknowledged)
{
    Hotspot bed("scp", 1);
    bed.CutOffUntil(8);
    bed.Send(100, 100, MilliSeconds(190));
    bed.Simulate();
    EXPECT(bed.statistics.uploads->overflowed > 0);
    EXPECT_EQ(bed.Balances(), "-4000 2000 2000 -2000 | 2000");
}

CHARGING_TEST(AnAlteredUploadIsNeitherTakenNorAcknowledged)
{
    Hotspot bed("sprite");
    bed.onLink = [](Frame& frame) {
        if (frame.IsService(ServiceMessage::UPLOAD) && frame.from == 1 &&
            Simulator::Now() < Seconds(5))
        {
            frame.payload.back() ^= 2;
        }
    };
    bed.Send(10, 100, MilliSeconds(190));
    bed.Simulate();
    EXPECT_EQ(bed.RefusedBy(0), "malformed=6");
    EXPECT_EQ(bed.Balances(), PAID_IN_FULL.at("sprite"));
}

CHARGING_TEST(ASenderStopsAtItsCreditLimit)
{
    // Each packet costs 120, and is settled before the next.
    for (const auto& [limit, balances] : {std::pair(std::optional<double>(), "-1200 1000 200 | 0"),
                                          std::pair(std::optional(0.0), "-360 300 60 | 0"),
                                          std::pair(std::optional(200.0), "-600 500 100 | 0")})
    {
        for (bool isRemote : {false, true})
        {
            Given(limit.value_or(-1), isRemote ? "remote" : "out of band");
            Testbed bed(3);
            bed.charging.SetProtocol("sprite");
            bed.charging.SetCredit(360, limit);
            bed.charging.Install(bed.nodes);
            if (isRemote)
            {
                bed.charging.SetAccessPoint(bed.nodes.Get(2));
            }
            bed.Send(10, 100, Seconds(20));
            bed.Simulate(300);
            EXPECT_EQ(bed.Balances(), balances);
            EXPECT_EQ(bed.statistics.total.dropped["no-credit"], 10 - bed.received.size());
        }
    }
}

CHARGING_TEST(WhatComesTooLateOrMakesNoSenseIsRefused)
{
    Testbed bed(3);
    EXPECT_REFUSED(bed.charging.SetCredit(-1), "from 0 to 1e12");
    EXPECT_REFUSED(bed.charging.SetAccessPoint(bed.nodes.Get(0)), "call Install first");
    bed.charging.Install(bed.nodes);
    EXPECT_REFUSED(bed.charging.SetCredit(1), "before the first Install");
    EXPECT_REFUSED(bed.charging.SetJoinTime(bed.nodes.Get(0), Seconds(1)),
                   "certificates are exchanged");
    bed.Simulate(1);
    EXPECT_REFUSED(bed.charging.SetAccessPoint(bed.nodes.Get(0)), "before the simulation starts");
}

} // namespace

} // namespace ns3::charging::test
