// SPDX-License-Identifier: GPL-2.0-only

// Charging in an ordinary ns-3 script. Three wifi nodes stand in a row:
//
//     node 0 ---- node 1 ---- node 2
//     client      relay       echo server
//
// Only the lines marked "Charging" are new. The applications and AODV are ns-3's own.

#include "ns3/aodv-module.h"
#include "ns3/applications-module.h"
#include "ns3/charging-helper.h"
#include "ns3/core-module.h"
#include "ns3/internet-module.h"
#include "ns3/mobility-module.h"
#include "ns3/wifi-module.h"

#include <iostream>

using namespace ns3;

int
main(int argc, char* argv[])
try
{
    std::string scheme = "ecdsa-163";
    std::string result;
    bool pcap = false;
    CommandLine cmd(__FILE__);
    cmd.Usage("Five echoes through one paid relay.");
    cmd.AddValue("scheme", "Signature scheme, such as rsa-1024", scheme);
    cmd.AddValue("result", "Write the result as JSON to this file", result);
    cmd.AddValue("pcap", "Capture frames in charging-minimal-*.pcap", pcap);
    cmd.Parse(argc, argv);

    NodeContainer nodes(3);
    MobilityHelper mobility; // Wifi reaches about 50 m by default, so the ends need the relay.
    mobility.SetPositionAllocator("ns3::GridPositionAllocator", "DeltaX", DoubleValue(40));
    mobility.Install(nodes);

    YansWifiPhyHelper phy;
    phy.SetChannel(YansWifiChannelHelper::Default().Create());
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    WifiHelper wifi;
    wifi.SetStandard(WIFI_STANDARD_80211b);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager",
                                 "DataMode",
                                 StringValue("DsssRate2Mbps"),
                                 "ControlMode",
                                 StringValue("DsssRate1Mbps"));
    const NetDeviceContainer devices = wifi.Install(phy, mac, nodes);
    if (pcap)
    {
        phy.EnablePcapAll("charging-minimal");
    }

    InternetStackHelper stack;
    stack.SetRoutingHelper(AodvHelper());
    stack.Install(nodes);
    const auto addresses = Ipv4AddressHelper("10.0.0.0", "255.255.255.0").Assign(devices);

    UdpEchoServerHelper(7).Install(nodes.Get(2));
    UdpEchoClientHelper client(addresses.GetAddress(2), 7);
    client.SetAttribute("MaxPackets", UintegerValue(5));
    client.Install(nodes.Get(0)).Start(Seconds(2));

    // Charging: install it once the addresses are assigned.
    ChargingHelper charging;
    charging.SetProtocol("ns3::charging::Sprite", "Alpha", DoubleValue(100));
    charging.SetDevice("zaurus");
    charging.SetScheme(scheme);
    charging.Install(nodes);

    Simulator::Stop(Seconds(10));
    Simulator::Run();

    // Charging: settle the accounts and read them, before Simulator::Destroy.
    charging.Settle();
    const auto traffic = charging.GetStatistics().total;
    std::cout << traffic.delivered << " of " << traffic.sent << " packets delivered\n";
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        std::cout << "node " << i << ": " << charging.GetBalance(nodes.Get(i)) << " credits\n";
    }
    if (!result.empty())
    {
        charging.WriteResult(result);
    }

    Simulator::Destroy();
    return 0;
}
catch (const charging::ConfigError& error) // Charging: a mistake, such as an unknown scheme.
{
    std::cerr << "error: " << error.what() << "\n";
    Simulator::Destroy();
    return 2;
}
