// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-list-routing-helper.h"
#include "ns3/source-routing-helper.h"
#include "ns3/source-routing.h"
#include "ns3/udp-echo-helper.h"
#include "ns3/uinteger.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-routing");

/// Writes down the routing messages of all nodes.
struct Messages
{
    explicit Messages(const NodeContainer& nodes)
    {
        for (auto node = nodes.Begin(); node != nodes.End(); ++node)
        {
            (*node)->GetObject<SourceRouting>()->TraceConnectWithoutContext(
                "ControlTx",
                MakeCallback(&Messages::Note, this));
        }
    }

    void Note(const SourceRouteHeader& message)
    {
        const char* const names[] = {"", "", "request", "reply", "error"};
        log += std::string(names[message.type]) + std::to_string(Simulator::GetContext()) + " ";
        tenths += std::to_string(Simulator::Now().GetMilliSeconds() / 100 - 400) + " ";
    }

    std::string log;    ///< What, and by which node
    std::string tenths; ///< When, in tenths of a second from the first packet
};

SourceRoute
MakeRoute(std::initializer_list<uint32_t> nodes)
{
    SourceRoute route;
    for (uint32_t node : nodes)
    {
        route.emplace_back(node);
    }
    return route;
}

CHARGING_TEST(DiscoveryTakesTimeAndAirAndIsDoneOnce)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Wireless run(LINE, radio, "source");
        const Messages messages(run.nodes);
        run.charging.SetProtocol("none");
        run.Transfer({}, 10);
        EXPECT_EQ(messages.log, "request0 request1 request2 reply3 reply2 reply1 ");
        EXPECT_EQ(run.statistics.total.deliveredByRelays[2], 10);
        EXPECT(run.statistics.total.delays.back() >
               run.statistics.total.delays.front() + MilliSeconds(3));
        EXPECT_EQ(run.statistics.dataBytesOnAir, 10 * 3 * (20 + 22 + 8 + 512));
        EXPECT_EQ(run.statistics.otherBytesOnAir, 12 + 16 + 20 + 3 * (20 + 19));
    }
}

CHARGING_TEST(ABrokenLinkIsReportedToTheSenderWhoFindsAnotherWay)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Wireless run({{0, 0, 0}, {200, 0, 0}, {400, 0, 0}, {400, 5000, 0}, {600, 0, 0}},
                     radio,
                     "source");
        const Messages messages(run.nodes);
        run.charging.SetProtocol("sprite");
        run.Move(2, {400, -5000, 0}, 40.95);
        run.Move(3, {400, 0, 0}, 40.95);
        run.Transfer({}, 10);
        EXPECT_EQ(messages.log,
                  "request0 request1 request2 reply4 reply2 reply1 error1 request0 request1 "
                  "request3 reply4 reply3 reply1 ");
        EXPECT_EQ(run.Drops(), "mac-retry-limit=1");
        EXPECT_EQ(run.Balances(), "-2196 902 500 400 180 | 214");
    }
}

CHARGING_TEST(RequestsBackOffAndEndWithTheLastBufferedPacket)
{
    Wireless run({{0, 0, 0}, {1000, 0, 0}}, "disk", "source");
    const Messages messages(run.nodes);
    run.Transfer({}, 1);
    EXPECT_EQ(messages.tenths, "0 5 15 35 75 155 255 ");
    EXPECT_EQ(run.Drops(), "no-route=1");
}

CHARGING_TEST(TheSendBufferKeepsTheNewestPacketsUntilARouteAppears)
{
    Wireless run({{0, 0, 0}, {1000, 0, 0}}, "disk", "source");
    run.Move(1, {100, 0, 0}, 45);
    run.Transfer({"udp", 100, 100}, 100);
    EXPECT_EQ(run.Drops(), "no-route=36");
    EXPECT_EQ(run.statistics.total.delivered, 64);
}

CHARGING_TEST(ASpritePacketTakesThePathThatWasSigned)
{
    Wireless run({{0, 0, 0}, {200, 0, 0}, {400, 0, 0}}, "disk", "source");
    run.charging.SetProtocol("sprite");
    run.charging.SetScheme("rsa-2240");
    // While node 0 signs, the destination comes close and speaks, so that it learns a shorter
    // route.
    run.Move(2, {100, 0, 0}, 40.1);
    UdpEchoClientHelper caller(run.interfaces.GetAddress(0), 654);
    caller.SetAttribute("MaxPackets", UintegerValue(1));
    caller.Install(run.nodes.Get(2)).Start(Seconds(40.2));
    run.Transfer({"udp", 100, 0.5}, 2);
    EXPECT_EQ(run.Drops(), "");
    EXPECT_EQ(run.Balances(), "-140 100 40 | 0");
}

CHARGING_TEST(TheCacheKeepsARouteUntilAShorterOneABreakOrATimeout)
{
    SourceRouteCache cache;
    cache.timeout = Seconds(10);
    cache.Learn(MakeRoute({1, 2, 3, 9}));
    cache.Learn(MakeRoute({1, 4, 5, 9}));
    EXPECT(*cache.Use(Ipv4Address(9)) == MakeRoute({1, 2, 3, 9}));
    cache.Learn(MakeRoute({1, 6, 9}));
    EXPECT(*cache.Use(Ipv4Address(9)) == MakeRoute({1, 6, 9}));
    cache.Learn(MakeRoute({1, 6}));
    cache.RemoveLink(Ipv4Address(9), Ipv4Address(6));
    EXPECT(!cache.Use(Ipv4Address(9)));
    EXPECT(cache.Use(Ipv4Address(6)));
    Simulator::Stop(Seconds(10));
    Simulator::Run();
    EXPECT(!cache.Use(Ipv4Address(6)));
    Simulator::Destroy();
}

CHARGING_TEST(StockApplicationsWorkWithoutCharging)
{
    Wireless run(LINE, "disk", "source");
    const Traffic traffic({"tcp", 3000, 10},
                          run.nodes,
                          run.interfaces,
                          {{0, 3, Seconds(1), 20}, {1, 1, Seconds(1), 5}});
    Simulator::Stop(Seconds(30));
    Simulator::Run();
    EXPECT_EQ(traffic.GetReceivedBytes(), 25 * 3000);
}

CHARGING_TEST(ARoutingListIsRefused)
{
    const NodeContainer nodes(1);
    Ipv4ListRoutingHelper list;
    list.Add(SourceRoutingHelper(), 0);
    InternetStackHelper stack;
    stack.SetRoutingHelper(list);
    stack.Install(nodes);
    EXPECT_REFUSED(nodes.Get(0)->GetObject<SourceRouting>()->Initialize(),
                   "make it the only protocol");
    Simulator::Destroy();
}

CHARGING_TEST(HeadersSurviveTheAirAndRandomBytesDoNoHarm)
{
    std::mt19937 random(4);
    int valid = 0;
    for (int i = 0; i < 20000; ++i)
    {
        Bytes bytes(1 + random() % 24);
        for (auto& byte : bytes)
        {
            byte = random() % 5;
        }
        SourceRouteHeader header;
        if (header.RemoveFrom(Create<Packet>(bytes.data(), bytes.size())))
        {
            ++valid;
            Bytes again;
            AppendSerialized(again, header);
            EXPECT(again.size() <= bytes.size() &&
                   std::equal(again.begin(), again.end(), bytes.begin()));
            EXPECT(header.type == SourceRouteHeader::REQUEST || header.hop < header.route.size());
        }
    }
    EXPECT(valid > 1000);
}

CHARGING_TEST(SparingNodesTheCopiesOfARequestChangesNothing)
{
    std::vector<std::string> logs;
    for (const bool isWatched : {false, true})
    {
        Wireless run({{0, 0, 0}, {150, 0, 0}, {150, 100, 0}, {300, 50, 0}, {500, 0, 0}},
                     "disk",
                     "source");
        const Messages messages(run.nodes);
        const auto radio = DynamicCast<DiskNetDevice>(run.nodes.Get(1)->GetDevice(0));
        uint64_t passedUp = 0;
        if (isWatched) // A listener must see every frame, so it turns the filter off.
        {
            Listen(radio, "MacRx", [&passedUp](Ptr<const Packet>) { ++passedUp; });
        }
        run.Transfer({}, 3);
        EXPECT_EQ(passedUp, isWatched ? radio->CountReceived() : 0);
        logs.push_back(messages.log + std::to_string(radio->CountReceived()) + " " +
                       std::to_string(run.statistics.total.delays.back().GetNanoSeconds()));
    }
    EXPECT(logs[0] == logs[1]);
}

} // namespace

} // namespace ns3::charging::test
