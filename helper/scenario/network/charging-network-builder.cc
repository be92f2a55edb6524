// SPDX-License-Identifier: GPL-2.0-only

#include "charging-network-builder.h"

#include "charging-slow-stack.h"
#include "charging-wifi-radio.h"

#include "ns3/aodv-helper.h"
#include "ns3/arp-cache.h"
#include "ns3/boolean.h"
#include "ns3/charging-error.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/charging-result.h"
#include "ns3/charging-stack-bypass.h"
#include "ns3/data-rate.h"
#include "ns3/disk-radio-helper.h"
#include "ns3/disk-timing.h"
#include "ns3/double.h"
#include "ns3/dsdv-helper.h"
#include "ns3/dsdv-routing-protocol.h"
#include "ns3/internet-stack-helper.h"
#include "ns3/ipv4-address-helper.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-static-routing-helper.h"
#include "ns3/loopback-net-device.h"
#include "ns3/olsr-helper.h"
#include "ns3/radio-routing.h"
#include "ns3/shortest-routing-helper.h"
#include "ns3/source-routing-helper.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

namespace
{

NetDeviceContainer
InstallDisk(const NodeContainer& nodes, const NetworkSettings& settings)
{
    const bool isLora = settings.radio == "lora";
    DiskRadioHelper disk(isLora ? "ns3::charging::LoraNetDevice" : "ns3::charging::DiskNetDevice");
    disk.SetChannelAttribute("Range", DoubleValue(settings.radius));
    disk.SetChannelAttribute("Shadowing", DoubleValue(settings.shadowingDb));
    disk.SetChannelAttribute("Fading", DoubleValue(settings.fading.value_or(0)));
    const DataRateValue rate(DataRate(settings.GetBitRate()));
    if (isLora)
    {
        disk.SetDeviceAttribute("SpreadingFactor", UintegerValue(settings.lora.spreadingFactor));
        disk.SetDeviceAttribute("Bandwidth", UintegerValue(settings.lora.bandwidth));
        disk.SetDeviceAttribute("CodingRate", UintegerValue(settings.lora.codingRate));
        disk.SetDeviceAttribute("Preamble", UintegerValue(settings.lora.preamble));
        disk.SetDeviceAttribute("DutyCycle", DoubleValue(settings.dutyCycle));
    }
    else
    {
        disk.SetDeviceAttribute("DataRate", rate);
        disk.SetDeviceAttribute("Dot11p", BooleanValue(settings.radio == "80211p"));
    }
    if (!isLora && settings.broadcastsAtLinkRate &&
        settings.usersAttributes.count("ns3::charging::DiskNetDevice::BroadcastRate") == 0)
    {
        disk.SetDeviceAttribute("BroadcastRate", rate);
    }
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
    // With stock settings, hellos and route errors flood a dense network. The radios report broken
    // links instead, and then neighbours must not expire for want of hellos.
    prefer("EnableHello", BooleanValue(false));
    prefer("AllowedHelloLoss", UintegerValue(1000));
    const Nanos tenSeconds = Seconds(10).GetNanoSeconds();
    prefer("ActiveRouteTimeout", TimeValue(NanoSeconds(settings.GetTiming().Stretch(tenSeconds))));
    prefer("GratuitousReply", BooleanValue(false));
    return aodv;
}

/// ns-3's own parses this address from text twice for each packet, and source routing loops back
/// all that a node sends.
class QuickLoopback : public LoopbackNetDevice
{
  public:
    Address GetBroadcast() const override
    {
        return m_broadcast;
    }

  private:
    Address m_broadcast{LoopbackNetDevice::GetBroadcast()};
};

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
    else if (routing == "shortest")
    {
        install(ShortestRoutingHelper());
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
    else if (routing == "static")
    {
        install(Ipv4StaticRoutingHelper());
    }
    else
    {
        for (auto node = nodes.Begin(); node != nodes.End(); ++node)
        {
            (*node)->AddDevice(CreateObject<QuickLoopback>()); // IP takes the one that it finds.
        }
        const auto own = routing == "source" ? SourceRoutingHelper() : SourceRoutingHelper(routing);
        install(own);
        SourceRoutingHelper::AssignStreams(nodes, streams::ROUTING);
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

void
CheckLinkRate(const NetworkSettings& settings)
{
    const double rate = settings.linkRateMbps;
    if (settings.radio == "80211p")
    {
        if (!dot11p::IsRate(settings.GetBitRate()))
        {
            throw ConfigError(
                "--link-rate must be one of 802.11p's rates (3, 4.5, 6, 9, 12, 18, 24, 27)");
        }
        return;
    }
    if (rate >= 0.001 && rate < 1)
    {
        if (settings.radio != "disk")
        {
            throw ConfigError("wifi has no --link-rate below 1; use --radio disk");
        }
        return;
    }
    const auto isIt = [rate](uint64_t bitRate) {
        return static_cast<double>(bitRate) / 1e6 == rate;
    };
    if (std::count(LINK_RATES_MBPS.begin(), LINK_RATES_MBPS.end(), rate) == 0 &&
        std::none_of(dot11g::RATES.begin(), dot11g::RATES.end(), isIt))
    {
        throw ConfigError("--link-rate must be one of 802.11b's rates (1, 2, 5.5, 11), one of "
                          "802.11g's (6, 9, 12, 18, 24, 36, 48, 54), or with --radio disk any "
                          "from 0.001 to 1");
    }
}

void
CheckMtu(const NetworkSettings& settings)
{
    if (settings.mtu < MIN_MTU || settings.mtu > MAX_MTU)
    {
        throw ConfigError("--mtu must be from " + std::to_string(MIN_MTU) + " to " +
                          std::to_string(MAX_MTU));
    }
    const std::string attribute =
        settings.radio != "wifi" ? "ns3::charging::DiskNetDevice::Mtu" : "ns3::WifiNetDevice::Mtu";
    if (settings.mtu != settings.GetMostMtu() && settings.usersAttributes.count(attribute) > 0)
    {
        throw ConfigError("--mtu and " + attribute + " set the same thing; give only one");
    }
}

} // namespace

uint64_t
NetworkSettings::GetBitRate() const
{
    return std::llround(linkRateMbps * 1e6);
}

uint32_t
NetworkSettings::GetMostMtu() const
{
    return radio == "lora" ? LoraModem::MTU : MAX_MTU;
}

DiskTiming
NetworkSettings::GetTiming() const
{
    return radio == "lora"     ? DiskTiming::ForLora(lora)
           : radio == "80211p" ? DiskTiming::ForVehicles()
                               : DiskTiming(GetBitRate());
}

void
CheckNetworkSettings(const NetworkSettings& settings)
{
    CheckLinkRate(settings);
    CheckMtu(settings);
    if (settings.routeMetric != "hops" && settings.routing != "source" &&
        settings.routing != "shortest")
    {
        throw ConfigError("--route-metric " + settings.routeMetric +
                          " needs --routing source or shortest");
    }
    if (!settings.pcapPrefix.empty())
    {
        RequireWritable(settings.pcapPrefix + "-0-0.pcap"); // ns-3 would abort.
    }
}

Ipv4InterfaceContainer
BuildNetwork(const NodeContainer& nodes, const NetworkSettings& settings)
{
    CheckNetworkSettings(settings);
    for (const char* name : {"SenseFactor", "Crossover"})
    {
        if (Topology::Of(*nodes.Get(0)) &&
            settings.usersAttributes.count(std::string("ns3::charging::DiskChannel::") + name) > 0)
        {
            throw ConfigError(name +
                              std::string(" means nothing in a topology, which has no distances"));
        }
    }
    SlowDownStack(settings);
    const NetDeviceContainer devices =
        (settings.radio == "wifi" ? InstallWifi : InstallDisk)(nodes, settings);
    FindLinkModel(*devices.Get(0))->AssignStreams(streams::LINKS); // The same on every radio.
    if (settings.mtu != settings.GetMostMtu())
    { // Otherwise the device's attribute holds, which the user may have set.
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            (*device)->SetMtu(settings.mtu);
        }
    }
    InstallStack(nodes, settings);
    for (auto node = nodes.Begin(); node != nodes.End() && settings.routeMetric != "hops"; ++node)
    {
        (*node)->GetObject<RadioRouting>()->SetAttribute("Metric",
                                                         StringValue(settings.routeMetric));
    }
    auto interfaces = AssignAddressesWithPermanentArp(devices);
    if (settings.routing == "static")
    {
        AddLineRoutes(interfaces);
    }
    if (settings.mayBypassStack && settings.radio != "wifi" && !Node::ChecksumEnabled() &&
        (settings.routing == "source" || settings.routing == "shortest" ||
         settings.routing == "aodv"))
    {
        StackBypass::Install(interfaces);
    }
    return interfaces;
}

} // namespace ns3::charging
