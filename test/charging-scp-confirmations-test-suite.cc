// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-behaviour.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/scp-creditor.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-scp-confirmations");

CHARGING_TEST(WhatTheRadioLostIsNotHeldAgainstTheDestination)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Wireless network(LINE, radio, "dsdv"); // It keeps a broken route for 45 s.
        network.Move(3, {5000, 0, 0}, 42);
        network.Move(3, LINE[3], 56);
        network.Transfer({}, 250);
        const auto& total = network.statistics.total;
        EXPECT_EQ(network.RefusedBy(2), "");
        EXPECT_NEAR(total.delivered, 250 - 14 * 5, 3);
    }
}

/// Misses every control message for 20 s.
struct Deaf : Behaviour
{
    bool Intercept(uint8_t /* type */, Ptr<Packet> /* message */) override
    {
        return Simulator::Now() > Seconds(10) && Simulator::Now() < Seconds(30);
    }
};

CHARGING_TEST(HeldPacketsDoNotOverflowTheQueuesAhead)
{
    Wireless network(LINE, "disk", "source");
    network.charging.Install(network.nodes);
    Corrupt<Deaf>(network, 2);
    const Traffic traffic({"udp", 512, 20},
                          network.nodes,
                          network.interfaces,
                          {{0, 3, Seconds(1), 800}});
    network.Simulate(100);
    EXPECT_EQ(network.statistics.total.delivered, 800);
    EXPECT(network.statistics.total.GetDelayPercentileMs(100) > 10000);
    EXPECT(network.statistics.total.delayParts.network <
           800 * MilliSeconds(100)); // A hold is not the radios' time.
}

CHARGING_TEST(OnlyHalfAMinuteWithoutAConfirmationEndsAHold)
{
    const Trial clock(0);
    ScpCreditor creditor;
    const Ipv4Address destination("10.0.0.1");
    std::vector<bool> isHeld;
    At(20, [&] { creditor.Clear(destination); });
    for (double seconds : {45, 55})
    {
        At(seconds, [&] { isHeld.push_back(creditor.Hold(destination, Seconds(1), [] {})); });
    }
    Simulator::Run();
    EXPECT(isHeld == std::vector<bool>{true, false});
}

CHARGING_TEST(HeldPacketsAreNoTrafficThatKeepsADebtAlive)
{
    const auto deliver = [](double pause) {
        Wireless bed({LINE[0], LINE[1], LINE[2]}, "disk", "source");
        bed.charging.SetProtocol("scp", "ForgetDebtsAfter", TimeValue(Seconds(5)));
        bed.charging.Install(bed.nodes);
        bed.charging.SetBehaviour(bed.nodes.Get(2), "withhold");
        const Traffic traffic({"udp", 100, 10},
                              bed.nodes,
                              bed.interfaces,
                              {{0, 2, Seconds(1), 100}, {0, 2, Seconds(11 + pause), 30}});
        bed.Simulate(100);
        return bed.statistics.total.delivered;
    };
    const uint64_t withShortPause = deliver(3);
    EXPECT(deliver(7) >= withShortPause + 30);
}

CHARGING_TEST(ThePiecesOfASourceRoutedPacketAreServedOrRefusedAsOne)
{
    const auto play = [this](uint32_t bytes) {
        Wireless network(LINE, "disk", "source");
        At(0, [&network] { network.charging.SetBehaviour(network.nodes.Get(3), "withhold"); });
        TrafficSettings traffic;
        traffic.messageBytes = bytes;
        network.Transfer(traffic, 100);
        EXPECT(network.statistics.total.dropped["unconfirmed"] > 0);
        return network.RefusedBy(2);
    };
    EXPECT_EQ(play(3000), play(512));
}

CHARGING_TEST(AFullCpuStillConfirms)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp", "SignConfirmations", BooleanValue(true));
    bed.charging.Install(bed.nodes);
    bed.Send(2000, 100, MilliSeconds(7)); // A relay verifies one in 17.9 ms.
    bed.Simulate();
    EXPECT(bed.statistics.total.dropped["cpu-queue-full"] > 1000);
    EXPECT_EQ(bed.statistics.total.dropped.size(), 1);
    EXPECT_EQ(bed.statistics.otherDropped.size(), 0);
    EXPECT_EQ(bed.statistics.unbilled.bytes, 0);
}

CHARGING_TEST(AConfirmationReachesTheLastRelayWithoutARouteBack)
{
    Testbed bed(4);
    bed.charging.Install(bed.nodes);
    At(0.5, [&bed] {
        const auto routing =
            Ipv4StaticRoutingHelper().GetStaticRouting(bed.interfaces.Get(3).first);
        routing->RemoveRoute(routing->GetNRoutes() - 1); // To node 2.
        routing->AddHostRouteTo(bed.interfaces.GetAddress(2), bed.interfaces.GetAddress(0), 1);
    });
    uint32_t strayed = 0;
    bed.onLink = [&strayed](Frame& frame) {
        frame.copies = frame.IsControl() && frame.from == 0 ? 0 : 1;
        strayed += 1 - frame.copies;
    };
    bed.Send(100, 100, MilliSeconds(200));
    bed.Simulate();
    EXPECT(strayed > 0);
    EXPECT_EQ(bed.received.size(), 100);
    EXPECT_EQ(bed.statistics.billed.packets, 100);
}

} // namespace

} // namespace ns3::charging::test
