// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/charging-behaviour.h"
#include "ns3/charging-cheat-list.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-cheats");

const std::string SPRITE_HONEST = "-3200 1000 1000 1000 0 200 | 0";
const std::string SPRITE_ENDS_AT_1 = "-3140 20 0 0 0 0 | 3120";
const std::string SPRITE_ENDS_AT_2 = "-3160 100 20 0 0 0 | 3040";
const std::string SPRITE_ENDS_AT_3 = "-3180 100 100 20 0 0 | 2960";
const std::string SCP_HONEST = "-400 200 200 200 0 -200 | 0";
const std::string NOTHING = "0 0 0 0 0 0 | 0";

/// Packets of 100 bytes over the relays 1, 2 and 3 to node 5. Node 4 takes no part.
struct Game : Testbed
{
    Game(const std::string& protocol, const std::string& cheats, uint32_t signEvery = 1)
        : Testbed(6)
    {
        charging.SetProtocol(protocol, "SignEvery", UintegerValue(signEvery));
        charging.Install(nodes);
        InstallCheats(charging, nodes, nullptr, cheats, 0);
        Route({0, 1, 2, 3, 5});
    }

    /// @return The balances.
    std::string Play(uint32_t packets = 10)
    {
        Send(packets, 100, MilliSeconds(190));
        Simulate(120);
        // What a test loses on a link is untraced.
        return onLink || IsTracedAndBalanced() ? Balances() : "packets or credits are missing";
    }
};

CHARGING_TEST(HonestPlayIsTheBaseline)
{
    EXPECT_EQ(Game("sprite", "1:honest").Play(), SPRITE_HONEST);
    EXPECT_EQ(Game("scp", "none").Play(), SCP_HONEST);
}

CHARGING_TEST(ARelayThatDropsGetsGammaBetaOrNothing)
{
    EXPECT_EQ(Game("sprite", "2:drop").Play(), SPRITE_ENDS_AT_2);
    Game game("scp", "2:drop");
    EXPECT_EQ(game.Play(), NOTHING);
    EXPECT_EQ(game.Drops(), "cheat=10");
}

CHARGING_TEST(UnderSpriteWithholdingGainsNothingOnceAnEarlierNodeReports)
{
    // The sender saves 20, and the destination loses 200.
    EXPECT_EQ(Game("sprite", "5:withhold").Play(), SPRITE_ENDS_AT_3);
    EXPECT_EQ(Game("sprite", "2:withhold").Play(), SPRITE_HONEST);
    // The sender saves 20 again, and the last witness loses as much.
    EXPECT_EQ(Game("sprite", "2:withhold+3:drop").Play(), SPRITE_ENDS_AT_3);
    Game game("sprite", "2:withhold");
    game.Lose([](const Frame& frame) { return frame.from == 2; });
    EXPECT_EQ(game.Play(), SPRITE_ENDS_AT_1);
}

CHARGING_TEST(UnderSpriteASilentOnlyWitnessSparesTheSender)
{
    Game game("sprite", "1:withhold");
    game.Lose([](const Frame& frame) { return frame.from == 1; });
    EXPECT_EQ(game.Play(), NOTHING);
}

CHARGING_TEST(UnderScpTheLastRelayStopsServingADestinationThatWithholds)
{
    EXPECT_EQ(Game("scp", "3:withhold").Play(), NOTHING);
    Game game("scp", "5:withhold");
    EXPECT_EQ(game.Play(200), NOTHING);
    // In the first four seconds, then overdue, and as trials 4, 8, 16 and 32 s apart.
    EXPECT_EQ(game.statistics.total.delivered, 22 + 20 + 4);
    EXPECT_EQ(game.RefusedBy(3), "unconfirmed=154");
}

CHARGING_TEST(AnHonestDestinationThatWasOutOfReachIsServedAgain)
{
    Game game("scp", "none");
    game.Lose([](const Frame& frame) { return frame.from == 3 && Simulator::Now() < Seconds(12); });
    game.Play(200);
    EXPECT_EQ(game.Drops(), "untraced=42"); // The rest is held until the first trial is confirmed.
    EXPECT_EQ(game.statistics.total.delivered, 200 - 42);
}

CHARGING_TEST(ABurstAfterALostOneIsServed)
{
    Game game("scp", "none");
    game.Lose([](const Frame& frame) { return frame.from == 3 && frame.GetSequence() == 1; });
    game.onLink = [lose = game.onLink](Frame& frame) {
        lose(frame);
        frame.delay =
            Seconds(frame.IsData() && frame.from == 2 && frame.GetSequence() > 1 ? 10 : 0);
        frame.copies = frame.IsControl() && Simulator::Now() < Seconds(14) ? 0 : frame.copies;
    };
    game.Send(50, 100, MilliSeconds(20));
    game.Simulate();
    EXPECT_EQ(game.statistics.total.delivered, 49);
}

CHARGING_TEST(ALateConfirmationRestoresTheService)
{
    Game game("scp", "none");
    game.onLink = [](Frame& frame) {
        frame.copies = frame.IsControl() && Simulator::Now() < Seconds(10) ? 0 : 1;
    };
    game.Play(200);
    EXPECT_EQ(game.statistics.total.delivered, 200);
    EXPECT_EQ(game.statistics.billed.packets, game.statistics.total.delivered);
}

CHARGING_TEST(BareReceiptsPayOnlyAmongColluders)
{
    {
        Game game("sprite", "1:receipt-only");
        EXPECT_EQ(game.Play(), SPRITE_ENDS_AT_1);
        EXPECT_EQ(game.RefusedBy(2), "bare-receipt=10");
    }
    EXPECT_EQ(Game("sprite", "1:receipt-only+2:receipt-only").Play(), SPRITE_ENDS_AT_2);
    EXPECT_EQ(Game("sprite", "1:receipt-only+2:receipt-only+3:receipt-only").Play(),
              SPRITE_ENDS_AT_3);
    Game game("sprite", "1:receipt-only+2:receipt-only+3:receipt-only+5:receipt-only");
    EXPECT_EQ(game.Play(), SPRITE_HONEST);
    EXPECT_EQ(game.statistics.total.delivered, 0);
}

CHARGING_TEST(ForgeriesEndAtTheFirstHonestNode)
{
    for (const char* protocol : {"sprite", "scp"})
    {
        for (const auto& [cheat, refusal] : {std::pair("0:forge", "bad-signature=10"),
                                             std::pair("0:forge:Partner=3", "bad-signature=10"),
                                             std::pair("0:forge-certificate", "unregistered=10")})
        {
            Given(protocol, cheat);
            Game game(protocol, cheat);
            EXPECT_EQ(game.Play(), NOTHING);
            EXPECT_EQ(game.RefusedBy(1), refusal);
        }
    }
}

CHARGING_TEST(ATamperedSignedPacketEndsAtTheNextNode)
{
    for (const auto& [protocol, balances] :
         {std::pair("sprite", SPRITE_ENDS_AT_2), std::pair("scp", NOTHING)})
    {
        Given(protocol);
        Game game(protocol, "2:tamper");
        EXPECT_EQ(game.Play(), balances);
        EXPECT_EQ(game.RefusedBy(3), "bad-signature=10");
    }
}

CHARGING_TEST(ATamperedUnsignedPacketArrivesAndIsPaidFor)
{
    for (const auto& [protocol, balances] :
         {std::pair("sprite", SPRITE_HONEST), std::pair("scp", SCP_HONEST)})
    {
        Given(protocol);
        Game game(protocol, "2:tamper:SpareSigned=true", 3);
        EXPECT_EQ(game.Play(), balances);
        EXPECT_EQ(game.statistics.total.altered, 6);
        EXPECT_EQ(std::count(game.received.begin(), game.received.end(), Testbed::MakePayload(100)),
                  4);
    }
}

CHARGING_TEST(ReplayedPacketsAndReportsArePaidOnce)
{
    for (const auto& [protocol, balances, reports] :
         {std::tuple("sprite", SPRITE_HONEST, 60), std::tuple("scp", SCP_HONEST, 2)})
    {
        Given(protocol);
        Game game(protocol, "0:replay+3:replay+5:replay");
        EXPECT_EQ(game.Play(), balances);
        EXPECT_EQ(game.received.size(), 10);
        EXPECT_EQ(game.RefusedBy(1), "replay=10");
        EXPECT_EQ(game.RefusedBy(5), "replay=10");
        EXPECT_EQ(game.statistics.reports, reports);
    }
}

CHARGING_TEST(AFreeRiderGetsTheToleranceAndNoMore)
{
    for (const auto& [protocol, l, balances, refusal] :
         {std::tuple("sprite", 1, "-320 100 100 100 0 20 | 0", "flow-stopped=9"),
          std::tuple("sprite", 3, "-320 100 100 100 0 20 | 0", "flow-stopped=5"),
          std::tuple("scp", 1, "-40 20 20 20 0 -20 | 0", "flow-stopped=9"),
          std::tuple("scp", 3, "-200 100 100 100 0 -100 | 0", "flow-stopped=5")})
    {
        Given(protocol, "l =", l); // At l = 3, s is 2: four unsigned packets pass.
        Game game(protocol, "0:free-ride", l);
        EXPECT_EQ(game.Play(), balances);
        EXPECT_EQ(game.RefusedBy(1), refusal);
    }
}

CHARGING_TEST(SigningRarelySavesWorkAndUnderSpriteCredits)
{
    for (const auto& [protocol, balances] :
         {std::pair("sprite", std::string("-960 300 300 300 0 60 | 0")),
          std::pair("scp", SCP_HONEST)})
    {
        Given(protocol);
        Game game(protocol, "0:sign-rarely", 2);
        EXPECT_EQ(game.Play(), balances);
        EXPECT_EQ(game.Signs(), "3 0 0 0 0 0");
        EXPECT_EQ(game.received.size(), 10);
    }
}

CHARGING_TEST(OverstatingPaysWhereUnsignedPacketsWereLost)
{
    for (const auto& [cheat, balances] :
         {std::pair("none", "-3490 610 600 600 0 120 | 1560"),
          std::pair("2:overstate", "-3500 650 610 600 0 120 | 1520")})
    {
        Given(cheat);
        Game game("sprite", cheat, 2);
        game.Lose(
            [](const Frame& frame) { return frame.from == 1 && frame.GetSequence() % 2 == 0; });
        EXPECT_EQ(game.Play(11), balances);
    }
}

CHARGING_TEST(AChangedRouteLeavesEveryRelayUnpaid)
{
    for (const char* cheat :
         {"2:pad-route", "2:pad-route:Partner=4", "3:pad-route:Partner=4", "2:cut-route"})
    {
        Given(cheat);
        Game game("scp", cheat);
        EXPECT_EQ(game.Play(), NOTHING);
        EXPECT_EQ(game.received.size(), 10);
        EXPECT_EQ(game.statistics.refusedReports, 1);
    }
}

CHARGING_TEST(ASharedKeyEarnsABystanderTheReward)
{
    EXPECT_EQ(Game("scp", "2:share-keys:Partner=4").Play(), "-400 200 200 200 200 -200 | -200");
}

CHARGING_TEST(WithoutChargingASelfishNodeNeverForwards)
{
    Testbed bed(3);
    bed.charging.SetProtocol("none");
    bed.charging.Install(bed.nodes);
    bed.charging.SetBehaviour(bed.nodes, "selfish");
    bed.Send(5, 2000);
    bed.Send(2, 100, Seconds(1), 654); // Routing messages still pass.
    bed.Simulate();
    EXPECT_EQ(bed.Drops(), "cheat=5");
    EXPECT_EQ(bed.RefusedBy(1), "cheat=5");
}

/// A user's own.
struct DropsOddPackets : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("DropsOddPackets").SetParent<Behaviour>().AddConstructor<DropsOddPackets>();
        return tid;
    }

    DropReason Consider(Datagram& datagram) override
    {
        return datagram.header.sequence % 2 == 1 ? "odd" : nullptr;
    }
};

CHARGING_TEST(AUsersBehaviourIsFoundByItsTypeId)
{
    Game game("scp", "3:" + DropsOddPackets::GetTypeId().GetName());
    EXPECT_EQ(game.Play(), "-200 100 100 100 0 -100 | 0");
    EXPECT_EQ(game.Drops(), "odd=5");
    EXPECT_EQ(game.statistics.nodes[3].behaviour, "DropsOddPackets");
}

CHARGING_TEST(ACheatThatCannotWorkIsRefused)
{
    EXPECT_REFUSED(Game("sprite", "1:pad-route"), "means nothing under the protocol sprite");
    EXPECT_REFUSED(Game("scp", "1:receipt-only"), "means nothing under the protocol scp");
    EXPECT_REFUSED(Game("scp", "1:steal"), "choose cut-route, drop, forge");
    EXPECT_REFUSED(Game("scp", "6:drop"), "a node from 0 to 5");
    EXPECT_REFUSED(Game("scp", "1:drop+1:replay"), "a second behaviour");
    EXPECT_REFUSED(Game("scp", "1:share-keys"), "needs the attribute Partner");
    EXPECT_REFUSED(Game("scp", "1:forge:Partner=9"), "must be another node");
    EXPECT_REFUSED(Game("scp", "1:forge:Victim=2"), "no attribute 'Victim'");
    EXPECT_REFUSED(Game("scp", "0:lapse"), "certificates that are exchanged");
}

CHARGING_TEST(SharesOfTheNodesDoNotOverlap)
{
    Game game("scp", "0:replay+50%:drop+33%:withhold");
    game.Play(1);
    std::map<std::string, int> counts;
    for (const auto& entry : game.statistics.nodes)
    {
        ++counts[entry.second.behaviour];
    }
    EXPECT(counts == std::map<std::string, int>{{"drop", 3}, {"replay", 1}, {"withhold", 2}});
}

} // namespace

} // namespace ns3::charging::test
