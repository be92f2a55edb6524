// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-number-set.h"
#include "ns3/charging-signing-policy.h"
#include "ns3/charging-stub-archive.h"
#include "ns3/inet-socket-address.h"
#include "ns3/scp-header.h"
#include "ns3/uinteger.h"

#include <fstream>
#include <random>
#include <set>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-signing");

/// A line of four with one signature for four packets.
struct Stream : Testbed
{
    explicit Stream(const char* signing, const char* protocol = "scp")
        : Testbed(4)
    {
        charging.SetProtocol(protocol, "SignEvery", UintegerValue(4));
        charging.SetSigning(signing);
        charging.Install(nodes);
    }

    void Play(uint32_t packets = 12)
    {
        Send(packets, 100, MilliSeconds(100));
        Simulate();
    }
};

CHARGING_TEST(EveryPolicySignsOnceInLPacketsAndAddsItsBytes)
{
    // Bundles of four carry 2, 2, 1 and 0 hashes. A k-time key comes once in four. Lengths take two
    // bytes.
    const uint64_t plain = 3 * (12 * (20 + 9 + 17 + 108 + 4) + 3 * 42);
    for (const auto& [signing, bytes] : {std::pair("every", plain),
                                         std::pair("bundle", plain + 3 * 3 * (5 * 16 + 3 * 2)),
                                         std::pair("k-time", plain + 3 * (12 * 272 + 3 * 32)),
                                         std::pair("hash-chain", plain + 3 * 12 * 18)})
    {
        Given(signing);
        Stream stream(signing);
        stream.Play();
        EXPECT_EQ(stream.Signs(), "3 0 0 0");
        EXPECT_EQ(stream.Verifies(), "0 3 3 3");
        EXPECT_EQ(stream.statistics.dataBytesOnAir, bytes);
        EXPECT_EQ(stream.Balances(), "-480 240 240 -240 | 240");
    }
}

CHARGING_TEST(SpriteBillsAlikeUnderEveryPolicy)
{
    for (const char* signing : {"every", "bundle", "k-time", "hash-chain"})
    {
        Given(signing);
        Stream stream(signing, "sprite");
        stream.Route({0, 2, 3}, 1.55); // In the middle of the second bundle.

        stream.Play(15);
        EXPECT_EQ(stream.statistics.nodes[0].signs, 5);
        EXPECT_EQ(stream.statistics.refusedReports, 0);
        EXPECT(stream.IsTracedAndBalanced());
        EXPECT(stream.statistics.total.delivered >= 13);
        EXPECT(stream.statistics.billed.packets >= 10);
    }
}

CHARGING_TEST(ABundleWaitsUntilItIsFullOrTimesOut)
{
    Stream stream("bundle");
    stream.Play(5);
    const auto& delays = stream.statistics.total.delays;
    EXPECT_EQ(delays.size(), 5);
    EXPECT_NEAR(delays[3].GetSeconds(), 0.3 + 0.0594, 0.01);
    EXPECT_NEAR(delays[4].GetSeconds(), 1 + 0.0594, 0.01);
}

CHARGING_TEST(AProofProtectsTheUnsignedPackets)
{
    for (const char* signing : {"bundle", "k-time"})
    {
        Given(signing);
        Stream stream(signing);
        stream.charging.SetBehaviour(stream.nodes.Get(1),
                                     "tamper",
                                     "SpareSigned",
                                     BooleanValue(true));
        stream.Play();
        EXPECT_EQ(stream.RefusedBy(2), "unproven=9");
    }
}

CHARGING_TEST(NoByteOfAProofCanChange)
{
    for (const auto& [signing, proofBytes] :
         {std::pair("bundle", 32U), std::pair("k-time", 270U), std::pair("hash-chain", 16U)})
    {
        for (uint32_t at : {0U, proofBytes / 2 + 1, proofBytes - 1})
        {
            Given(signing, "byte", at);
            Stream stream(signing);
            stream.onLink = [at](Frame& frame) {
                if (frame.IsData() && frame.from == 0 && frame.GetSequence() == 2)
                {
                    frame.payload[11 + at] ^= 1;
                }
            };
            stream.Play();
            EXPECT_EQ(stream.RefusedBy(1), "unproven=1");
        }
    }
}

CHARGING_TEST(AHashChainSurvivesLossAndANewRoute)
{
    for (const char* protocol : {"scp", "sprite"})
    {
        Given(protocol);
        Stream stream("hash-chain", protocol);
        stream.Route({0, 1, 3});
        stream.Route({0, 2, 3}, 1.95);       // Node 2 has missed the anchor of packet 11.
        stream.Lose([](const Frame& frame) { // Two links in a row, and then an anchor.
            const uint32_t sequence = frame.GetSequence();
            return frame.from == 0 && (sequence == 2 || sequence == 3 || sequence == 5);
        });
        stream.Play();
        EXPECT_EQ(stream.received.size(), 9);
        EXPECT_EQ(stream.Drops(), "untraced=3");
    }
}

CHARGING_TEST(AHashChainProvesTheCountAndNotTheContent)
{
    {
        Stream stream("hash-chain");
        stream.charging.SetBehaviour(stream.nodes.Get(0), "free-ride");
        stream.Play();
        EXPECT_EQ(stream.RefusedBy(1), "unproven=8");
    }
    Stream stream("hash-chain");
    stream.charging.SetBehaviour(stream.nodes.Get(1), "tamper", "SpareSigned", BooleanValue(true));
    stream.Play();
    EXPECT_EQ(stream.statistics.total.altered, 9);
}

CHARGING_TEST(AHashChainCostsOneHashForEachStep)
{
    const std::string path = CreateTempDirFilename("hashes.csv");
    std::ofstream(path) << "scheme,sign_ms,verify_ms\necdsa-163,50,20\nhmac-sha256,1,\n";
    Testbed bed(2);
    bed.charging.SetDevice(path);
    bed.charging.SetProtocol("sprite", "SignEvery", UintegerValue(8));
    bed.charging.SetSigning("hash-chain");
    bed.charging.Install(bed.nodes);
    bed.Lose([](const Frame& frame) { return frame.GetSequence() == 3; });
    bed.Send(6);
    bed.Simulate();
    EXPECT_EQ(bed.statistics.nodes[0].cpuTime, MilliSeconds(50 + 8));
    EXPECT_EQ(bed.statistics.nodes[1].cpuTime, MilliSeconds(20 + 5));
}

/// A user's policy, which uses all that the manual lets it use.
struct ProofOfOrigin : SigningPolicy
{
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ProofOfOrigin").SetParent<SigningPolicy>().AddConstructor<ProofOfOrigin>();
        return tid;
    }

    bool ProvesEveryPacket() const override
    {
        return true;
    }

    bool Prove(Ptr<Datagram> datagram, std::function<void()> /* proven */) override
    {
        datagram->header.proof = Bytes(m_signEvery, m_station->self->nodeId);
        return true;
    }

    bool Accept(const Datagram& datagram, const Member& sender) override
    {
        return m_station->registry->Find(datagram.flow.source) == &sender &&
               datagram.header.proof == Bytes(m_signEvery, sender.nodeId);
    }

    Effort Draw(Operation /* operation */, uint32_t bytes) const override
    {
        return m_station->cpu->Draw(Operation::VERIFY, *m_station->cost, bytes);
    }
};

CHARGING_TEST(AUsersPolicyIsFoundByItsTypeId)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp", "SignEvery", UintegerValue(4));
    bed.charging.SetSigning(ProofOfOrigin::GetTypeId().GetName());
    bed.charging.Install(bed.nodes);
    bed.Send(8);
    bed.Simulate();
    EXPECT_EQ(bed.received.size(), 8);
    EXPECT_EQ(bed.statistics.nodes[1].cpuTime, MicroSeconds(17900 * (2 + 8)));
}

CHARGING_TEST(TheFixedCostAndTheVerifiersShiftTheDelayExactly)
{
    std::vector<Time> delays;
    for (const auto& [relays, destination, costMs] :
         {std::tuple(true, true, 0), std::tuple(false, true, 0), std::tuple(true, false, 2)})
    {
        Testbed bed(4);
        bed.charging.SetProtocol("sprite",
                                 "RelaysVerify",
                                 BooleanValue(relays),
                                 "DestinationVerifies",
                                 BooleanValue(destination));
        bed.charging.Install(bed.nodes);
        for (uint32_t i = 0; i < 4; ++i)
        {
            bed.nodes.Get(i)->GetObject<Layer>()->SetAttribute("PacketCost",
                                                               TimeValue(MilliSeconds(costMs)));
        }
        bed.Send(1);
        bed.Simulate();
        EXPECT_EQ(bed.Balances(), "-220 100 100 20 | 0");
        delays.push_back(bed.statistics.total.delays.at(0));
    }
    EXPECT_EQ(delays[0] - delays[1], MicroSeconds(2 * 17900));
    EXPECT_EQ(delays[0] - delays[2], MicroSeconds(17900 - 3 * 2000));
}

CHARGING_TEST(ANumberSetActsLikeAPlainSet)
{
    std::mt19937 random(5);
    for (const uint32_t first : {0U, UINT32_MAX - 199})
    {
        NumberSet numbers;
        std::set<uint32_t> plain;
        for (int step = 0; step < 5000; ++step)
        {
            const uint32_t number = first + random() % 200;
            const auto later = plain.lower_bound(number);
            EXPECT(numbers.FindBelow(number) ==
                   (later == plain.begin() ? std::nullopt : std::optional(*std::prev(later))));
            EXPECT_EQ(numbers.Contains(number), plain.count(number) > 0);
            if (const auto choice = random() % 20; choice == 0)
            {
                numbers.RemoveBelow(number);
                plain.erase(plain.begin(), later);
            }
            else if (choice < 5 && !plain.empty())
            {
                numbers.RemoveHighest();
                plain.erase(std::prev(plain.end()));
            }
            else
            {
                numbers.Insert(number);
                plain.insert(number);
            }
            EXPECT_EQ(numbers.GetSize(), plain.size());
        }
    }
}

CHARGING_TEST(APacketOfAFastFlowIsProvenHoweverManyHaveOvertakenIt)
{
    Testbed bed(2);
    bed.charging.SetProtocol("scp",
                             "SignEvery",
                             UintegerValue(8),
                             "ReplayWindow",
                             UintegerValue(5000));
    bed.charging.SetSigning("bundle");
    bed.charging.Install(bed.nodes);
    // The third packet comes after 1,250 later ones, and rests on the first two, which are lost.
    bed.onLink = [](Frame& frame) {
        const uint32_t sequence = frame.IsData() ? frame.GetSequence() : 0;
        frame.copies = sequence >= 1 && sequence <= 8 && sequence != 3 ? 0 : 1;
        frame.delay = Seconds(sequence == 3 ? 25 : 0);
    };
    bed.Send(1304, 20, MilliSeconds(20));
    bed.Simulate();
    EXPECT_EQ(bed.RefusedBy(1), "");
    EXPECT_EQ(bed.statistics.total.delivered, 1304 - 7);
}

CHARGING_TEST(AnIdleFlowKeepsOnlyTheStubsFromItsLastSignatureOn)
{
    const Trial trial(0);
    StubArchive archive;
    Datagram datagram;
    datagram.extension = std::make_unique<ScpHeader>();
    for (datagram.header.sequence = 1; datagram.header.sequence <= 6; ++datagram.header.sequence)
    {
        datagram.isSigned = datagram.header.sequence % 4 == 1;
        archive.Add(datagram);
    }
    EXPECT(archive.Thin(Seconds(1)).empty());
    EXPECT_EQ(archive.Thin(Seconds(0)).size(), 1);
    for (datagram.header.sequence = 1; datagram.header.sequence <= 6; ++datagram.header.sequence)
    {
        EXPECT_EQ(archive.Has(datagram), datagram.header.sequence >= 5);
    }
}

CHARGING_TEST(AFlowGoesOnOverANewRouteAfterItsNodesHaveThinnedWhatTheyKeep)
{
    for (const char* signing : {"every", "bundle", "k-time", "hash-chain"})
    {
        Given(signing);
        Stream stream(signing);
        stream.Route({0, 1, 3});
        stream.Send(6, 100, MilliSeconds(100));
        const auto sendTo = [&stream](uint32_t node) {
            const auto socket = Socket::CreateSocket(stream.nodes.Get(0),
                                                     TypeId::LookupByName("ns3::UdpSocketFactory"));
            socket->SendTo(Create<Packet>(100),
                           0,
                           InetSocketAddress(stream.interfaces.GetAddress(node), Testbed::PORT));
        };
        At(500, [&] { sendTo(1); }); // Another flow makes the sender look for idle ones.
        stream.Route({0, 2, 3}, 550);
        At(600, [&] { sendTo(3); });
        stream.Simulate(700);
        EXPECT_EQ(stream.statistics.total.delivered, 8);
    }
}

} // namespace

} // namespace ns3::charging::test
