// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"
#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/broadcast-helper.h"
#include "ns3/charging-listener.h"
#include "ns3/signed-routing-helper.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-broadcast");

/// The first node reaches the last only through the two between them, which hear each other.
const std::vector<Vector> DIAMOND{{0, 0, 0}, {200, 50, 0}, {200, -50, 0}, {400, 0, 0}};

void
Flood(const Trial& trial, uint32_t node)
{
    trial.nodes.Get(node)->GetObject<Broadcaster>()->Send(Broadcaster::FLOOD, {1, 2, 3});
}

CHARGING_TEST(AScriptSendsAndWatchesWithoutCharging)
{
    for (const char* radio : {"disk", "wifi"})
    {
        Given(radio);
        Wireless line(LINE, radio, "static");
        BroadcastHelper helper;
        EXPECT_REFUSED(helper.Install(line.nodes), "no CPU");
        CpuHelper().Install(line.nodes);

        helper.Install(line.nodes);
        std::string log;
        Listen(line.nodes.Get(3)->GetObject<Broadcaster>(),
               "Accept",
               [&log](const Broadcaster::Message& copy) {
                   log += std::to_string(copy.journey.relays) + ":" +
                          std::to_string(copy.GetPayload().at(2));
               });
        Flood(line, 0);
        Simulator::Run();
        EXPECT_EQ(std::string_view(log), "2:3");
        EXPECT_REFUSED(helper.Install(line.nodes), "has a Broadcaster already");
    }
}

CHARGING_TEST(ADeviceThatDoesNotTellItsLinksNeedsARange)
{
    const Testbed bed(2);
    Place(bed.nodes.Get(0), {0, 0, 0});
    Place(bed.nodes.Get(1), {100, 0, 0});
    BroadcastHelper helper;
    helper.SetScheme("none");
    EXPECT_REFUSED(helper.Install(bed.nodes), "call SetRange");
    helper.SetRange(250);
    helper.Install(bed.nodes);
    int32_t audience = 0;
    const auto sender = bed.nodes.Get(0)->GetObject<Broadcaster>();
    Listen(sender, "Send", [&audience](const Broadcaster::Message&, int32_t count) {
        audience = count;
    });
    sender->Send(Broadcaster::BEACON, {1});
    EXPECT_EQ(audience, 1);
}

CHARGING_TEST(DuplicatesAreFreeUnlessTheyAreVerifiedFirst)
{
    for (const bool verifiesFirst : {false, true})
    {
        Given(verifiesFirst);
        Wireless network(DIAMOND, "disk", "static");
        network.charging.Install(network.nodes);
        BroadcastHelper helper;
        helper.Set("VerifyDuplicates", BooleanValue(verifiesFirst));
        helper.Install(network.nodes);
        BroadcastHelper::AssignStreams(network.nodes, 1);
        Flood(network, 0);
        network.Simulate();
        EXPECT_EQ(network.Verifies(), verifiesFirst ? "2 3 3 2" : "0 1 1 1");
        EXPECT_EQ(network.statistics.broadcast->copies, 10);
        EXPECT_EQ(network.statistics.broadcast->receptions, 3);
    }
}

CHARGING_TEST(AForgeryDoesNotShutOutTheTrueCopyThatWaitsBehindIt)
{
    Wireless network(DIAMOND, "disk", "static");
    network.charging.Install(network.nodes);
    BroadcastHelper().Install(network.nodes);
    // The last node gets the message with a bad signature, just before the others can pass it on.
    const auto forge = [&network](const Broadcaster::Message& copy) {
        Bytes bytes = copy.content->message;
        AppendBlock(bytes, Bytes(copy.content->signature.size()));
        const auto frame = Create<Packet>(bytes.data(), bytes.size());
        PlainTag<Journey> tag;
        static_cast<Journey&>(tag) = copy.journey;
        frame->AddByteTag(tag);
        network.nodes.Get(1)->GetDevice(0)->Send(frame,
                                                 network.nodes.Get(3)->GetDevice(0)->GetAddress(),
                                                 Broadcaster::ETHERTYPE);
    };
    Listen(network.nodes.Get(1)->GetObject<Broadcaster>(), "Accept", forge);
    Flood(network, 0);
    network.Simulate();
    EXPECT_EQ(network.RefusedBy(3), "bad-signature=1");
    EXPECT_EQ(network.Verifies(), "0 1 1 2");
    EXPECT_EQ(network.statistics.broadcast->receptions, 3);
}

CHARGING_TEST(AChannelsBroadcastsHaveOneHelperOfEachKind)
{
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler leakCheck; // ns-3 never frees an event that throws.
#endif
    Wireless line(LINE, "disk", "static");
    const NodeContainer left(line.nodes.Get(0), line.nodes.Get(1));
    const NodeContainer right(line.nodes.Get(2), line.nodes.Get(3));
    CpuHelper().Install(line.nodes);
    BroadcastHelper helper;
    helper.Install(left);
    EXPECT_REFUSED(BroadcastHelper().Install(right), "use one for all");
    helper.Install(right);
    line.charging.Install(left);
    EXPECT_REFUSED(Simulator::Run(), "node 2 broadcasts on the same channel");
}

CHARGING_TEST(AMessageFromBeforeTheChargingIsLeftOutOfTheTotals)
{
    Wireless line(LINE, "disk", "static");
    CpuHelper().Install(line.nodes);
    BroadcastHelper().Install(line.nodes);
    Flood(line, 0);
    line.charging.Install(line.nodes);
    At(1, [&line] { Flood(line, 0); });
    line.Simulate();
    EXPECT_EQ(line.statistics.total.sent, 1);
    EXPECT_EQ(line.statistics.total.delays.size(), 3);
    EXPECT_EQ(line.statistics.broadcast->transmissions, 4);
}

CHARGING_TEST(BroadcastsShareKeysAndTotalsWithRoutingAndFlows)
{
    Wireless line(LINE, "disk", "source");
    CpuHelper().Install(line.nodes);
    SignedRoutingHelper().Install(line.nodes);
    BroadcastHelper other;
    other.SetScheme("rsa-1024");
    EXPECT_REFUSED(other.Install(line.nodes), "need the same scheme");
    BroadcastHelper().Install(line.nodes);
    At(1, [&line] { Flood(line, 3); });
    line.Transfer({}, 5);
    EXPECT_EQ(line.statistics.total.delivered, 5 + 1);
    EXPECT_EQ(line.statistics.total.delays.size(), 5 + 3);
    EXPECT_EQ(line.statistics.nodes[1].relayed, 5 + 1);
    EXPECT_EQ(line.statistics.broadcast->transmissions, 4);
}

} // namespace

} // namespace ns3::charging::test
