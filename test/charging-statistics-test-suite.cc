// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/boolean.h"
#include "ns3/charging-behaviour.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/config.h"
#include "ns3/data-rate.h"
#include "ns3/error-model.h"
#include "ns3/inet-socket-address.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-global-routing-helper.h"
#include "ns3/net-device-queue-interface.h"
#include "ns3/pointer.h"
#include "ns3/queue-disc.h"
#include "ns3/simple-net-device-helper.h"
#include "ns3/string.h"
#include "ns3/traffic-control-helper.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"
#include "ns3/wifi-mac-queue.h"
#include "ns3/wifi-mac.h"

#include <set>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-statistics");

/**
 * Follows packets by their UIDs, from sockets and from the traces of devices. It shares no state
 * with the module's tracker, and it judges with hindsight: a packet was in flight at some time if
 * its end was seen later.
 */
class Census
{
  public:
    /// Between the first and the last of @p nodes, send 300 packets each way, @p interval apart.
    Census(const NodeContainer& nodes, Time interval)
    {
        const Ptr<Node> ends[] = {nodes.Get(0), nodes.Get(nodes.GetN() - 1)};
        for (int side : {0, 1})
        {
            const Flow flow{GetAddress(ends[side]), GetAddress(ends[1 - side])};
            const auto socket = Socket::CreateSocket(ends[side], UdpSocketFactory::GetTypeId());
            socket->Bind(InetSocketAddress(flow.source, Testbed::PORT));
            socket->SetRecvCallback(MakeListener([this](Ptr<Socket> from) {
                m_fates.at(from->Recv()->GetUid()).received = Simulator::Now();
            }));
            for (int64_t i = 0; i < 300; ++i)
            {
                Simulator::Schedule(Seconds(1) + interval * i + interval * side / 3,
                                    &Census::Send,
                                    this,
                                    socket,
                                    flow);
            }
        }
        Config::ConnectWithoutContext("/NodeList/*/$ns3::charging::Layer/Drop",
                                      MakeListener(&Census::NoteLoss, this));
    }

    void NoteLoss(Ptr<const Packet> packet, const char* reason)
    {
        if (const auto fate = m_fates.find(packet->GetUid()); fate != m_fates.end())
        {
            fate->second.lost = Simulator::Now();
            fate->second.reason = reason;
        }
    }

    /// @return What had become of the packets of the flow from @p source by the @p time.
    TrafficStatistics Count(Ipv4Address source, Time time) const
    {
        TrafficStatistics counts;
        for (const auto& [uid, fate] : m_fates)
        {
            if (fate.source != source || fate.sent > time)
            {
                continue;
            }
            const Time end = fate.received.value_or(fate.lost);
            ++counts.sent;
            ++(end > time      ? counts.inFlight
               : fate.received ? counts.delivered
                               : counts.dropped[fate.reason]);
        }
        return counts;
    }

  private:
    struct Fate
    {
        Ipv4Address source;
        Time sent;
        std::optional<Time> received;
        Time lost;
        std::string reason{"(the census saw no loss)"};
    };

    static Ipv4Address GetAddress(Ptr<Node> node)
    {
        return node->GetObject<Ipv4>()->GetAddress(1, 0).GetLocal();
    }

    void Send(Ptr<Socket> socket, Flow flow)
    {
        const auto packet = Create<Packet>(400);
        m_fates[packet->GetUid()].source = flow.source;
        m_fates[packet->GetUid()].sent = Simulator::Now();
        socket->SendTo(packet, 0, InetSocketAddress(flow.destination, Testbed::PORT));
    }

    std::map<uint64_t, Fate> m_fates;
};

std::string
Show(const TrafficStatistics& counts)
{
    std::ostringstream text;
    text << counts.sent << " sent, " << counts.delivered << " delivered, " << counts.inFlight
         << " in flight";
    for (const auto& [reason, count] : counts.dropped)
    {
        text << ", " << count << " " << reason;
    }
    return text.str();
}

/// Join @p nodes in a line of slow links with short queues, which lose one frame in twenty.
void
InstallLossyLine(const NodeContainer& nodes, int64_t stream)
{
    InternetStackHelper().Install(nodes);
    SimpleNetDeviceHelper link;
    link.SetNetDevicePointToPointMode(true);
    link.SetDeviceAttribute("DataRate", DataRateValue(DataRate("100kbps")));
    link.SetChannelAttribute("Delay", TimeValue(MilliSeconds(30)));
    link.SetQueue("ns3::DropTailQueue<Packet>", "MaxSize", StringValue("2p"));
    TrafficControlHelper queues;
    queues.SetRootQueueDisc("ns3::FifoQueueDisc", "MaxSize", StringValue("5p"));
    Ipv4AddressHelper addresses("10.0.0.0", "255.255.255.0");
    for (uint32_t i = 0; i + 1 < nodes.GetN(); ++i)
    {
        const NetDeviceContainer devices =
            link.Install(NodeContainer(nodes.Get(i), nodes.Get(i + 1)));
        queues.Install(devices);
        addresses.Assign(devices);
        addresses.NewNetwork();
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            const auto errors = CreateObject<RateErrorModel>();
            errors->SetUnit(RateErrorModel::ERROR_UNIT_PACKET);
            errors->SetRate(0.05);
            stream += errors->AssignStreams(stream);
            (*device)->SetAttribute("ReceiveErrorModel", PointerValue(errors));
        }
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
}

CHARGING_TEST(AtEveryMomentTheCountsAreThoseOfApplicationsAndDevices)
{
    std::set<std::string> reasons;
    for (const std::string protocol : {"none", "scp", "sprite"})
    {
        Trial trial(4);
        InstallLossyLine(trial.nodes, 100);
        trial.charging.SetProtocol(protocol);
        trial.charging.SetScheme(protocol == "sprite" ? "rsa-1024" : "ecdsa-163"); // RSA overloads.
        trial.charging.Install(trial.nodes);
        Census census(trial.nodes, MilliSeconds(20));
        Config::ConnectWithoutContext("/NodeList/*/DeviceList/*/$ns3::SimpleNetDevice/PhyRxDrop",
                                      MakeListener([&census](Ptr<const Packet> packet) {
                                          census.NoteLoss(packet, drop::LINK_ERROR);
                                      }));
        Config::ConnectWithoutContext(
            "/NodeList/*/$ns3::TrafficControlLayer/RootQueueDiscList/*/Drop",
            MakeListener([&census](Ptr<const QueueDiscItem> item) {
                census.NoteLoss(item->GetPacket(), drop::QUEUE_DISC);
            }));

        std::map<Time, Statistics> moments;
        for (double seconds : {1.0777, 2.3451, 4.5678, 6.9871, 7.5432, 60.0})
        {
            trial.Simulate(seconds);
            moments[Simulator::Now()] = trial.statistics;
        }
        for (const auto& [time, statistics] : moments)
        {
            Given(protocol, "at", time.As(Time::S));
            EXPECT_EQ(statistics.flows.size(), 2);
            uint64_t inFlight = 0;
            for (const auto& [flow, counts] : statistics.flows)
            {
                EXPECT_EQ(Show(counts), Show(census.Count(flow.source, time)));
                inFlight += census.Count(flow.source, time).inFlight;
            }
            EXPECT_EQ(statistics.total.inFlight, inFlight);
            EXPECT(time > Seconds(7) || inFlight > 0);
        }
        EXPECT_EQ(trial.statistics.total.sent, 600);
        for (const auto& entry : trial.statistics.total.dropped)
        {
            reasons.insert(entry.first);
        }
    }
    for (DropReason reason : {drop::CPU_QUEUE_FULL, drop::LINK_ERROR, drop::QUEUE_DISC})
    {
        EXPECT_EQ(reasons.count(reason), 1);
    }
}

CHARGING_TEST(OnBothRadiosTheLostPacketsAreThoseThatTheMacGaveUp)
{
    for (const std::string radio : {"wifi", "disk"})
    {
        for (const char* protocol : {"none", "scp"})
        {
            Given(radio, protocol);
            Wireless run(LINE, radio, "static");
            run.charging.SetProtocol(protocol);
            run.charging.Install(run.nodes);
            Census census(run.nodes, MilliSeconds(200));
            const auto onWifiDrop = [&census](WifiMacDropReason, Ptr<const WifiFrame<>> frame) {
                census.NoteLoss(frame->GetPacket(), drop::MAC_RETRY_LIMIT);
            };
            if (radio == "wifi")
            {
                Config::ConnectWithoutContext("/NodeList/*/DeviceList/0/Mac/DroppedMpdu",
                                              MakeListener(onWifiDrop));
            }
            else
            {
                Config::ConnectWithoutContext("/NodeList/*/DeviceList/0/Drop",
                                              MakeListener(&Census::NoteLoss, &census));
            }
            run.Move(2, {400, 5000, 0}, 20);
            run.Move(2, LINE[2], 22);
            run.Simulate(100);
            EXPECT(run.statistics.total.dropped[drop::MAC_RETRY_LIMIT] >= 10);
            for (const auto& [flow, counts] : run.statistics.flows)
            {
                EXPECT_EQ(Show(counts), Show(census.Count(flow.source, Simulator::Now())));
            }
        }
    }
}

CHARGING_TEST(ALossThatNothingReportsIsInFlightForTenSecondsAndThenUntraced)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    bed.Lose([](const Frame& frame) { return frame.from == 1 && frame.GetSequence() == 2; });
    bed.Send(3);
    bed.Simulate(11.9);
    EXPECT_EQ(Show(bed.statistics.total), "3 sent, 2 delivered, 1 in flight");
    bed.Simulate(12.1);
    EXPECT_EQ(Show(bed.statistics.total), "3 sent, 2 delivered, 0 in flight, 1 untraced");
    EXPECT_EQ(bed.received.size(), 2);
}

CHARGING_TEST(APacketIsInFlightForAsLongAsAQueueDiscKeepsIt)
{
    Wireless pair({{0, 0, 0}, {200, 0, 0}}, "wifi", "static");
    pair.charging.SetProtocol("none");
    pair.charging.Install(pair.nodes);
    const auto radio = pair.nodes.Get(0)->GetDevice(0);
    radio->GetObject<NetDeviceQueueInterface>()->GetTxQueue(0)->Stop();
    const Traffic traffic({}, pair.nodes, pair.interfaces, {{0, 1, Seconds(1), 3}});
    pair.Simulate(30);
    EXPECT_EQ(pair.statistics.total.inFlight, 3);
    EXPECT(!pair.charging.IsDrained());
    pair.nodes.Get(0)->GetObject<Cpu>()->SetPowered(false);
    pair.Simulate(31);
    EXPECT_EQ(pair.Drops(), "battery-empty=3");
}

CHARGING_TEST(TheDelayOfABurstDividesIntoQueueingWorkAndNetwork)
{
    Testbed bed(4);
    bed.charging.SetScheme("rsa-1024");
    bed.charging.Install(bed.nodes);
    bed.Send(3, 512, Seconds(0));
    bed.Simulate();
    const DelayParts& parts = bed.statistics.total.delayParts;
    EXPECT_EQ(parts.routeWait, Time());
    EXPECT_EQ(parts.cpuWait, MilliSeconds(78 + 2 * 78)); // Behind one signing, and behind two.
    EXPECT_EQ(parts.cpu, 3 * MicroSeconds(78000 + 3 * 4300));
}

CHARGING_TEST(WaitingForABundleIsNotTheNetworksDelay)
{
    Testbed bed(2);
    bed.charging.SetProtocol("scp",
                             "SignEvery",
                             UintegerValue(2),
                             "DestinationVerifies",
                             BooleanValue(false));
    bed.charging.SetSigning("bundle");
    bed.charging.Install(bed.nodes);
    bed.Send(2, 512, MilliSeconds(300));
    bed.Simulate();
    // The second packet then waits for the signing of the first.
    EXPECT_EQ(bed.statistics.total.delayParts.cpuWait, MicroSeconds(300000 + 5700));
}

CHARGING_TEST(AWaitForARouteIsSetApart)
{
    for (const char* routing : {"source", "aodv"})
    {
        for (const char* protocol : {"none", "scp"})
        {
            Given(routing, protocol);
            Wireless run(LINE, "disk", routing);
            run.charging.SetProtocol(protocol);
            run.Move(1, {200, 5000, 0}, 0);
            run.Move(1, LINE[1], 41); // The packet is sent at 40 s.
            run.Transfer({}, 1);
            const TrafficStatistics& total = run.statistics.total;
            EXPECT_EQ(total.delivered, 1);
            EXPECT(total.delayParts.routeWait > Seconds(1));
            EXPECT_EQ(total.delayParts.cpuWait, Time());
            EXPECT(total.delayParts.network < MilliSeconds(20));
        }
    }
}

CHARGING_TEST(ARelaysServiceIsCountedOnceForAFragmentedPacket)
{
    for (const std::string protocol : {"none", "scp"})
    {
        Given(protocol);
        Testbed bed(4, 600);
        bed.charging.SetProtocol(protocol);
        bed.charging.Install(bed.nodes);
        bed.Send(5, 1000);
        bed.Simulate();
        EXPECT_EQ(bed.statistics.dataHops, 15);
        EXPECT_EQ(bed.statistics.payloadBytesOnAir, 15000);
        for (const auto& [id, node] : bed.statistics.nodes)
        {
            const int relayed = id == 1 || id == 2 ? 5 : 0;
            const int paidFor = protocol == "scp" ? relayed : 0;
            EXPECT_EQ(node.relayed, relayed);
            EXPECT_EQ(node.relayCpuTime, paidFor * MicroSeconds(17900));
            EXPECT_EQ(node.earned, ToMicroCredits(paidFor * 1000 * 0.2));
        }
        EXPECT_EQ(bed.statistics.nodes[0].paid, ToMicroCredits(protocol == "scp" ? 2000 : 0));
    }
}

/// Words each reason anew, in one buffer.
struct NamesEachDrop : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("NamesEachDrop").SetParent<Behaviour>().AddConstructor<NamesEachDrop>();
        return tid;
    }

    DropReason Consider(Datagram& datagram) override
    {
        text = "number-" + std::to_string(datagram.header.sequence);
        return text.c_str();
    }

    std::string text;
};

CHARGING_TEST(ACheatsOwnTextIsKeptEvenIfItsBufferChanges)
{
    Testbed bed(3);
    bed.charging.Install(bed.nodes);
    bed.charging.SetBehaviour(bed.nodes.Get(1), NamesEachDrop::GetTypeId().GetName());
    bed.Send(2);
    bed.Simulate();
    EXPECT_EQ(bed.Drops(), "number-1=1 number-2=1");
}

CHARGING_TEST(FiguresAreWholeAfterTheRecordsOfOldPacketsAreFreed)
{
    Testbed bed(3);
    bed.charging.SetProtocol("scp");
    bed.charging.Install(bed.nodes);
    // The second packet vanishes, the third is refused, and the fourth is missing for 150 s.
    bed.onLink = [](Frame& frame) {
        const uint32_t sequence = frame.IsData() && frame.from == 0 ? frame.GetSequence() : 0;
        frame.copies = sequence == 2 ? 0 : 1;
        frame.payload.back() ^= sequence == 3 ? 1 : 0;
        frame.delay = Seconds(sequence == 4 ? 150 : 0);
    };
    bed.Send(40, 100, Seconds(10));
    bed.Simulate(500);
    const TrafficStatistics& total = bed.statistics.total;
    EXPECT_EQ(bed.Drops(), "bad-signature=1 untraced=1");
    EXPECT_EQ(total.sent, 40);
    EXPECT_EQ(total.delivered, 38);
    EXPECT_EQ(total.jitterCount, 37);
    EXPECT_EQ(total.delays.size(), 38);
    EXPECT_EQ(total.delays.back() - total.delays.front(), Seconds(150));
    EXPECT(bed.statistics.flows.begin()->second.delays == total.delays);
}

CHARGING_TEST(ASketchOfDelaysIsAtMostAThousandthAboveThem)
{
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(1);
    TrafficStatistics exact;
    TrafficStatistics many;
    exact.delays = {Time(), MilliSeconds(20), MilliSeconds(20) + NanoSeconds(1)};
    while (exact.delays.size() < 5000)
    {
        exact.delays.push_back(Seconds(std::pow(10, random->GetValue(-8, 4))));
    }
    std::sort(exact.delays.begin(), exact.delays.end());
    for (const Time& delay : exact.delays)
    {
        many.manyDelays.Add(delay);
    }
    for (uint32_t percent = 0; percent <= 100; ++percent)
    {
        const double ms = *exact.GetDelayPercentileMs(percent);
        EXPECT_NEAR(*many.GetDelayPercentileMs(percent), 1.0005 * ms, 0.00050001 * ms);
    }
    EXPECT(many.GetDelayPercentileMs(100) == exact.GetDelayPercentileMs(100));
    EXPECT(many.GetMeanDelayMs() == exact.GetMeanDelayMs());
    EXPECT_EQ(many.CountDelays(MilliSeconds(20)), exact.CountDelays(MilliSeconds(20)));
}

} // namespace

} // namespace ns3::charging::test
