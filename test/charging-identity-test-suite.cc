// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/charging-datagram.h"
#include "ns3/charging-station.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-identity");

/// A line of four, all within earshot, that exchanges certificates.
struct Club : Testbed
{
    explicit Club(Time lifetime = Days(1),
                  const char* crypto = "modelled",
                  std::optional<double> creditLimit = {})
        : Testbed(4)
    {
        charging.SetCrypto(crypto);
        charging.SetCertificates("exchanged", "CertificateLifetime", TimeValue(lifetime));
        charging.SetCredit(0, creditLimit);
        charging.Install(nodes);
        charging.AssignStreams(nodes, 1);
    }
};

CHARGING_TEST(ARememberedDigestIsAlwaysThatOfTheSegment)
{
    std::mt19937 random(3);
    for (int trial = 0; trial < 500; ++trial)
    {
        Given(trial);
        // Few flows, numbers and contents, so that different segments keep meeting in one place.
        Bytes bytes(random() % 3, 0);
        for (uint8_t& byte : bytes)
        {
            byte = random() % 2;
        }
        Datagram datagram;
        datagram.flow = {Ipv4Address(static_cast<uint32_t>(random() % 2)), Ipv4Address(7)};
        datagram.header.sequence = random() % 3 * 512;
        datagram.segment =
            bytes.empty() ? Create<Packet>() : Create<Packet>(bytes.data(), bytes.size());
        datagram.UpdateDigest();
        EXPECT(datagram.digest == Sha256(bytes));
    }
}

CHARGING_TEST(FoundersNeedNoMessages)
{
    Club club;
    club.Send(10);
    club.Simulate();
    EXPECT_EQ(club.received.size(), 10);
    EXPECT_EQ(club.statistics.certificates->bytesOnAir, 0);
}

CHARGING_TEST(EachNodeVerifiesAndPassesOnAFloodOnce)
{
    for (const char* crypto : {"modelled", "real"})
    {
        Given(crypto);
        Club club(Days(1), crypto);
        club.charging.SetJoinTime(club.nodes.Get(0), Seconds(0.5));
        club.Send(10);
        club.Simulate();
        EXPECT_EQ(club.received.size(), 10);
        EXPECT_EQ(club.statistics.certificates->verified, 3);
        EXPECT_EQ(club.statistics.certificates->bytesOnAir, 4 * (20 + 9 + 380));
        EXPECT_EQ(club.statistics.nodes[2].controlCpuTime, MicroSeconds(17900));
        EXPECT_EQ(club.Verifies(), "0 10 10 10");
    }
}

CHARGING_TEST(ANodeThatMissedTheFloodAsksAndHoldsThePackets)
{
    Club club;
    club.charging.SetJoinTime(club.nodes.Get(0), Seconds(0.5));
    uint32_t requests = 0;
    club.onLink = [&](Frame& frame) {
        const bool isRequest =
            frame.IsService(ServiceMessage::CERTIFICATE_REQUEST) && frame.from == 1;
        frame.copies =
            frame.ip.GetDestination().IsBroadcast() || (isRequest && ++requests == 1) ? 0 : 1;
    };
    club.Send(10, 100, MilliSeconds(100));
    club.Simulate();
    EXPECT_EQ(club.received.size(), 10);
    EXPECT_EQ(requests, 4); // Its own twice, and those of the next two nodes.
    EXPECT_EQ(club.statistics.certificates->verified, 3);
}

CHARGING_TEST(ANewcomerHasToAskForTheFoundersCertificates)
{
    Club club;
    club.charging.SetJoinTime(club.nodes.Get(2), Seconds(0.5));
    club.Send(10);
    club.Simulate();
    EXPECT_EQ(club.received.size(), 10);
    EXPECT_EQ(club.statistics.nodes[2].controlOperations, 1);
}

CHARGING_TEST(NoSenderIsServedBeforeItJoins)
{
    Club club;
    club.charging.SetJoinTime(club.nodes.Get(0), Seconds(25));
    club.Send(5, 100, Seconds(10));
    club.Simulate();
    EXPECT_EQ(club.RefusedBy(0), "no-certificate=3");
    EXPECT_EQ(club.Balances(), "-80 40 40 -40 | 40");
}

CHARGING_TEST(NoRelayEarnsBeforeItJoins)
{
    Club club;
    club.charging.SetJoinTime(club.nodes.Get(1), Seconds(25));
    club.Send(5, 100, Seconds(10));
    club.Simulate();
    EXPECT_EQ(club.Drops(), "no-route=3");
    EXPECT_EQ(club.Balances(), "-80 40 40 -40 | 40");
}

CHARGING_TEST(ASelfSignedCertificateIsCheckedOnceAndGoesNoFurther)
{
    Club club;
    club.charging.SetBehaviour(club.nodes.Get(0), "forge-certificate");
    club.Send(10, 100, Seconds(2));
    club.Simulate();
    EXPECT_EQ(club.Drops(), "unregistered=10");
    EXPECT_EQ(club.statistics.certificates->rejected, 3);
    EXPECT_EQ(club.statistics.certificates->verified, 3);
    EXPECT_EQ(club.Balances(), "0 0 0 0 | 0");
}

CHARGING_TEST(AnExpiredSenderIsNotServed)
{
    Club club(Seconds(10.5));
    club.charging.SetBehaviour(club.nodes.Get(0), "lapse");
    club.Send(30);
    club.Simulate();
    EXPECT_EQ(club.RefusedBy(1), "expired=20");
}

CHARGING_TEST(RenewalKeepsTheServiceUnbroken)
{
    for (bool isRemote : {false, true})
    {
        Given(isRemote ? "remote" : "out of band");
        Club club(Seconds(10.5));
        uint32_t requests = 0;
        club.onLink = [&](Frame& frame) {
            requests += frame.from == 0 && frame.IsService(ServiceMessage::RENEWAL_REQUEST) ? 1 : 0;
        };
        if (isRemote)
        {
            club.charging.SetAccessPoint(club.nodes.Get(3));
        }
        club.Send(30);
        club.Simulate(33);
        EXPECT_EQ(club.received.size(), 30);
        EXPECT_EQ(club.statistics.certificates->issued, 4 * 3);
        EXPECT_EQ(requests, isRemote ? 3 : 0);
    }
}

CHARGING_TEST(TheOperatorRenewsNoDebtorsCertificate)
{
    Club club(Seconds(10.5), "modelled", 300);
    club.Send(1, 1000); // It costs the sender 400, and the destination 200.
    club.Simulate(15);
    EXPECT_EQ(club.statistics.certificates->issued, 3);
}

CHARGING_TEST(ACertificateWhoseCheckWasGivenUpIsCheckedWhenItComesAgain)
{
    Club club;
    club.charging.SetJoinTime(club.nodes.Get(0), Seconds(0.5));
    const auto cpu = club.nodes.Get(1)->GetObject<Cpu>();
    cpu->Spend("busy", Seconds(0.8), nullptr);
    At(0.7, [cpu] { cpu->SetPowered(false); });
    At(0.9, [cpu] { cpu->SetPowered(true); });
    club.Send(10);
    club.Simulate();
    EXPECT_EQ(club.received.size(), 10);
}

} // namespace

} // namespace ns3::charging::test
