// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/uinteger.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-ipv4-wireless");

CHARGING_TEST(TheRadioReachesJustInsideItsRadiusAndNotJustOutside)
{
    for (double radius : {20, 100, 250, 2000})
    {
        for (const auto& [radio, share] : {std::pair("wifi", 0.995),
                                           std::pair("wifi", 1.005),
                                           std::pair("disk", 0.995),
                                           std::pair("disk", 1.005)})
        {
            Given(radio, share, "of", radius);
            Wireless run({{0, 0, 0}, {share * radius, 0, 0}}, radio, "static", radius);
            run.Transfer({}, 10);
            EXPECT_EQ(run.Drops(), share < 1 ? "" : "mac-retry-limit=10");
        }
    }
}

CHARGING_TEST(UdpAndTcpAreChargedOverEveryRoutingProtocol)
{
    const std::pair<const char*, const char*> networks[] = {{"wifi", "static"},
                                                            {"wifi", "aodv"},
                                                            {"wifi", "olsr"},
                                                            {"wifi", "dsdv"},
                                                            {"wifi", "source"},
                                                            {"disk", "aodv"},
                                                            {"disk", "source"}};
    for (const auto& [radio, routing] : networks)
    {
        for (const std::string transport : {"udp", "tcp"})
        {
            for (const std::string protocol : {"none", "sprite", "scp"})
            {
                for (uint32_t bytes : {500, 5000})
                {
                    Given(radio, routing, transport, protocol, bytes);
                    Wireless run(LINE, radio, routing);
                    run.charging.SetProtocol(protocol);
                    run.Transfer({transport, bytes, 2}, 10);
                    EXPECT_EQ(run.receivedBytes, 10 * bytes);
                    EXPECT_EQ(run.statistics.total.deliveredByRelays[2], run.statistics.total.sent);
                    EXPECT_EQ(run.statistics.nodes[1].verifies,
                              protocol == "none" ? 0 : run.statistics.total.sent);
                    EXPECT_EQ(run.statistics.unbilled.packets, 0);
                    EXPECT(run.IsTracedAndBalanced());
                    EXPECT(transport == "tcp" || run.charging.GetBalance(run.nodes.Get(1)) ==
                                                     (protocol == "none"  ? 0
                                                      : protocol == "scp" ? 2 * bytes
                                                                          : 1000));
                }
            }
        }
    }
}

CHARGING_TEST(TcpAcknowledgementsCanBeExempt)
{
    for (bool exempt : {false, true})
    {
        Given("exempt", exempt);
        Wireless run(LINE, "wifi", "static");
        run.charging.SetProtocol("scp", "ExemptAcks", BooleanValue(exempt));
        run.Transfer({"tcp", 500, 2}, 20);
        EXPECT_EQ(run.receivedBytes, 10000);
        const uint64_t answers =
            run.statistics.flows[{run.interfaces.GetAddress(3), run.interfaces.GetAddress(0)}].sent;
        EXPECT(answers > 10);
        EXPECT_EQ(run.statistics.nodes[3].signs,
                  exempt ? 2 : answers); // SYN and FIN are always signed.
    }
}

CHARGING_TEST(PaymentsFollowAodvToANewRelay)
{
    for (const std::string protocol : {"sprite", "scp"})
    {
        for (const auto& [radio, l] : {std::pair("wifi", 1), {"wifi", 3}, {"disk", 1}, {"disk", 3}})
        {
            Given(protocol, radio, "l =", l);
            Wireless run({{0, 0, 0}, {200, 0, 0}, {200, 5000, 0}, {400, 0, 0}}, radio, "aodv");
            run.charging.SetProtocol(protocol, "SignEvery", UintegerValue(l));
            run.Move(1, {200, -5000, 0}, 43.95);
            run.Move(2, {200, 10, 0}, 43.95);
            run.Transfer({"udp", 500, 5}, 40);
            // The 21st packet finds the link broken. A relay earns 100 a packet under both
            // protocols; under Sprite at l = 3, packet 20 has no signature after it
            // on its path.
            const bool hasUncovered = protocol == "sprite" && l == 3;
            EXPECT_EQ(run.Drops(), "mac-retry-limit=1");
            EXPECT_EQ(run.charging.GetBalance(run.nodes.Get(1)), hasUncovered ? 1900 : 2000);
            EXPECT_EQ(run.charging.GetBalance(run.nodes.Get(2)), 1900);
            EXPECT(run.IsTracedAndBalanced());
        }
    }
}

CHARGING_TEST(WithoutARouteNothingIsSignedAndEveryLossIsTraced)
{
    for (const char* routing : {"aodv", "olsr", "source"})
    {
        Given(routing);
        Wireless run({{0, 0, 0}, {1000, 0, 0}}, "wifi", routing);
        run.Transfer({"udp", 500, 50}, 200);
        EXPECT_EQ(run.Drops(), "no-route=200");
        EXPECT_EQ(run.Signs(), "0 0");
    }
}

} // namespace

} // namespace ns3::charging::test
