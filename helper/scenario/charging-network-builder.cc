// SPDX-License-Identifier: GPL-2.0-only

#include "charging-network-builder.h"

#include "charging-wifi-radio.h"

#include "ns3/aodv-helper.h"
#include "ns3/arp-cache.h"
#include "ns3/boolean.h"
#include "ns3/charging-error.h"
#include "ns3/charging-result.h"
#include "ns3/data-rate.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/double.h"
#include "ns3/dsdv-helper.h"
#include "ns3/dsdv-routing-protocol.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/olsr-helper.h"
#include "ns3/source-routing-helper.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::charging
{

namespace
{

NetDeviceContainer
InstallDisk(const NodeContainer& nodes, const NetworkSettings& settings)
{
    DiskRadioHelper disk;
    disk.SetChannelAttribute("Range", DoubleValue(settings.radius));
    disk.SetDeviceAttribute(
        "DataRate",
        DataRateValue(DataRate(static_cast<uint64_t>(settings.linkRateMbps * 1e6))));
    NetDeviceContainer devices = disk.Install(nodes);
    DiskRadioHelper::AssignStreams(devices, streams::RADIO);
    if (!settings.pcapPrefix.empty())
    {
        disk.EnablePcap(settings.pcapPrefix, devices);
    }
    return devices;
}

AodvHelper
MakeAodv(const NetworkSettings& settings)
{
    AodvHelper aodv;
    const auto prefer = [&](const std::string& name, const AttributeValue& value) {
        if (settings.usersAttributes.count("ns3::aodv::RoutingProtocol::" + name) == 0)
        {
            aodv.Set(name, value);
        }
    };
    // With stock settings, hellos and route errors flood a dense network. Wifi reports broken links
    // instead, and then neighbours must not expire for want of hellos. AODV listens to no other
    // radio.
    if (settings.radio == "wifi")
    {
        prefer("EnableHello", BooleanValue(false));
        prefer("AllowedHelloLoss", UintegerValue(1000));
    }
    prefer("ActiveRouteTimeout", TimeValue(Seconds(10)));
    prefer("GratuitousReply", BooleanValue(false));
    return aodv;
}

void
InstallStack(const NodeContainer& nodes, const NetworkSettings& settings)
{
    const std::string& routing = settings.routing;
    InternetStackHelper stack;
    stack.SetIpv6StackInstall(false);
    const auto install = [&](const Ipv4RoutingHelper& helper) {
        stack.SetRoutingHelper(helper);
        stack.Install(nodes);
        stack.AssignStreams(nodes, streams::STACK);
    };
    if (routing == "aodv")
    {
        AodvHelper aodv = MakeAodv(settings);
        install(aodv);
        aodv.AssignStreams(nodes, streams::ROUTING);
    }
    else if (routing == "source")
    {
        install(SourceRoutingHelper());
        SourceRoutingHelper::AssignStreams(nodes, streams::ROUTING);
    }
    else if (routing == "olsr")
    {
        OlsrHelper olsr;
        install(olsr);
        olsr.AssignStreams(nodes, streams::ROUTING);
    }
    else if (routing == "dsdv")
    {
        install(DsdvHelper());
        int64_t stream = streams::ROUTING;
        for (auto node = nodes.Begin(); node != nodes.End(); ++node)
        {
            stream += (*node)->GetObject<dsdv::RoutingProtocol>()->AssignStreams(stream);
        }
    }
    else
    {
        install(Ipv4StaticRoutingHelper());
    }
}

/// AODV hears of a broken link only for ARP entries that are alive or permanent.
Ipv4InterfaceContainer
AssignAddressesWithPermanentArp(const NetDeviceContainer& devices)
{
    // All nodes share one cache, in place before AODV sees the interface come up and takes note of
    // it.
    const auto cache = CreateObject<ArpCache>();
    for (auto device = devices.Begin(); device != devices.End(); ++device)
    {
        const auto ipv4 = (*device)->GetNode()->GetObject<Ipv4L3Protocol>();
        ipv4->GetInterface(ipv4->AddInterface(*device))->SetArpCache(cache);
    }
    auto interfaces = Ipv4AddressHelper("10.1.0.0", "255.255.0.0").Assign(devices);
    for (uint32_t i = 0; i < devices.GetN(); ++i)
    {
        ArpCache::Entry* entry = cache->Add(interfaces.GetAddress(i));
        entry->SetMacAddress(devices.Get(i)->GetAddress());
        entry->MarkPermanent();
    }
    return interfaces;
}

void
AddLineRoutes(const Ipv4InterfaceContainer& interfaces)
{
    for (uint32_t from = 0; from < interfaces.GetN(); ++from)
    {
        const auto [ipv4, interface] = interfaces.Get(from);
        const auto routing = Ipv4StaticRoutingHelper().GetStaticRouting(ipv4);
        for (uint32_t to = 0; to < interfaces.GetN(); ++to)
        {
            if (to != from)
            {
                routing->AddHostRouteTo(interfaces.GetAddress(to),
                                        interfaces.GetAddress(to > from ? from + 1 : from - 1),
                                        interface);
            }
        }
    }
}

} // namespace

void
CheckNetworkSettings(const NetworkSettings& settings)
{
    if (std::count(LINK_RATES_MBPS.begin(), LINK_RATES_MBPS.end(), settings.linkRateMbps) == 0)
    {
        throw ConfigError("--link-rate must be one of 802.11b's rates: 1, 2, 5.5, 11");
    }
    if (!settings.pcapPrefix.empty())
    {
        RequireWritableFolder(settings.pcapPrefix); // ns-3 would abort.
    }
}

Ipv4InterfaceContainer
BuildNetwork(const NodeContainer& nodes, const NetworkSettings& settings)
{
    CheckNetworkSettings(settings);
    const NetDeviceContainer devices =
        (settings.radio == "disk" ? InstallDisk : InstallWifi)(nodes, settings);
    InstallStack(nodes, settings);
    auto interfaces = AssignAddressesWithPermanentArp(devices);
    if (settings.routing == "static")
    {
        AddLineRoutes(interfaces);
    }
    return interfaces;
}

} // namespace ns3::charging
