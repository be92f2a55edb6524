// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-message-splitter.h"
#include "ns3/charging-request-log.h"
#include "ns3/charging-signer.h"
#include "ns3/config.h"
#include "ns3/cpu-helper.h"
#include "ns3/mac48-address.h"
#include "ns3/signed-routing-helper.h"

#include <numeric>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-messages");

CHARGING_TEST(PiecesJoinOnlyIfAllArrive)
{
    const Address left = Mac48Address("00:00:00:00:00:01");
    const Address right = Mac48Address("00:00:00:00:00:02");
    MessageSplitter sender;
    MessageSplitter hearer;
    for (const auto& [size, count] :
         {std::pair(128, 1), std::pair(129, 2), std::pair(248, 2), std::pair(2473, 20)})
    {
        Bytes message(size);
        std::iota(message.begin(), message.end(), 1);
        for (int lost = -1; lost < count; ++lost)
        {
            Given(size, "bytes without piece", lost);
            const auto frames = sender.Split(message, 128);
            EXPECT_EQ(frames.size(), count);
            Bytes whole;
            Bytes damaged;
            for (int i = 0; i < count; ++i)
            {
                EXPECT(frames[i]->GetSize() <= 128);
                whole = hearer.Join(left, *frames[i]);
                AppendBytes(damaged, i == lost ? Bytes() : hearer.Join(right, *frames[i]));
            }
            EXPECT(whole == message);
            EXPECT(damaged == (lost < 0 ? message : Bytes()));
        }
    }
}

/// A line of four on the disk radio, whose routing is signed.
struct SignedLine : Wireless
{
    SignedLine(const char* routing, const char* signers)
        : Wireless(LINE, "disk", routing)
    {
        CpuHelper().Install(nodes);
        helper.SetSigners(signers);
        helper.Install(nodes);
    }

    SignedRoutingHelper helper;
};

CHARGING_TEST(RoutingIsSignedWithoutChargingAndWithChecksums)
{
    for (const char* routing : {"source", "aodv"})
    {
        Given(routing);
        Config::SetGlobal("ChecksumEnabled", BooleanValue(true));
        SignedLine line(routing, "every-hop");
        const Traffic traffic({}, line.nodes, line.interfaces, {{0, 3, Seconds(1), 1}});
        Simulator::Stop(Seconds(5));
        Simulator::Run();
        Config::SetGlobal("ChecksumEnabled", BooleanValue(false));
        EXPECT_EQ(traffic.GetReceivedBytes(), 512);
        EXPECT_EQ(CpuHelper::GetWork(line.nodes.Get(0)).at("route-verify").operations, 2);
    }
}

CHARGING_TEST(AForgedRequestOrReplyEndsAtTheNextNode)
{
    for (const char* routing : {"source", "aodv"})
    {
        for (const auto& [signers, forger, witness] : {std::tuple("origin", 0, 1),
                                                       std::tuple("origin", 3, 2),
                                                       std::tuple("every-hop", 1, 2)})
        {
            Given(routing, signers, forger);
            SignedLine line(routing, signers);
            SignedRoutingHelper::SetForger(line.nodes.Get(forger));
            line.Transfer({}, 1);
            EXPECT_EQ(line.Drops(), "no-route=1");
            EXPECT_EQ(line.statistics.nodes[witness].refused["bad-signature"],
                      line.statistics.otherDropped.at("bad-signature"));
        }
    }
}

CHARGING_TEST(AForgeryHoldsInWhateverOrderItIsSetUp)
{
    for (const bool isBehaviour : {true, false})
    {
        Given(isBehaviour ? "a behaviour, then Install" : "SetForger, then a behaviour");
        Wireless line(LINE, "disk", "source");
        line.charging.Install(line.nodes);
        line.charging.SetBehaviour(line.nodes.Get(0), isBehaviour ? "forge" : "honest");
        SignedRoutingHelper().Install(line.nodes);
        if (!isBehaviour)
        {
            SignedRoutingHelper::SetForger(line.nodes.Get(0));
            line.charging.SetBehaviour(line.nodes.Get(0), "drop");
        }
        const Traffic traffic({}, line.nodes, line.interfaces, {{0, 3, Seconds(1), 1}});
        line.Simulate();
        EXPECT_EQ(line.Drops(), "no-route=1");
    }
}

CHARGING_TEST(AForgerDoesNotHaveTheOperatorsKeys)
{
    Wireless line(LINE, "disk", "source");
    CpuHelper().Install(line.nodes);
    SignedRoutingHelper helper;
    helper.SetCrypto("modelled");
    helper.Install(line.nodes);
    SignedRoutingHelper::SetForger(line.nodes.Get(0));
    const auto signer = line.nodes.Get(0)->GetObject<Signer>();
    EXPECT(!signer->registry->operatorKeys->Verify({1}, signer->Sign({1})));
}

CHARGING_TEST(WhatCannotBeSignedIsRefused)
{
    Wireless line(LINE, "disk", "olsr");
    EXPECT_REFUSED(SignedRoutingHelper().Install(line.nodes), "neither source routing nor AODV");
    EXPECT_REFUSED(SignedRoutingHelper().SetSigners("all"), "choose origin or every-hop");
    EXPECT_REFUSED(SignedRoutingHelper::SetForger(line.nodes.Get(0)), "does not sign");
}

CHARGING_TEST(SignedRoutingIsInstalledOnceAndAfterTheCpus)
{
    Wireless line(LINE, "disk", "aodv");
    SignedRoutingHelper helper;
    EXPECT_REFUSED(helper.Install(line.nodes), "node 0 has no CPU");
    line.charging.Install(line.nodes);
    helper.Install(line.nodes);
    EXPECT_REFUSED(helper.Install(line.nodes), "signs its routing already");
    EXPECT_REFUSED(helper.SetScheme("rsa-1024"), "before the first Install");
}

CHARGING_TEST(ANodeRemembersOnlyItsOwnRequestsAndOnlyForAWhile)
{
    const Trial trial(0);
    const auto log = CreateObject<RequestLog>();
    const uint32_t first = log->Join();
    log->Note(7, first, {5, 2}, Seconds(30));
    const uint32_t second = log->Join();
    EXPECT_EQ(log->Find(7, first)->cost, 5);
    EXPECT(!log->Find(7, second) && !log->Find(8, first));
    for (const auto& [key, isKept] : {std::pair(8, true), std::pair(9, false)})
    {
        Simulator::Stop(Seconds(20));
        Simulator::Run();
        log->Note(key, second, {0, 1}, Seconds(30));
        EXPECT_EQ(log->Has(7, first), isKept);
        EXPECT(!log->Find(key, first));
    }
    log->Note(8, first, {}, Seconds(30)); // A flood that is still going on is not forgotten.
    Simulator::Stop(Seconds(20));
    Simulator::Run();
    log->Note(10, first, {}, Seconds(30));
    EXPECT(log->Has(8, second));
}

} // namespace

} // namespace ns3::charging::test
