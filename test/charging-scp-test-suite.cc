// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-sequence-set.h"
#include "ns3/double.h"
#include "ns3/scp-accountant.h"
#include "ns3/uinteger.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-scp");

bool
IsMessage(const Frame& frame, uint8_t type)
{
    return frame.IsControl() && frame.payload[2] == type;
}

CHARGING_TEST(PaymentsArePricesTimesConfirmedBytes)
{
    for (const auto& [relays, balances] : {std::pair(0, "-1000 -500 | 1500"),
                                           std::pair(1, "-1000 500 -500 | 1000"),
                                           std::pair(4, "-1000 500 500 500 500 -500 | -500")})
    {
        Given(relays, "relays");
        Testbed bed(relays + 2);
        bed.charging.Install(bed.nodes);
        bed.Send(25, 100, MilliSeconds(200));
        bed.Simulate();
        EXPECT_EQ(bed.Balances(), balances);
        EXPECT_EQ(bed.statistics.billed.bytes, 2500);
        EXPECT_EQ(bed.statistics.controlMessages, 6); // Three confirmations, each acknowledged.
        EXPECT(bed.charging.IsDrained());
    }
}

CHARGING_TEST(OnlyWhatArrivesIsPaidFor)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp",
                             "PriceSend",
                             DoubleValue(3),
                             "PriceReceive",
                             DoubleValue(0),
                             "Reward",
                             DoubleValue(0.000001));
    bed.charging.Install(bed.nodes);
    bed.Lose([](const Frame& frame) { return frame.from == 1 && frame.GetSequence() % 2 == 0; });
    bed.Send(10, 1000);
    bed.Simulate();
    EXPECT_EQ(bed.Balances(), "-15000 0.005 0 | 14999.995");
}

CHARGING_TEST(EachRouteIsPaidForItsOwnBytesWhenTheRouteChanges)
{
    for (uint32_t l : {1, 3})
    {
        Given("l =", l);
        Testbed bed(5);
        bed.charging.SetProtocol("scp", "SignEvery", UintegerValue(l));
        bed.charging.Install(bed.nodes);
        bed.Route({0, 1, 4});
        bed.Route({0, 2, 3, 4}, 4.5); // At l = 3 the new relays start with two unsigned packets.
        bed.Send(12, 100);
        bed.Simulate();
        EXPECT_EQ(bed.Balances(), "-480 80 160 160 -240 | 320");
        EXPECT_EQ(bed.statistics.unbilled.bytes, 0);
    }
}

CHARGING_TEST(LostConfirmationsAndAcknowledgementsAreRepeatedAndPaidOnce)
{
    for (uint8_t lostType : {ScpConfirmation::TYPE, ScpReference::TYPE})
    {
        Given("type", +lostType);
        Testbed bed(3);
        bed.charging.Install(bed.nodes);
        int toLose = 4;
        bed.onLink = [&](Frame& frame) {
            frame.copies = IsMessage(frame, lostType) && toLose-- > 0 ? 0 : 1;
        };
        bed.Send(25, 100, MilliSeconds(200));
        bed.Simulate();
        EXPECT(toLose < 0);
        EXPECT_EQ(bed.Balances(), "-1000 500 -500 | 1000");
    }
}

CHARGING_TEST(BytesWhoseConfirmationNeverArrivesAreUnbilled)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    bed.onLink = [](Frame& frame) { frame.copies = frame.IsControl() ? 0 : 1; };
    bed.Send(1, 100);
    bed.Simulate();
    EXPECT_EQ(bed.Balances(), "0 0 0 | 0");
    EXPECT_EQ(bed.statistics.unbilled.bytes, 100);
    EXPECT_EQ(bed.statistics.controlMessages, 4); // The first try and three repeats.
    EXPECT(bed.charging.IsDrained());
}

CHARGING_TEST(SignedConfirmationsAreCountedApartFromData)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp", "SignConfirmations", BooleanValue(true));
    bed.charging.SetCrypto("real");
    bed.charging.Install(bed.nodes);
    bed.Send(20, 100, MilliSeconds(200));
    bed.Simulate();
    EXPECT_EQ(bed.Balances(), "-800 400 -400 | 800");
    EXPECT_EQ(bed.Signs(), "20 0 0");
    EXPECT_EQ(bed.Verifies(), "0 20 20");
    EXPECT_EQ(bed.statistics.nodes[2].controlCpuTime, MicroSeconds(2 * 5700));
    EXPECT_EQ(bed.statistics.nodes[1].controlCpuTime, MicroSeconds(2 * 17900));
}

CHARGING_TEST(AnAlteredConfirmationIsRefused)
{
    for (bool isSigned : {false, true})
    {
        Given("signed", isSigned);
        Testbed bed(3);
        bed.charging.SetProtocol("scp", "SignConfirmations", BooleanValue(isSigned));
        bed.charging.Install(bed.nodes);
        bed.onLink = [](Frame& frame) {
            frame.payload.back() ^= IsMessage(frame, ScpConfirmation::TYPE) ? 1 : 0;
        };
        bed.Send(1);
        bed.Simulate();
        EXPECT_EQ(bed.Balances(), "0 0 0 | 0");
        EXPECT_EQ(bed.statistics.refusedReports, isSigned ? 0 : 1);
        EXPECT_EQ(bed.statistics.otherDropped["bad-signature"], isSigned ? 4 : 0);
    }
}

CHARGING_TEST(APacketListedTwiceCannotCancelItsProof)
{
    ScpConfirmation confirmation;
    confirmation.runs = {{1, 3, 100}, {4, 1, 200}};
    EXPECT(confirmation.HasValidRuns());
    confirmation.runs = {{1, 3, 100}, {3, 1, 100}};
    EXPECT(!confirmation.HasValidRuns());
    confirmation.runs = {{1, 513, 100}};
    EXPECT(!confirmation.HasValidRuns());
}

CHARGING_TEST(TheSetOfPaidNumbersAgreesWithAPlainSet)
{
    std::mt19937 random(1);
    SequenceSet runs;
    std::set<uint32_t> plain;
    for (int step = 0; step < 200; ++step)
    {
        const uint32_t first = 1 + random() % 500;
        const uint32_t last = first + random() % 6;
        runs.Insert(first, last);
        for (uint32_t number = first; number <= last; ++number)
        {
            plain.insert(number);
        }
        size_t starts = 0;
        for (uint32_t number = 1; number < 510; ++number)
        {
            EXPECT_EQ(runs.Contains(number), plain.count(number) > 0);
            starts += plain.count(number) > plain.count(number - 1) ? 1 : 0;
        }
        EXPECT_EQ(runs.CountRuns(), starts);
    }
}

} // namespace

} // namespace ns3::charging::test
