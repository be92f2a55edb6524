// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/charging-protocol.h"
#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-helper-attributes");

void
SetOnNodes(const std::string& nodes, const std::string& attribute, const std::string& value)
{
    Config::Set("/NodeList/" + nodes + "/$ns3::charging::" + attribute, StringValue(value));
}

std::string
ToText(const Json& json)
{
    std::ostringstream text;
    json.Write(text);
    return text.str();
}

/// A value other than the default, and the kind of run in which it shows.
struct Change
{
    std::string type;
    std::string attribute;
    std::string value;
    std::string protocol{"scp"};
    std::string signing{"every"};
};

const std::vector<Change> CHANGES{
    {"Protocol", "SignEvery", "4"},
    {"Protocol", "SignEvery", "4", "sprite", "bundle"},
    {"Protocol", "SignEvery", "4", "scp", "k-time"},
    {"Protocol", "Tolerance", "0"},
    {"Protocol", "ReplayWindow", "1"},
    {"Protocol", "RelaysVerify", "false"},
    {"Protocol", "DestinationVerifies", "false"},
    {"Protocol", "ReportDelay", "5s"},
    {"Sprite", "Alpha", "50", "sprite"},
    {"Sprite", "Beta", "5", "sprite"},
    {"Sprite", "Gamma", "0.5", "sprite"},
    {"Scp", "PriceSend", "1"},
    {"Scp", "PriceReceive", "1"},
    {"Scp", "Reward", "1"},
    {"Scp", "ConfirmEvery", "3"},
    {"Scp", "ConfirmTimeout", "100ms"},
    {"Scp", "SignConfirmations", "true"},
    {"Cpu", "CpuQueue", "0"},
    {"Cpu", "CpuPowerMw", "400"},
    {"Layer", "PacketCost", "1ms"},
    {"Layer", "ReassemblyTimeout", "100ms"},
    {"BundlePolicy", "BundleTimeout", "10ms", "scp", "bundle"},
    {"KTimePolicy", "KTimeBytes", "100", "scp", "k-time"},
    {"Uplink", "BatchBytes", "1", "sprite"},
    {"Uplink", "StoredReports", "1", "sprite"},
    {"Uplink", "UploadTimeout", "100ms", "sprite"},
    {"Membership", "CertificateLifetime", "5s"},
    {"Membership", "CertificateTimeout", "50ms"},
    {"Membership", "CertificateAttempts", "1"},
    {"Membership", "HeldPackets", "1"},
    {"Membership", "FloodJitter", "2s"},
};

enum class When
{
    NEVER,
    BEFORE_INSTALL,
    AFTER_INSTALL
};

/// @return The result of a run with fragments, an access point and a newcomer, on unreliable links.
Json
RunWith(const Change& change, When when)
{
    Config::SetDefault("ns3::charging::Protocol::SignEvery", UintegerValue(2));
    if (when == When::BEFORE_INSTALL)
    {
        Config::SetDefault("ns3::charging::" + change.type + "::" + change.attribute,
                           StringValue(change.value));
    }
    Testbed bed(4, 400);
    bed.charging.SetProtocol(change.protocol);
    bed.charging.SetSigning(change.signing);
    bed.charging.SetCertificates("exchanged");
    bed.charging.Install(bed.nodes);
    bed.charging.AssignStreams(bed.nodes, 0);
    bed.charging.SetAccessPoint(bed.nodes.Get(1));
    bed.charging.SetJoinTime(bed.nodes.Get(2), Seconds(0.5));
    if (when == When::AFTER_INSTALL)
    {
        SetOnNodes("*", change.type + "/" + change.attribute, change.value);
    }
    bed.onLink = [frames = 0, requests = 0](Frame& frame) mutable {
        const bool isFirstRequest =
            frame.IsService(ServiceMessage::CERTIFICATE_REQUEST) && ++requests == 1;
        frame.copies =
            isFirstRequest || (frame.IsData() && frame.from == 1 && frame.GetSequence() % 20 == 15)
                ? 0
                : 1;
        frame.delay = MilliSeconds(++frames % 23 == 0 ? 700 : 0);
    };
    bed.Send(60, 512, MilliSeconds(150));
    bed.Simulate(30);
    Json result = bed.charging.GetResult(bed.statistics);
    Config::Reset();
    return result;
}

CHARGING_TEST(AnAttributeSetAfterInstallActsAsOneSetBefore)
{
    for (const Change& change : CHANGES)
    {
        Given(change.attribute, "under", change.protocol, change.signing);
        Json after = RunWith(change, When::AFTER_INSTALL);
        EXPECT_EQ(ToText(after), ToText(RunWith(change, When::BEFORE_INSTALL)));

        Json unchanged = RunWith(change, When::NEVER);
        unchanged["config"] = after["config"];
        EXPECT(after != unchanged); // Or the line above would prove nothing.
    }
}

CHARGING_TEST(AChangeDuringTheRunAppliesAndIsRecorded)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    bed.Send(20);
    bed.Simulate(8.5);
    SetOnNodes("*", "Protocol/SignEvery", "4");
    bed.Simulate();
    EXPECT_EQ(bed.Signs(), "11 0 0"); // The first 8, and then the 12th, 16th and 20th.
    EXPECT_EQ(bed.received.size(), 20);
    Json result = bed.charging.GetResult(bed.statistics);
    EXPECT(result["config"]["sign_every"] == Json(1));
    EXPECT(result["config"]["varied"] == Json("sign_every tolerance"));
    EXPECT(result["varied"].At(2)["at_start"]["sign_every"] == Json(1));
    EXPECT(result["varied"].At(2)["at_end"]["sign_every"] == Json(4));
}

CHARGING_TEST(NeitherASetAtTimeZeroNorOneToTheSameValueIsAChange)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    Simulator::ScheduleNow(+[] { SetOnNodes("*", "Protocol/SignEvery", "4"); });
    bed.Simulate(1);
    SetOnNodes("*", "Scp/Reward", "0.2");
    EXPECT_REFUSED(SetOnNodes("*", "Scp/Reward", "0.20000001"), "holds for the whole run");
    Json result = bed.charging.GetResult(bed.statistics);
    EXPECT(result["config"]["sign_every"] == Json(4));
    EXPECT(result["varied"] == Json());
}

CHARGING_TEST(AChangeThatIsUndoneIsRecordedToo)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    bed.Simulate(1);
    SetOnNodes("*", "Cpu/CpuQueue", "64");
    EXPECT(bed.charging.GetResult(bed.statistics)["varied"] == Json());
    SetOnNodes("1", "Cpu/CpuQueue", "5");
    bed.Simulate(2);
    SetOnNodes("1", "Cpu/CpuQueue", "64");
    EXPECT(bed.charging.GetResult(bed.statistics)["config"]["varied"] == Json("cpu_queue"));
}

CHARGING_TEST(AChangeThatCannotWorkIsRefusedAndChangesNothing)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp", "SignEvery", UintegerValue(4));
    bed.charging.SetSigning("bundle");
    bed.charging.Install(bed.nodes);
    bed.Send(8, 512, MilliSeconds(100));
    bed.Simulate(0.5);
    EXPECT_REFUSED(SetOnNodes("*", "Protocol/SignEvery", "100"), "CpuQueue must be at least 99");
    EXPECT_REFUSED(SetOnNodes("*", "Cpu/CpuQueue", "2"), "CpuQueue must be at least 3");
    bed.Simulate();
    EXPECT_EQ(bed.Signs(), "2 0 0");
    EXPECT(bed.charging.GetResult(bed.statistics)["varied"] == Json());
}

CHARGING_TEST(EveryAttributeOfANodeIsWatchedOrNetworkWide)
{
    uint32_t checked = 0;
    for (const auto& [protocol, signing] : {std::pair("scp", "bundle"), {"sprite", "k-time"}})
    {
        Testbed bed(2);
        bed.charging.SetProtocol(protocol);
        bed.charging.SetSigning(signing);
        bed.charging.SetCertificates("exchanged");
        bed.charging.Install(bed.nodes);
        bed.Simulate(1);
        bool wasHeard = false;
        bed.nodes.Get(0)->GetObject<AttributeWatcher>()->onChange = [&wasHeard] {
            wasHeard = true;
        };
        for (auto parts = bed.nodes.Get(0)->GetAggregateIterator(); parts.HasNext();)
        {
            const auto part = ConstCast<Object>(parts.Next());
            for (TypeId type = part->GetInstanceTypeId(); type.GetGroupName() == "Charging";
                 type = type.GetParent())
            {
                for (size_t i = 0; i < type.GetAttributeN(); ++i, ++checked)
                {
                    const auto attribute = type.GetAttribute(i);
                    Given(attribute.name);
                    wasHeard = false;
                    part->SetAttribute(attribute.name, *attribute.initialValue);
                    EXPECT(wasHeard || IsNetworkWide(*attribute.accessor));
                }
            }
        }
    }
    EXPECT(checked > 50);
}

CHARGING_TEST(AnAttributeOfOneNodeAppliesThereAndIsRecorded)
{
    Testbed bed(4);
    bed.charging.Install(bed.nodes);
    SetOnNodes("2", "Protocol/RelaysVerify", "false");
    bed.Send(5);
    bed.Simulate();
    EXPECT_EQ(bed.Verifies(), "0 5 0 5");
    Json result = bed.charging.GetResult(bed.statistics);
    EXPECT(result["config"]["varied"] == Json("relays_verify"));
    EXPECT(result["varied"].At(1)["at_start"]["relays_verify"] == Json(true));
    EXPECT(result["varied"].At(2)["at_start"]["relays_verify"] == Json(false));
}

CHARGING_TEST(AWiderWindowLetsNoOldPacketInAgain)
{
    FlowGuard guard(0, 2);
    for (uint32_t sequence : {1, 2, 3, 4})
    {
        guard.Accept(sequence, true);
    }
    guard.SetLimits(0, 64);
    EXPECT_EQ(guard.Screen(1, true), drop::REPLAY);
    guard.Accept(10, true);
    EXPECT(!guard.Screen(5, true));
    guard.SetLimits(0, 1);
    EXPECT_EQ(guard.Screen(5, true), drop::REPLAY);
}

CHARGING_TEST(WhatCannotApplyIsRefused)
{
#ifdef __SANITIZE_ADDRESS__
    const __lsan::ScopedDisabler leakCheck; // ns-3 never frees an event that throws.
#endif
    const auto refusalOf = [](const std::string& protocol,
                              const std::function<void(Testbed&)>& change) {
        Testbed bed(3);
        bed.charging.SetProtocol(protocol);
        bed.charging.SetSigning("bundle");
        bed.charging.Install(bed.nodes);
        return GetRefusal([&] {
            change(bed);
            bed.Simulate();
        });
    };
    EXPECT_EQ(refusalOf("sprite", [](Testbed&) { SetOnNodes("1", "Sprite/Alpha", "50"); }),
              "nodes 0 and 1 differ in ns3::charging::Sprite::Alpha, of which a network has one "
              "value; set it on all nodes alike");
    EXPECT_EQ(
        refusalOf("scp",
                  [](Testbed& bed) {
                      bed.Simulate(1);
                      SetOnNodes("*", "Scp/Reward", "1");
                  }),
        "ns3::charging::Scp::Reward holds for the whole run; set it before the simulation starts");
    EXPECT_EQ(refusalOf("sprite", [](Testbed&) { SetOnNodes("*", "Sprite/Beta", "200"); }),
              "Sprite needs alpha above beta, or a relay would gain nothing by forwarding");
    EXPECT_EQ(
        refusalOf("scp", [](Testbed&) { SetOnNodes("*", "Protocol/SignEvery", "100"); }),
        "a bundle of 100 packets enters the CPU's queue at once, so CpuQueue must be at least 99");
}

CHARGING_TEST(EnergyThatWasUnknownAtTheStartStaysUnknown)
{
    Testbed bed(2);
    bed.charging.Install(bed.nodes);
    bed.Send(10);
    bed.Simulate(5);
    SetOnNodes("*", "Cpu/CpuPowerMw", "400");
    bed.Simulate();
    EXPECT(!bed.statistics.GetCpuJoules());
}

CHARGING_TEST(TheFastModelsTakeAttributesAfterTheyAreInstalled)
{
    Wireless run({{0, 0, 0}, {300, 0, 0}}, "disk", "source");
    SetOnNodes("*", "SourceRouting/SendBufferSize", "3");
    At(45,
       [] { Config::Set("/ChannelList/*/$ns3::charging::DiskChannel/Range", DoubleValue(400)); });
    run.Transfer({"udp", 100, 10}, 10);
    EXPECT_EQ(run.Drops(), "no-route=7");
    EXPECT_EQ(run.receivedBytes, 300);
}

} // namespace

} // namespace ns3::charging::test
