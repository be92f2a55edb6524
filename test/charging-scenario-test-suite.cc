// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-degrees.h"
#include "ns3/charging-goodput.h"
#include "ns3/charging-layout-file.h"
#include "ns3/charging-movement-file.h"
#include "ns3/charging-traveller.h"
#include "ns3/mobility-model.h"
#include "ns3/node-container.h"
#include "ns3/ns2-mobility-helper.h"
#include "ns3/simulator.h"

#include <fstream>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-scenario");

const std::string TWO_NODES =
    "$node_(0) set X_ 0\n$node_(0) set Y_ 0\n$node_(1) set X_ -5\n$node_(1) set Y_ 7\n";

Vector
PositionAt(Ptr<Node> node, double seconds)
{
    Simulator::Stop(Seconds(seconds) - Simulator::Now());
    Simulator::Run();
    return node->GetObject<MobilityModel>()->GetPosition();
}

std::string
Show(const std::vector<Itinerary>& nodes)
{
    std::ostringstream text;
    for (const Itinerary& node : nodes)
    {
        text << node.GetPlace(0) << " ";
    }
    return text.str();
}

/// @return When each node of TWO_NODES is present, if the file goes on with these @p commands.
std::string
ShowStays(const std::vector<std::string>& commands)
{
    std::string file = TWO_NODES;
    for (const std::string& command : commands)
    {
        file += "$ns_ at " + command + "\n";
    }
    std::ostringstream text;
    for (const Itinerary& node : ParseMovement({"f", file}).itineraries)
    {
        for (const auto& stay : node.stays)
        {
            text << stay.from << "-" << stay.until << " ";
        }
        text << "| ";
    }
    return text.str();
}

CHARGING_TEST(ANodeIsPresentAsItsMarksOrSwitchesSay)
{
    const std::string first = " $node_(0) setdest 0 0 0";
    const std::string second = " $node_(1) setdest -5 7 0";
    EXPECT_EQ(ShowStays({"9 $node_(0) setdest 1 1 1"}), "0-inf | 0-inf | ");
    EXPECT_EQ(ShowStays({"9" + first}), "0-inf | 0-inf | ");
    EXPECT_EQ(ShowStays({"9" + first, "0" + second}), "9-inf | 0-inf | ");
    EXPECT_EQ(ShowStays({"7" + first, "8" + first, "9" + first, "10" + first, "8" + second}),
              "0-inf | 1-2 | ");
    EXPECT_EQ(ShowStays({"0" + first, "0" + second, "9 $node_(1) setdest 1 1 1"}),
              "0-inf | 0-inf | ");
    EXPECT_EQ(ShowStays({"9" + first, "0" + second, "0 $god_ set-dist 0 1 1"}), "0-inf | 0-inf | ");
    EXPECT_EQ(
        ShowStays({"3 $node_(0) switch OFF", "5 $node_(0) switch ON", "4 $node_(1) switch ON"}),
        "0-3 5-inf | 4-inf | ");
}

CHARGING_TEST(NodesMoveAsUnderNs3sOwnHelper)
{
    const std::string text =
        "# a comment\n" + TWO_NODES +
        "$god_ set-dist 0 1 1\n"
        "$ns_ at 1.0 \"$node_(0) setdest 30 40 5\"\n$ns_ at 2.5 \"$god_ set-dist 0 1 2\"\n"
        "$ns_ at 6.0 \"$node_(0) setdest -10 3 2.5\"\n$ns_ at 40 \"$node_(0) setdest 90 90 1\"\n"
        "$ns_ at 45 \"$node_(0) setdest 90 90 0.0\"\n";
    const std::string path = CreateTempDirFilename("movement.tcl");
    std::ofstream(path) << text;
    const NodeContainer theirs(2);
    Ns2MobilityHelper(path).Install(theirs.Begin(), theirs.End());
    const auto ours = CreateObject<Node>();
    Traveller::Install(ours, ParseMovement({"f", text}).itineraries.at(0));
    for (double seconds : {0.5, 3.0, 7.0, 30.0, 42.0, 60.0})
    {
        Given(seconds, "s");
        const Vector position = PositionAt(ours, seconds);
        EXPECT_NEAR(
            CalculateDistance(position, theirs.Get(0)->GetObject<MobilityModel>()->GetPosition()),
            0.0,
            1e-6);
        EXPECT(seconds < 1 || position.GetLength() > 1);
    }
    Simulator::Destroy();
}

CHARGING_TEST(StepsMayComeInAnyOrderAndMayBeJumps)
{
    const auto node = CreateObject<Node>();
    Traveller::Install(
        node,
        ParseMovement(
            {"f",
             "$ns_ at 20 \"$node_(0) set X_ 99\"\n$ns_ at 0 \"$node_(0) setdest 0 10 1\"\n" +
                 TWO_NODES})
            .itineraries.at(0));
    EXPECT_EQ(PositionAt(node, 4), Vector(0, 4, 0));
    EXPECT_EQ(PositionAt(node, 21), Vector(99, 10, 0));
    Simulator::Destroy();
}

CHARGING_TEST(WhatNs3WouldSkipIsRefusedWithItsLine)
{
    for (const auto& [line, cause] :
         {std::pair("$ns_ at 1 \"$node_(0) setdest 1 2\"", "f, line 5: it is neither"),
          std::pair("$node_(0) setdest 1 2 3", "f, line 5: it is neither"),
          std::pair("$ns_ at -1 \"$node_(0) setdest 1 2 3\"", "line 5: '-1' is not a time"),
          std::pair("$ns_ at 1 \"$node_(0) setdest 1,5 2 3\"", "line 5: '1,5' is not a coordinate"),
          std::pair("$ns_ at 1 \"$node_(0) setdest 1 2 -3\"", "line 5: '-3' is not a speed"),
          std::pair("$ns_ at 1 \"$node(0) setdest 1 2 3\"", "line 5: '$node(0)' is not a node"),
          std::pair("$node_(99999999999) set X_ 1", "is not a node's number"),
          std::pair("$node_(1) set X_ 8", "line 5: the node has another first X_"),
          std::pair("$ns_ at 1 \"$node_(2) setdest 1 2 3\"", "line 5: node 2 has no position"),
          std::pair("$node_(2) set X_ 1", "line 5: node 2 has no position"),
          std::pair("$ns_ at 1 \"$node_(0) switch of\"", "f, line 5: it is neither")})
    {
        EXPECT_REFUSED(ParseMovement({"f", TWO_NODES + line}), cause);
    }
    EXPECT_REFUSED(ParseMovement({"f", ""}), "fewer than two nodes");
}

CHARGING_TEST(ACleanLayoutHasPlacesNamesAndDevices)
{
    const auto nodes =
        ParseLayout({"f", "name,y,x,device\ngate,-2,1.5,Pi4\n,4.125,300,../a.csv\n"}, "site/north");
    EXPECT_EQ(Show(nodes), "1.5:-2:0 300:4.125:0 ");
    EXPECT_EQ(nodes.at(0).label + " " + nodes.at(1).label, "gate 1");
    EXPECT_EQ(nodes.at(0).device + " " + nodes.at(1).device, "Pi4 site/a.csv");
    EXPECT_REFUSED(ParseLayout({"f", "x (km),y\n1,2\n3,4\n"}, ""), "adhoc-charging convert 'f'");
    EXPECT_REFUSED(ParseLayout({"f", "x,y\n1,2\n3,\n"}, ""), "line 3: y is empty");
    EXPECT_REFUSED(ParseLayout({"f", "x,y\n1,2\n"}, ""), "from 2 to 10000 nodes, not 1");
}

CHARGING_TEST(DegreesAreJudgedByMostNodes)
{
    const auto check = [](const std::string& text) {
        const CleanFile file{"f", text};
        RefuseDegrees(file, ParseLayout(file, ""), true);
    };
    const std::string village = "x,y\n15.4395,47.0712\n15.4410,47.0727\n15.4426,47.0742\n";
    EXPECT_REFUSED(check(village + "0,0\n0,0\n0,0\n-74,40.7\n"), "look like degrees");
    check("# in metres\n" + village);
    check(village + "50,0\n100,0\n150,0\n");
    check("x,y\n400,0\n400.5,0\n");
    check("x,y\n5,5\n5,5\n5,5\n9,5\n");
}

/// @return The meter of 10 s of traffic, after 100 bytes have come at each of @p count times.
Goodput
Receive(uint32_t count, double gapSeconds, const std::vector<double>& stragglers = {})
{
    const Time start = Simulator::Now();
    Goodput goodput(start, Seconds(10));
    for (uint32_t i = 0; i < count; ++i)
    {
        Simulator::Schedule(Seconds((i + 1) * gapSeconds), &Goodput::Add, &goodput, 100);
    }
    for (const double seconds : stragglers)
    {
        Simulator::Schedule(Seconds(seconds), &Goodput::Add, &goodput, 100);
    }
    Simulator::Run();
    return goodput;
}

CHARGING_TEST(ALatePacketNeverLowersTheGoodput)
{
    EXPECT_NEAR(Receive(90, 0.1).GetDatagramRate(), 900, 1e-6);
    EXPECT_NEAR(Receive(90, 0.1, {40}).GetDatagramRate(), 910, 1e-6);
    EXPECT_NEAR(Receive(90, 0.1).GetTransferRate(9100), 900, 1e-6);
    EXPECT_NEAR(Receive(90, 0.1, {40}).GetTransferRate(9100), 900, 1e-6);
    EXPECT_EQ(Receive(0, 0.1).GetDatagramRate(), 0);
}

CHARGING_TEST(ABacklogDoesNotCountAsCarriedInTime)
{
    EXPECT_NEAR(Receive(100, 0.4).GetDatagramRate(), 250, 1e-6);
    const std::vector<double> burst(15, 16);
    EXPECT_NEAR(Receive(25, 0.4, burst).GetDatagramRate(), 250, 1e-6);
    EXPECT_NEAR(Receive(100, 0.4).GetTransferRate(10000), 250, 1e-6);
    EXPECT_NEAR(Receive(0, 0, {20, 50}).GetTransferRate(200), 4, 1e-6);
}

} // namespace

} // namespace ns3::charging::test
