// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wifi-radio.h"

#include "ns3/charging-link-loss.h"
#include "ns3/disk-timing.h"
#include "ns3/double.h"
#include "ns3/propagation-delay-model.h"
#include "ns3/propagation-loss-model.h"
#include "ns3/string.h"
#include "ns3/wifi-mac-helper.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-remote-station-manager.h"
#include "ns3/yans-wifi-channel.h"
#include "ns3/yans-wifi-helper.h"

namespace ns3::charging
{

namespace
{

/// The power at the radius: ns-2's receive threshold, some 30 dB above the noise.
constexpr double EDGE_POWER_DBM = -64;

StringValue
GetMode(uint64_t bitRate)
{
    return {(dot11g::IsRate(bitRate) ? "ErpOfdmRate" : "DsssRate") +
            (bitRate == 5500000 ? "5_5" : std::to_string(bitRate / 1000000)) + "Mbps"};
}

} // namespace

NetDeviceContainer
InstallWifi(const NodeContainer& nodes, const NetworkSettings& settings)
{
    const uint64_t bitRate = settings.GetBitRate();
    const bool isOfdm = dot11g::IsRate(bitRate);
    const auto loss = CreateObject<LinkLoss>();
    LinkModel& links = loss->links = {settings.radius};
    if (settings.shadowingDb > 0 || settings.fading)
    {
        links.variation = Create<Variation>(settings.shadowingDb, settings.fading.value_or(0));
    }
    links.Adopt(*nodes.Get(0), true);
    const auto delay = CreateObject<ConstantSpeedPropagationDelayModel>();
    if (links.topology)
    {
        delay->SetSpeed(1e30); // Its places serve pictures alone, and some are missing.
    }
    const auto channel = CreateObject<YansWifiChannel>();
    channel->SetPropagationLossModel(loss);
    channel->SetPropagationDelayModel(delay);

    const double sendDbm = EDGE_POWER_DBM - loss->Attenuate(0, links.GetReach());
    const double senseDbm = sendDbm + loss->Attenuate(0, links.senseFactor * settings.radius);
    YansWifiPhyHelper phy;
    phy.SetChannel(channel);
    phy.Set("TxPowerStart", DoubleValue(sendDbm));
    phy.Set("TxPowerEnd", DoubleValue(sendDbm));
    phy.SetPreambleDetectionModel("ns3::ThresholdPreambleDetectionModel",
                                  "MinimumRssi",
                                  DoubleValue(EDGE_POWER_DBM));
    // ns-3 raises this threshold by 0.4 dB for 802.11b's 22 MHz, and ignores weaker signals.
    phy.Set("RxSensitivity", DoubleValue(senseDbm - (isOfdm ? 0.1 : 0.5)));
    for (const char* threshold : {"CcaEdThreshold", "CcaSensitivity"})
    { // The second is not in every release.
        if (TypeId::AttributeInformation info;
            WifiPhy::GetTypeId().LookupAttributeByName(threshold, &info))
        {
            phy.Set(threshold, DoubleValue(senseDbm));
        }
    }

    const uint64_t lowestRate = DiskTiming(bitRate).GetLowestRate();
    WifiHelper wifi;
    wifi.SetStandard(isOfdm ? WIFI_STANDARD_80211g : WIFI_STANDARD_80211b);
    wifi.SetRemoteStationManager("ns3::ConstantRateWifiManager",
                                 "DataMode",
                                 GetMode(bitRate),
                                 "ControlMode",
                                 GetMode(lowestRate));
    WifiMacHelper mac;
    mac.SetType("ns3::AdhocWifiMac");
    NetDeviceContainer devices = wifi.Install(phy, mac, nodes);
    // Left alone, ns-3 broadcasts at 1 Mb/s under 802.11g too.
    if ((isOfdm || settings.broadcastsAtLinkRate) &&
        settings.usersAttributes.count("ns3::WifiRemoteStationManager::NonUnicastMode") == 0)
    {
        const StringValue mode = GetMode(settings.broadcastsAtLinkRate ? bitRate : lowestRate);
        for (auto device = devices.Begin(); device != devices.End(); ++device)
        {
            DynamicCast<WifiNetDevice>(*device)->GetRemoteStationManager()->SetAttribute(
                "NonUnicastMode",
                mode);
        }
    }
    // NOLINTNEXTLINE(readability-static-accessed-through-instance): it is not static in ns-3.35.
    wifi.AssignStreams(devices, streams::RADIO);
    if (!settings.pcapPrefix.empty())
    {
        phy.EnablePcap(settings.pcapPrefix, devices);
    }
    return devices;
}

} // namespace ns3::charging
