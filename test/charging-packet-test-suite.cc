// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/boolean.h"
#include "ns3/uinteger.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-packet");

/// Flips a bit in the one packet on its way from node 2 to node 3, of the line 0 to 4.
struct Flip : Testbed
{
    Flip(const std::string& protocol,
         const char* crypto,
         const std::function<size_t(const Frame&)>& byte,
         uint8_t bit)
        : Testbed(5)
    {
        charging.SetProtocol(protocol);
        charging.SetCrypto(crypto);
        charging.Install(nodes);
        onLink = [&](Frame& frame) {
            if (frame.IsData() && frame.from == 2)
            {
                frame.payload.at(byte(frame)) ^= bit;
            }
        };
        Send(1, 16);
        Simulate();
    }
};

CHARGING_TEST(AFlippedBitInPayloadOrSequenceNumberFailsTheNextVerification)
{
    const std::function<size_t(const Frame&)> places[] = {
        [](const Frame& frame) { return frame.payload.size() - 1; },
        [](const Frame&) { return 6; }};
    for (const char* protocol : {"sprite", "scp"})
    {
        for (const char* crypto : {"real", "modelled"})
        {
            for (const auto& place : places)
            {
                Given(protocol, crypto, &place - places);
                const Flip bed(protocol, crypto, place, 2);
                EXPECT_EQ(bed.Drops(), "bad-signature=1");
                EXPECT_EQ(bed.Verifies(), "0 1 1 1 0");
            }
        }
    }
}

CHARGING_TEST(AFlippedBitInThePathIsCaughtBySpritesRelayAndByScpsOperator)
{
    for (const char* crypto : {"real", "modelled"})
    {
        Given(crypto);
        {
            const Flip bed(
                "sprite",
                crypto,
                [](const Frame& frame) { return frame.GetExtension() + 6; },
                64);
            EXPECT_EQ(bed.Drops(), "bad-signature=1");
        }
        const Flip bed(
            "scp",
            crypto,
            [](const Frame& frame) { return frame.GetExtension() + 20; },
            64);
        EXPECT_EQ(bed.received.size(), 1);
        EXPECT_EQ(bed.statistics.refusedReports, 1);
        EXPECT_EQ(bed.Balances(), "0 0 0 0 0 | 0");
    }
}

CHARGING_TEST(ScpsOperatorRefusesARouteThatNamesAnotherMember)
{
    Testbed bed(5);
    bed.charging.Install(bed.nodes);
    bed.Route({0, 1, 3, 4});
    bed.onLink = [](Frame& frame) { // 10.0.0.2 becomes 10.0.0.3, which took no part.
        if (frame.IsData() && frame.from == 1)
        {
            frame.payload.at(frame.GetExtension() + 20) ^= 1;
        }
    };
    bed.Send(1);
    bed.Simulate();
    EXPECT_EQ(bed.statistics.refusedReports, 1);
    EXPECT_EQ(bed.Balances(), "0 0 0 0 0 | 0");
}

CHARGING_TEST(NoByteOfASignedPacketCanChangeUnnoticed)
{
    std::mt19937 random(2);
    for (const std::string protocol : {"sprite", "scp"})
    {
        for (const char* crypto : {"real", "modelled"})
        {
            const size_t size = 9 + 42 + (protocol == "scp" ? 17 + 8 : 3 + 12) + 8 + 16;
            for (size_t at = 0; at < size; ++at)
            {
                const uint8_t bit = 1 << random() % 8;
                Given(protocol, crypto, "byte", at, "bit", +bit);
                const Flip bed(protocol, crypto, [at](const Frame&) { return at; }, bit);
                const bool isInChainHeader =
                    protocol == "scp" && at >= 9 + 42 && at < 9 + 42 + 17 + 8;
                EXPECT(bed.received.empty() || isInChainHeader);
                EXPECT(bed.charging.GetBalance(bed.nodes.Get(3)) == 0);
            }
        }
    }
}

CHARGING_TEST(ABadSignatureStopsTheFlowUntilTheNextGoodOne)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp", "SignEvery", UintegerValue(3));
    bed.charging.Install(bed.nodes);
    bed.onLink = [](Frame& frame) {
        frame.payload.back() ^= frame.IsData() && frame.GetSequence() == 4 ? 1 : 0;
    };
    bed.Send(9);
    bed.Simulate();
    EXPECT_EQ(bed.Drops(), "bad-signature=1 flow-stopped=2");
}

CHARGING_TEST(ARepeatedPacketIsDeliveredAndPaidOnce)
{
    for (const auto& [protocol, balances] :
         {std::pair("sprite", "-360 300 60 | 0"), std::pair("scp", "-120 60 -60 | 120")})
    {
        Given(protocol);
        Testbed bed(3);
        bed.charging.SetProtocol(protocol, "SignEvery", UintegerValue(2));
        bed.charging.Install(bed.nodes);
        bed.onLink = [](Frame& frame) { frame.copies = 2; };
        bed.Send(3, 100);
        bed.Simulate();
        EXPECT_EQ(bed.received.size(), 3);
        EXPECT_EQ(bed.Drops(), "");
        EXPECT_EQ(bed.Verifies(), "0 2 2");
        EXPECT_EQ(bed.Balances(), balances);
    }
}

CHARGING_TEST(EveryTruncationOfTheHeadersIsDroppedAndCounted)
{
    for (const std::string protocol : {"sprite", "scp"})
    {
        for (uint32_t from : {0, 1})
        { // Into the relay, and into the destination.
            Given(protocol, "from", from);
            const uint32_t headerBytes = 9 + 42 + (protocol == "scp" ? 17 + 4 * from : 7) + 8;
            Testbed bed(3);
            bed.charging.SetProtocol(protocol);
            bed.charging.Install(bed.nodes);
            bed.onLink = [from](Frame& frame) {
                if (frame.from == from)
                {
                    frame.payload.resize(frame.GetSequence() - 1);
                }
            };
            bed.Send(headerBytes, 512, MilliSeconds(40)); // Before SCP's last relay loses patience.
            bed.Simulate();
            EXPECT_EQ(bed.Drops(), "malformed=" + std::to_string(headerBytes));
        }
    }
}

CHARGING_TEST(LengthsThatOvershootThePacketAreDroppedAndCounted)
{
    for (const std::string protocol : {"sprite", "scp"})
    {
        Given(protocol);
        Testbed bed(3);
        bed.charging.SetProtocol(protocol);
        bed.charging.Install(bed.nodes);
        bed.onLink = [&protocol](Frame& frame) {
            const size_t relayCount = frame.GetExtension() + (protocol == "scp" ? 16 : 2);
            const size_t lengthFields[] = {7, 8, relayCount};
            frame.payload.at(lengthFields[frame.GetSequence() - 1]) = 255;
        };
        bed.Send(3);
        bed.Simulate();
        EXPECT_EQ(bed.Drops(), "malformed=3");
    }
}

void
Mangle(Bytes& bytes, std::mt19937& random)
{
    switch (random() % 4)
    {
    case 0:
        bytes.resize(random() % (bytes.size() + 1));
        break;
    case 1:
        bytes.insert(bytes.begin() + static_cast<ptrdiff_t>(random() % (bytes.size() + 1)),
                     random() % 300,
                     random());
        break;
    default:
        for (uint32_t left = 1 + random() % 4; left > 0 && !bytes.empty(); --left)
        {
            bytes[random() % std::min<size_t>(bytes.size(), 100)] = random();
        }
    }
}

CHARGING_TEST(RandomDamageNeverCrashesOrCreatesCredit)
{
    for (uint32_t seed = 0; seed < 24; ++seed)
    {
        Given("seed", seed);
        std::mt19937 random(seed);
        const uint32_t l = 1 + seed % 3;
        const bool fragments = seed % 4 == 0;
        Testbed bed(4, fragments ? 200 : 1500);
        if (seed % 2 == 0)
        {
            bed.charging.SetProtocol("scp",
                                     "SignEvery",
                                     UintegerValue(l),
                                     "SignConfirmations",
                                     BooleanValue(seed % 8 == 2));
        }
        else
        {
            bed.charging.SetProtocol("sprite", "SignEvery", UintegerValue(l));
        }
        bed.charging.SetCrypto(seed < 4 ? "real" : "modelled");
        bed.charging.Install(bed.nodes);
        bed.onLink = [&random](Frame& frame) {
            if (frame.ip.GetProtocol() == 253 && random() % 5 == 0)
            {
                Mangle(frame.payload, random);
            }
        };
        bed.Send(300, 250, MilliSeconds(100));
        bed.Simulate(100);

        const auto& total = bed.statistics.total;
        EXPECT_EQ(total.sent, 300);
        EXPECT_EQ(total.inFlight, 0);
        EXPECT(total.delivered > 0 && total.delivered < 300);
        // When ns-3 gives up on a destination's fragments, it does not say which packet they were.
        EXPECT(fragments || bed.IsTracedAndBalanced());
        EXPECT(bed.charging.GetBalance(bed.nodes.Get(0)) >= -300 * (seed % 2 == 0 ? 100 : 220));
        EXPECT(l > 1 ||
               bed.received == std::vector<Bytes>(total.delivered, Testbed::MakePayload(250)));
    }
}

} // namespace

} // namespace ns3::charging::test
