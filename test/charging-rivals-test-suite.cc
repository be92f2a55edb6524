// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/charging-cheat-list.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/uinteger.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-rivals");

const std::string NOTHING = "0 0 0 0 0 0 | 0";

/// Packets of 100 bytes over the nodes 1, 2 and 3 to node 5. Node 4 takes no part.
struct Line : Testbed
{
    template <typename... Attributes>
    Line(const std::string& protocol, const std::string& cheats, Attributes&&... attributes)
        : Testbed(6)
    {
        charging.SetProtocol(protocol, std::forward<Attributes>(attributes)...);
        charging.Install(nodes);
        InstallCheats(charging, nodes, nullptr, cheats, 0);
        Route({0, 1, 2, 3, 5});
    }

    /// @return The balances, and then the drops if there are any.
    std::string Play(uint32_t packets = 10)
    {
        Send(packets, 100, MilliSeconds(190));
        Simulate(120);
        return Balances() + (Drops().empty() ? "" : " " + Drops());
    }
};

/// At 0.4 a byte from the sender, and 0.2 for each relay.
std::string
PlaySalem(uint32_t accessPoint, const std::string& cheats = "none")
{
    Line line("salem", cheats);
    line.charging.SetAccessPoint(line.nodes.Get(accessPoint));
    return line.Play();
}

CHARGING_TEST(SalemBillsTheSenderAndPaysTheRelaysOfBothLegs)
{
    EXPECT_EQ(PlaySalem(1), "-400 0 200 200 0 0 | 0");
    EXPECT_EQ(PlaySalem(2), "-400 200 0 200 0 0 | 0");
    EXPECT_EQ(PlaySalem(5), "-400 200 200 200 0 0 | -200");
    EXPECT_EQ(PlaySalem(0), "-400 200 200 200 0 0 | -200");
}

CHARGING_TEST(SalemTakesTheDetourBetweenNeighboursAndSignsNothing)
{
    Line line("salem", "none");
    line.charging.SetAccessPoint(line.nodes.Get(2));
    line.Route({0, 5});
    EXPECT_EQ(line.Play(), "-400 200 0 200 0 0 | 0");
    EXPECT_EQ(line.Signs(), "0 0 0 0 0 0");
    EXPECT_EQ(line.statistics.total.sent, 10);
    EXPECT(line.received == std::vector(10, Testbed::MakePayload(100)));
}

CHARGING_TEST(SalemSettlesEachLegByItself)
{
    using namespace std::string_literals;
    const char* const firstLegOnly = "-400 200 0 0 0 0 | 200";
    EXPECT_EQ(PlaySalem(2, "1:drop"), NOTHING + " cheat=10");
    EXPECT_EQ(PlaySalem(2, "3:drop"), firstLegOnly + " cheat=10"s);
    EXPECT_EQ(PlaySalem(2, "5:withhold"), firstLegOnly);
    EXPECT_EQ(PlaySalem(2, "1:tamper"), NOTHING + " bad-signature=10");
    EXPECT_EQ(PlaySalem(2, "3:tamper"), firstLegOnly + " bad-signature=10"s);
    EXPECT_EQ(PlaySalem(2, "3:pad-route:Partner=4"), firstLegOnly);
    EXPECT_EQ(PlaySalem(2, "1:replay+5:replay"), "-400 200 0 200 0 0 | 0");
    EXPECT_EQ(PlaySalem(2, "3:share-keys:Partner=4"), "-400 200 0 200 200 0 | -200");
}

CHARGING_TEST(SalemNeedsAnAccessPoint)
{
    Line line("salem", "none");
    EXPECT_REFUSED(line.charging.RequireReady(), "SetAccessPoint");
}

CHARGING_TEST(EachRelayTakesItsShareOfThePurse)
{
    EXPECT_EQ(Line("nuglets", "none").Play(), "-600 200 200 200 0 0 | 0");
    EXPECT_EQ(Line("nuglets", "none", "Reward", DoubleValue(0.05)).Play(), "-150 50 50 50 0 0 | 0");
    EXPECT_EQ(Line("nuglets", "0:replay+2:replay").Play(), "-600 200 200 200 0 0 | 0");
}

CHARGING_TEST(TheSenderLosesWhatIsLeftInAPurse)
{
    EXPECT_EQ(Line("nuglets", "none", "SpareRelays", IntegerValue(1)).Play(),
              "-800 200 200 200 0 0 | 200");
    EXPECT_EQ(Line("nuglets", "none", "SpareRelays", IntegerValue(-1)).Play(),
              "-400 200 200 0 0 0 | 0 purse-empty=10");
    EXPECT_EQ(Line("nuglets", "2:drop").Play(), "-600 200 0 0 0 0 | 400 cheat=10");
    EXPECT_EQ(Line("nuglets", "2:tamper").Play(), "-600 200 0 0 0 0 | 400 bad-signature=10");
}

CHARGING_TEST(BrokenHardwareTakesTheWholePurse)
{
    EXPECT_EQ(Line("nuglets", "1:raid-purse").Play(), "-600 600 0 0 0 0 | 0 purse-empty=10");
    EXPECT_REFUSED(Line("nuglets", "1:withhold"), "withhold");
}

/// The relays ask 0.1, 0.2 and 0.4 a byte.
struct Mesh : Line
{
    explicit Mesh(const std::string& cheats, uint32_t paymentBytes = 25000)
        : Line("pay-per-forward", cheats, "PaymentBytes", UintegerValue(paymentBytes))
    {
        charging.SetPrice(nodes.Get(1), 0.1);
        charging.SetPrice(nodes.Get(3), 0.4);
    }
};

CHARGING_TEST(EachNeighbourIsPaidForTheRestOfTheRoute)
{
    for (uint32_t paymentBytes : {100, 300, 25000})
    {
        Given(paymentBytes, "bytes for a payment");
        Mesh mesh("none", paymentBytes);
        EXPECT_EQ(mesh.Play(), "-700 100 200 400 0 0 | 0");
        EXPECT_EQ(mesh.statistics.nodes.at(2).earned, ToMicroCredits(200));
        EXPECT_EQ(mesh.statistics.nodes.at(2).paid, 0);
        EXPECT_EQ(mesh.statistics.billed.bytes, 1000);
    }
}

CHARGING_TEST(ANeighbourThatDropsOrDoesNotPayKeepsTheRest)
{
    EXPECT_EQ(Mesh("2:drop").Play(), "-700 100 600 0 0 0 | 0 cheat=10");
    EXPECT_EQ(Mesh("2:withhold").Play(), "-700 100 600 0 0 0 | 0");
    EXPECT_EQ(Mesh("2:refuse").Play(), "-700 700 0 0 0 0 | 0 cheat=10");
}

CHARGING_TEST(ADebtorIsThrottledAfterTenPayments)
{
    EXPECT_EQ(Mesh("none", 200).Play(30), "-2100 300 600 1200 0 0 | 0");
    // The first relay still pays the others for the 20 packets that it lets through.
    EXPECT_EQ(Mesh("0:withhold", 200).Play(30), "0 -1200 400 800 0 0 | 0 throttled=10");
}

CHARGING_TEST(OnlyPayPerForwardTakesARelaysOwnPrice)
{
    {
        Line line("nuglets", "none");
        EXPECT_REFUSED(line.charging.SetPrice(line.nodes.Get(1), 1), "pay-per-forward");
    }
    Mesh mesh("none");
    EXPECT_REFUSED(mesh.charging.SetPrice(mesh.nodes.Get(1), -1), "from 0 to 10000");
}

} // namespace

} // namespace ns3::charging::test
