// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/charging-bench.h"
#include "ns3/charging-helper.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/config.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/simulator.h"
#include "ns3/source-routing.h"
#include "ns3/tcp-socket-base.h"
#include "ns3/udp-socket-factory.h"

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-scenario-links");

NetworkSettings
MakeLink(const std::string& radio, double mbps, const std::string& routing = "static")
{
    NetworkSettings settings;
    settings.radio = radio;
    settings.linkRateMbps = mbps;
    settings.routing = routing;
    return settings;
}

/// Frames between the radios of a scenario, whose radius is 250 m, past their IP stacks.
struct FrameLog : Bench
{
    FrameLog(const std::vector<Vector>& places, const NetworkSettings& settings)
        : Bench(places, settings)
    {
        for (uint32_t i = 0; i < nodes.GetN(); ++i)
        {
            WatchAirTime(nodes.Get(i)->GetDevice(0), true, [this](Time duration) {
                startsUs.push_back(Simulator::Now().GetMicroSeconds());
                airTimesUs.push_back(duration.GetMicroSeconds());
            });
        }
        const std::string trace = settings.radio == "disk" ? "MacRx" : "Mac/MacRx";
        Config::ConnectWithoutContext("/NodeList/*/DeviceList/0/" + trace,
                                      MakeListener([this](Ptr<const Packet>) { ++received; }));
    }

    /// Send 500 bytes, which make a frame of 4,288 bits. A node that sends to itself broadcasts.
    void Send(uint32_t from, uint32_t to, int64_t atUs) const
    {
        SendFrame(nodes, from, to, 500, MicroSeconds(atUs));
    }

    std::vector<int64_t> startsUs;
    std::vector<int64_t> airTimesUs;
    int received{0};
};

Time
ReadTime(Ptr<Object> object, const std::string& attribute)
{
    TimeValue value;
    object->GetAttribute(attribute, value);
    return value.Get();
}

CHARGING_TEST(BothRadiosHaveTheAirTimesAndTheRadiusOf80211g)
{
    // 26 us, and 4 us for each symbol that 4,310 bits need, or the 134 of an acknowledgement.
    const int64_t expected[][3] = {{6, 746, 50},
                                   {9, 506, 50},
                                   {12, 386, 38},
                                   {18, 266, 38},
                                   {24, 206, 34},
                                   {36, 146, 34},
                                   {48, 118, 34},
                                   {54, 106, 34}};
    for (const char* radio : {"disk", "wifi"})
    {
        for (const auto& [mbps, frameUs, ackUs] : expected)
        {
            Given(radio, mbps, "Mb/s");
            FrameLog log({{0, 0, 0}, {249.9, 0, 0}, {-250.1, 0, 0}}, MakeLink(radio, mbps));
            log.Send(0, 1, 100000);
            log.Send(0, 0, 200000);
            RunFor(MilliSeconds(300));
            EXPECT(log.airTimesUs == std::vector<int64_t>{frameUs, ackUs, 746});
            log.Send(0, 2, 0);
            RunFor(MilliSeconds(300));
            EXPECT_EQ(log.received, 2);
        }
    }
}

CHARGING_TEST(BothRadiosSenseAnOfdmFrameEquallyFar)
{
    for (const char* radio : {"disk", "wifi"})
    {
        for (const double metres : {549, 551})
        {
            Given(radio, metres, "m");
            FrameLog log(Bench::Row(2, metres), MakeLink(radio, 6));
            log.Send(0, 0, 100000);
            log.Send(1, 1, 100200);
            RunFor(MilliSeconds(200));
            EXPECT_EQ(log.startsUs.at(1) > log.startsUs.at(0) + 746, metres < 550);
        }
    }
}

CHARGING_TEST(BroadcastsGoAtTheLinkRateIfAsked)
{
    for (const char* radio : {"disk", "wifi"})
    {
        for (const auto& [mbps, frameUs] : {std::pair(5.5, 192 + 780), std::pair(54.0, 106)})
        {
            Given(radio, mbps, "Mb/s");
            NetworkSettings settings = MakeLink(radio, mbps);
            settings.broadcastsAtLinkRate = true;
            settings.mtu = 600;
            FrameLog log(Bench::Row(2, 249), settings);
            log.Send(0, 0, 100000);
            RunFor(MilliSeconds(200));
            EXPECT(log.airTimesUs == std::vector<int64_t>{frameUs});
            EXPECT_EQ(log.received, 1);
            EXPECT_EQ(log.nodes.Get(1)->GetDevice(0)->GetMtu(), 600);
        }
    }
}

CHARGING_TEST(ALinkThatNoRadioHasIsRefused)
{
    EXPECT_REFUSED(CheckNetworkSettings(MakeLink("wifi", 0.5)), "use --radio disk");
    for (const double mbps : {3.0, 0.0009, 6.0000001, 100.0, -1.0, std::nan("")})
    {
        Given(mbps, "Mb/s");
        EXPECT_REFUSED(CheckNetworkSettings(MakeLink("disk", mbps)),
                       "6, 9, 12, 18, 24, 36, 48, 54");
    }
    NetworkSettings settings = MakeLink("disk", 2);
    settings.mtu = 127;
    EXPECT_REFUSED(CheckNetworkSettings(settings), "from 128 to 2296");
    settings.mtu = 128;
    settings.usersAttributes = {"ns3::charging::DiskNetDevice::Mtu"};
    EXPECT_REFUSED(CheckNetworkSettings(settings), "give only one");

    EXPECT_REFUSED(Bench(Bench::Row(2, 200), MakeLink("disk", 0.0037, "olsr")), "above 1322 s");
    Simulator::Destroy();
}

CHARGING_TEST(TheLinkRateIsRoundedToTheNearestBit)
{
    for (uint64_t bitRate = 1000; bitRate < 10000; ++bitRate)
    {
        EXPECT_EQ(MakeLink("disk", bitRate / 1e6).GetBitRate(), bitRate);
    }
}

CHARGING_TEST(TimeoutsFollowASlowLinkUnlessTheUserSetThem)
{
    for (const auto& [mbps, slowdown] : {std::pair(0.1, 10), std::pair(2.0, 1)})
    { // The second round finds ns-3's own defaults again.
        Given(mbps, "Mb/s");
        NetworkSettings settings = MakeLink("disk", mbps, "aodv");
        settings.usersAttributes = {"ns3::aodv::RoutingProtocol::HelloInterval"};
        const Bench bench(Bench::Row(2, 200), settings);
        const auto ip = bench.nodes.Get(0)->GetObject<Ipv4L3Protocol>();
        const auto aodv = ip->GetRoutingProtocol();
        EXPECT_EQ(ReadTime(aodv, "NodeTraversalTime"), MilliSeconds(40) * slowdown);
        EXPECT_EQ(ReadTime(aodv, "ActiveRouteTimeout"), Seconds(10) * slowdown);
        EXPECT_EQ(ReadTime(aodv, "HelloInterval"), Seconds(1));
        EXPECT_EQ(ReadTime(ip, "FragmentExpirationTimeout"), Seconds(30) * slowdown);
        EXPECT_EQ(ReadTime(CreateObject<TcpSocketBase>(), "MinRto"), Seconds(1) * slowdown);
    }
}

CHARGING_TEST(ATimeoutThatAHelperSetsToItsDefaultStays)
{
    const Bench bench(Bench::Row(2, 200), MakeLink("disk", 0.1, "source"));
    ChargingHelper charging;
    charging.SetProtocol("scp", "ConfirmTimeout", TimeValue(Seconds(2)));
    charging.Install(bench.nodes);
    const auto node = bench.nodes.Get(0);
    EXPECT_EQ(ReadTime(node->GetObject<Protocol>(), "ConfirmTimeout"), Seconds(2));
    EXPECT_EQ(ReadTime(node->GetObject<SourceRouting>(), "SendBufferTimeout"), Seconds(300));
}

CHARGING_TEST(EveryRoutingOfNs3CarriesADozenFragmentsOverASlowLine)
{
    for (const char* routing : {"static", "aodv", "olsr", "dsdv"})
    {
        Given(routing);
        NetworkSettings settings = MakeLink("disk", 0.005, routing);
        settings.mtu = 255;
        const Bench bench(Bench::Row(4, 200), settings);
        const auto sender = Socket::CreateSocket(bench.nodes.Get(0), UdpSocketFactory::GetTypeId());
        const auto sink = Socket::CreateSocket(bench.nodes.Get(3), UdpSocketFactory::GetTypeId());
        sink->Bind(InetSocketAddress(Ipv4Address::GetAny(), 9));
        RunFor(Seconds(200 * 40));
        sender->SendTo(Create<Packet>(2600),
                       0,
                       InetSocketAddress(bench.interfaces.GetAddress(3), 9));
        RunFor(Seconds(400));
        EXPECT_EQ(sink->GetRxAvailable(), 2600);
    }
}

CHARGING_TEST(ARelayWhoseInterfaceIsDownForwardsNothingPastIpEither)
{
    NetworkSettings settings = MakeLink("disk", 2, "source");
    settings.mayBypassStack = true;
    Bench bench(Bench::Row(3, 200), settings);
    bench.charging.SetCrypto("modelled");
    bench.charging.Install(bench.nodes);
    Simulator::Schedule(Seconds(1.9), &Ipv4::SetDown, bench.interfaces.Get(1).first, 1);
    Statistics statistics = bench.Transfer({"udp", 512, 5}, 2, 10).statistics;
    EXPECT_EQ(statistics.total.delivered, 5);
    EXPECT_EQ(statistics.total.dropped["interface-down"], 5);
}

CHARGING_TEST(FramesFindRadiosWhoseAddressesAreNotInARow)
{
    Bench bench(Bench::Row(4, 10), MakeLink("disk", 2));
    const std::vector<const char*> addresses{"00:00:00:00:00:09",
                                             "00:00:00:00:00:02",
                                             "02:00:00:00:00:03",
                                             "00:00:00:00:00:04"};
    const auto radio = [&bench](uint32_t node) {
        return DynamicCast<DiskNetDevice>(bench.nodes.Get(node)->GetDevice(0));
    };
    for (uint32_t node = 0; node < addresses.size(); ++node)
    {
        radio(node)->SetAddress(Mac48Address(addresses[node]));
    }
    for (uint32_t node = 1; node < addresses.size(); ++node)
    {
        for (uint32_t frame = 0; frame < node; ++frame)
        {
            radio(0)->Send(Create<Packet>(10), radio(node)->GetAddress(), 0x88B6);
        }
    }
    radio(0)->Send(Create<Packet>(10), Mac48Address("00:00:00:00:00:03"), 0x88B6);
    RunFor(Seconds(1));
    for (uint32_t node = 0; node < addresses.size(); ++node)
    {
        EXPECT_EQ(radio(node)->CountReceived(), node);
    }
}

CHARGING_TEST(RelaysBypassIpOnlyIfTheScenarioAllowsIt)
{
    std::vector<std::vector<Time>> delays;
    for (const bool mayBypass : {false, true})
    {
        Given(mayBypass);
        NetworkSettings settings = MakeLink("disk", 2, "shortest");
        settings.mayBypassStack = mayBypass;
        Bench bench(Bench::Row(4, 200), settings);
        bench.charging.SetCrypto("modelled");
        bench.charging.Install(bench.nodes);
        uint32_t forwardedByIp = 0;
        Config::ConnectWithoutContext(
            "/NodeList/*/$ns3::Ipv4L3Protocol/UnicastForward",
            MakeListener([&forwardedByIp](const Ipv4Header&, Ptr<const Packet>, uint32_t) {
                ++forwardedByIp;
            }));
        const Statistics statistics = bench.Transfer({"udp", 512, 5}, 3, 10).statistics;
        EXPECT_EQ(statistics.total.delivered, 10);
        EXPECT_EQ(statistics.nodes.at(1).relayed, 10);
        EXPECT_EQ(forwardedByIp > 0, !mayBypass);
        delays.push_back(statistics.total.delays);
    }
    EXPECT(delays[0] == delays[1]);
}

} // namespace

} // namespace ns3::charging::test
