// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/charging-link-model.h"
#include "ns3/disk-net-device.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/double.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/radio-routing.h"
#include "ns3/shortest-routing-helper.h"
#include "ns3/string.h"

#include <fstream>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-link");

LinkModel
MakeLinks(double shadowingDb, double m)
{
    LinkModel links{250, 2.2, 86.2, Create<Variation>(shadowingDb, m)};
    links.AssignStreams(1);
    return links;
}

NodeContainer
InstallTopology(const std::string& path, const std::string& text)
{
    std::ofstream(path) << text;
    return Topology::Install(path);
}

uint64_t
CountReceived(const NodeContainer& nodes, uint32_t node)
{
    return DynamicCast<DiskNetDevice>(nodes.Get(node)->GetDevice(0))->CountReceived();
}

CHARGING_TEST(QualityUnderFadingHasItsClosedForms)
{
    for (const double metres : {100.0, 200.0, 250.0, 300.0})
    {
        Given(metres);
        const double x = std::pow(metres / 250, 4);
        const auto quality = [metres](double m) {
            return MakeLinks(0, m).GetQuality(0, 1, metres * metres);
        };
        EXPECT_NEAR(quality(0.5), std::erfc(std::sqrt(x / 2)), 1e-6);
        EXPECT_NEAR(quality(1), std::exp(-x), 1e-6);
        EXPECT_NEAR(quality(3), std::exp(-3 * x) * (1 + 3 * x + 4.5 * x * x), 1e-6);
    }
    // Within the crossover, power falls with the square of the distance.
    EXPECT_NEAR(MakeLinks(0, 1).GetQuality(0, 1, 50 * 50),
                std::exp(-std::pow(50 * 86.2, 2) / std::pow(250, 4)),
                1e-6);
    EXPECT_NEAR(MakeLinks(0, 1).GetEtx(0, 1, 250 * 250), std::exp(2), 1e-5);
}

CHARGING_TEST(ShadowingIsLogNormalAndBelongsToThePair)
{
    const LinkModel links = MakeLinks(6, 0);
    const LinkModel askedBackwards = MakeLinks(6, 0);
    constexpr uint32_t nodes = 200;
    const double squared = std::pow(250 * std::pow(10, 6.0 / 40), 2); // One deviation too far.
    double heard = 0;
    for (uint32_t a = 0; a < nodes; ++a)
    {
        for (uint32_t b = 0; b < a; ++b)
        {
            askedBackwards.Draw(nodes - 1 - a, nodes - 1 - b, squared);
            heard += links.IsHeard(links.Draw(a, b, squared)) ? 1 : 0;
        }
    }
    EXPECT_NEAR(heard / (nodes * (nodes - 1) / 2.0), 0.1587, 0.008);
    EXPECT_EQ(links.Draw(3, 17, squared), askedBackwards.Draw(17, 3, squared));
    EXPECT(links.Draw(3, 17, squared) != links.Draw(3, 18, squared));
    EXPECT_NEAR(links.GetHorizon(250), 250 * std::pow(10, 24.0 / 40), 1e-3);
}

CHARGING_TEST(AFrameKeepsItsPowerAtAListenerThatMoves)
{
    const Trial end(0);
    const auto channel = CreateObjectWithAttributes<DiskChannel>("Fading", DoubleValue(3));
    for (const auto& [first, later] : {std::pair(1e4, 1e8), std::pair(1e8, 1e4)})
    {
        const DiskTransmission signal;
        const double squared = channel->Perceive(signal, 1, first);
        EXPECT_EQ(channel->Perceive(signal, 1, later), squared);
    }
}

CHARGING_TEST(FadingFramesReachBeyondTheRadius)
{
    const Trial trial(3);
    Place(trial.nodes.Get(0), {0, 0, 0});
    Place(trial.nodes.Get(1), {200, 0, 0});
    Place(trial.nodes.Get(2), {-300, 0, 0});
    DiskRadioHelper radio;
    radio.SetChannelAttribute("Fading", DoubleValue(1));
    DiskRadioHelper::AssignStreams(radio.Install(trial.nodes), 0);
    constexpr int frames = 5000;
    for (int i = 0; i < frames; ++i)
    {
        SendFrame(trial.nodes, 0, -1, 10, MilliSeconds(10) * i);
    }
    Simulator::Run();
    EXPECT_NEAR(CountReceived(trial.nodes, 1), frames * std::exp(-std::pow(0.8, 4)), 100);
    EXPECT_NEAR(CountReceived(trial.nodes, 2), frames * std::exp(-std::pow(1.2, 4)), 70);
}

CHARGING_TEST(InATopologyOnlyLinkedNodesSenseAndDisturbEachOther)
{
    for (const bool hearEachOther : {false, true})
    {
        Given(hearEachOther);
        const Trial others(2); // So that the topology's ids do not start at zero.
        const auto nodes =
            InstallTopology(CreateTempDirFilename("links.csv"),
                            std::string("source,target,quality\na,b,1\nb,c,1\nc,d,1\n") +
                                (hearEachOther ? "a,c,0\n" : ""));
        DiskRadioHelper().Install(nodes);
        SendFrame(nodes, 0, -1, 500, Seconds(1));
        SendFrame(nodes, 2, -1, 500, Seconds(1.001));
        Simulator::Run();
        // A receiver stays with the first signal, so it loses the second unless that has waited.
        EXPECT_EQ(CountReceived(nodes, 1), hearEachOther ? 2 : 1);
        EXPECT_EQ(CountReceived(nodes, 3), 1);
        EXPECT_EQ(CountReceived(nodes, 0) + CountReceived(nodes, 2), 0);
    }
}

CHARGING_TEST(AScriptRoutesOverATopology)
{
    for (const char* metric : {"hops", "etx"})
    {
        Given(metric);
        const Trial end(0);
        const auto nodes =
            InstallTopology(CreateTempDirFilename("links.csv"),
                            "source,target,quality\nhall,mill,1\nmill,farm,1\nhall,farm,0.4\n");
        const auto radios = DiskRadioHelper().Install(nodes);
        InternetStackHelper stack;
        stack.SetRoutingHelper(ShortestRoutingHelper());
        stack.Install(nodes);
        const auto interfaces = Ipv4AddressHelper("10.1.0.0", "255.255.0.0").Assign(radios);
        const auto routing = nodes.Get(0)->GetObject<RadioRouting>();
        routing->SetAttribute("Metric", StringValue(metric));
        EXPECT_EQ(routing->FindRoute(interfaces.GetAddress(2)).value()->GetGateway(),
                  interfaces.GetAddress(metric[0] == 'h' ? 2 : 1));
        const auto topology = Topology::Of(*nodes.Get(2));
        EXPECT_EQ(topology->GetSite(2).name, "farm");
        EXPECT_EQ(topology->FindNearest({0, 1}, false)[2], 1); // A tie in hops goes by the ETX.
    }
}

CHARGING_TEST(ABrokenTopologyIsRefusedByItsLine)
{
    const Trial end(0);
    const std::string path = CreateTempDirFilename("links.csv");
    EXPECT_REFUSED(InstallTopology(path, "source,target\na,b\nb,a\n"), "line 3");
    EXPECT_REFUSED(InstallTopology(path, "source,target\na,a\n"), "line 2");
    EXPECT_REFUSED(InstallTopology(path, "source,target,quality\na,b,40\n"), "from 0 to 1");
    EXPECT_REFUSED(InstallTopology(path, "source,target,x\na,,5\n"), "both x and y");
    EXPECT_REFUSED(InstallTopology(path, "source,target\na,\nb,\n"), "from 1 to 100000 links");
    NodeContainer nodes = InstallTopology(path, "source,target\na,b\n");
    DiskRadioHelper faded;
    faded.SetChannelAttribute("Fading", DoubleValue(1));
    EXPECT_REFUSED(faded.Install(nodes), "take the place of shadowing and fading");
    nodes.Create(1);
    EXPECT_REFUSED(DiskRadioHelper().Install(nodes), "not of one topology");
}

} // namespace

} // namespace ns3::charging::test
