// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/aodv-helper.h"
#include "ns3/aodv-routing-protocol.h"
#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/ipv6-address-helper.h"
#include "ns3/packet-sink-helper.h"
#include "ns3/simple-net-device-helper.h"
#include "ns3/simulator.h"
#include "ns3/udp-echo-helper.h"
#include "ns3/uinteger.h"

#include <fstream>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-helper");

CHARGING_TEST(InstallingTooEarlyOrTwiceOrOnIpv6IsRefused)
{
    Trial run(2);
    const auto devices = SimpleNetDeviceHelper().Install(run.nodes);
    EXPECT_REFUSED(run.charging.Settle(), "call Install first");
    EXPECT_REFUSED(run.charging.Install(run.nodes), "node 0 has no IPv4 stack");
    InternetStackHelper().Install(run.nodes);
    EXPECT_REFUSED(run.charging.Install(run.nodes), "node 0 has no IPv4 address");
    Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices);
    EXPECT_REFUSED(run.charging.Install(NodeContainer(run.nodes, run.nodes)),
                   "in the container twice");
    Ipv6AddressHelper().Assign(devices.Get(1));
    EXPECT_REFUSED(run.charging.Install(run.nodes), "node 1 uses IPv6");
    run.charging.Install(run.nodes.Get(0)); // So the refusals left node 0 as it was.
    EXPECT_REFUSED(run.charging.Install(run.nodes.Get(0)), "node 0 has charging already");
    EXPECT_REFUSED(run.charging.SetScheme("rsa-1024"), "before the first Install");
    EXPECT_REFUSED(run.charging.SetProtocol("sprite"), "before the first Install");
    Simulator::Destroy();
    EXPECT_REFUSED(run.charging.GetStatistics(), "before Simulator::Destroy");
}

CHARGING_TEST(WrongSettingsAreRefusedWithTheChoices)
{
    Testbed bed(2);
    EXPECT_REFUSED(bed.charging.SetProtocol("ns3::Node"),
                   "choose nuglets, pay-per-forward, salem, scp, sprite, none");
    EXPECT_REFUSED(bed.charging.SetProtocol("ns3::charging::Protocol"), "unknown protocol");
    EXPECT_REFUSED(bed.charging.SetProtocol("none", "Alpha", DoubleValue(1)), "no attributes");
    EXPECT_REFUSED(bed.charging.SetDevice("psion"), "stm32f446-wolfssl, zaurus)");
    EXPECT_REFUSED(bed.charging.SetCrypto("fake"), "real or modelled");
    bed.charging.SetProtocol("sprite", "Beta", DoubleValue(100));
    EXPECT_REFUSED(bed.charging.Install(bed.nodes), "alpha above beta");
    bed.charging.SetScheme("dsa");
    EXPECT_REFUSED(bed.charging.Install(bed.nodes), "unknown scheme 'dsa'");
}

CHARGING_TEST(DevicesMayDifferFromOneInstallToTheNext)
{
    const std::string table = CreateTempDirFilename("fast.csv");
    std::ofstream(table) << "scheme,sign_ms,verify_ms\necdsa-163,1,2\n";
    Testbed bed(3);
    bed.charging.Install(NodeContainer(bed.nodes.Get(0), bed.nodes.Get(1)));
    bed.charging.SetDevice(table);
    bed.charging.Install(bed.nodes.Get(2));
    EXPECT_EQ(bed.charging.AssignStreams(bed.nodes, 10), 3);
    bed.Send(1);
    bed.Simulate();
    EXPECT_EQ(bed.statistics.nodes[1].cpuTime, MicroSeconds(17900));
    EXPECT_EQ(bed.statistics.nodes[2].cpuTime, MilliSeconds(2));
}

CHARGING_TEST(Ns3sHelpersStillFindTheRoutingProtocol)
{
    Trial run(2);
    AodvHelper aodv;
    InternetStackHelper stack;
    stack.SetRoutingHelper(aodv);
    stack.Install(run.nodes);
    run.interfaces = Ipv4AddressHelper("10.0.0.0", "255.255.255.0")
                         .Assign(SimpleNetDeviceHelper().Install(run.nodes));
    run.charging.Install(run.nodes);
    EXPECT_EQ(aodv.AssignStreams(run.nodes, 0), 2);
    EXPECT(Ipv4RoutingHelper::GetRouting<aodv::RoutingProtocol>(
               run.interfaces.Get(0).first->GetRoutingProtocol()) ==
           run.nodes.Get(0)->GetObject<aodv::RoutingProtocol>());
}

CHARGING_TEST(StockEchoWorksOverNodesWithSeveralAddressesAndGlobalRouting)
{
    for (const auto& [protocol, balances] : {std::pair("sprite", "-600 600 600 -600 | 0"),
                                             std::pair("scp", "-180 120 120 -180 | 120")})
    {
        Given(protocol);
        Trial run(4);
        InternetStackHelper().Install(run.nodes);
        SimpleNetDeviceHelper link;
        link.SetNetDevicePointToPointMode(true);
        Ipv4AddressHelper addresses("10.0.0.0", "255.255.255.0");
        for (uint32_t i = 0; i < 3; ++i)
        {
            run.interfaces = addresses.Assign(
                link.Install(NodeContainer(run.nodes.Get(i), run.nodes.Get(i + 1))));
            addresses.NewNetwork();
        }
        run.charging.SetProtocol(protocol);
        run.charging.Install(run.nodes);
        Ipv4GlobalRoutingHelper::PopulateRoutingTables();
        UdpEchoServerHelper(7).Install(run.nodes.Get(3));
        UdpEchoClientHelper client(run.interfaces.GetAddress(1), 7);
        client.SetAttribute("MaxPackets", UintegerValue(3));
        client.SetAttribute("PacketSize", UintegerValue(100));
        client.Install(run.nodes.Get(0)).Start(Seconds(1));
        run.Simulate();
        EXPECT_EQ(run.statistics.total.deliveredByRelays[2], 6);
        EXPECT_EQ(run.statistics.flows.size(), 2);
        EXPECT_EQ(run.Balances(), balances);
    }
}

/// Writes down what the trace sources say.
struct Listener
{
    void OnSign(Ptr<const Packet>, Time cost)
    {
        log << "sign " << cost.GetMicroSeconds() << ", ";
    }

    void OnVerify(Ptr<const Packet>, Time, bool valid)
    {
        log << "verify " << valid << ", ";
    }

    void OnQueue(uint32_t, uint32_t length)
    {
        log << "queue " << length << ", ";
    }

    void OnDrop(Ptr<const Packet>, const char* reason)
    {
        log << reason << ", ";
    }

    void OnPayment(uint32_t payer, uint32_t, MicroCredits amount)
    {
        log << (payer == Ledger::OPERATOR ? "paid " : "billed ") << ToCredits(amount) << ", ";
    }

    std::ostringstream log;
};

CHARGING_TEST(TraceSourcesAreReachableByConfigPaths)
{
    Testbed bed(2);
    bed.charging.SetProtocol("sprite");
    bed.charging.Install(bed.nodes);
    Listener listener;
    const std::string all = "/NodeList/*/$ns3::charging::";
    Config::ConnectWithoutContext(all + "Protocol/Sign",
                                  MakeCallback(&Listener::OnSign, &listener));
    Config::ConnectWithoutContext(all + "Protocol/Verify",
                                  MakeCallback(&Listener::OnVerify, &listener));
    Config::ConnectWithoutContext(all + "Cpu/QueueLength",
                                  MakeCallback(&Listener::OnQueue, &listener));
    Config::ConnectWithoutContext(all + "Layer/Drop", MakeCallback(&Listener::OnDrop, &listener));
    bed.charging.GetLedger()->TraceConnectWithoutContext(
        "Payment",
        MakeCallback(&Listener::OnPayment, &listener));
    Config::Set("/NodeList/0/$ns3::charging::Cpu/CpuQueue", UintegerValue(1));
    bed.onLink = [](Frame& frame) { frame.payload.back() ^= frame.GetSequence() == 2 ? 1 : 0; };
    bed.Send(3, 512, Seconds(0));
    bed.Simulate(1.5); // Before any upload is due, so that Settle has to fetch the receipt.
    EXPECT_EQ(listener.log.str(),
              "queue 1, cpu-queue-full, sign 5700, queue 0, sign 5700, queue 1, verify 1, queue 0, "
              "verify 0, bad-signature, billed 20, paid 20, ");
}

CHARGING_TEST(TheLedgerRefusesToOverflow)
{
    const auto ledger = CreateObject<Ledger>();
    ledger->Transfer(0, 1, INT64_MAX - 1);
    EXPECT_REFUSED(ledger->Transfer(2, 1, 2), "limit");
    EXPECT_EQ(ledger->GetBalance(2), 0);
}

CHARGING_TEST(JsonKeepsTextAsTextAndCreditsExact)
{
    Json json;
    json["a\"\n"] = "\\";
    json["credits"] = Json::Millionths(-9007199254740993);
    json["small"] = Json::Millionths(-50);
    json["none"] = std::optional<double>();
    std::ostringstream text;
    json.Write(text);
    EXPECT_EQ(text.str(),
              "{\n  \"a\\\"\\u000a\": \"\\\\\",\n  \"credits\": -9007199254.740993,\n  \"small\": "
              "-0.00005,\n  \"none\": null\n}\n");
}

} // namespace

} // namespace ns3::charging::test
