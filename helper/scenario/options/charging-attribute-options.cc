// SPDX-License-Identifier: GPL-2.0-only

#include "charging-attribute-options.h"

#include "ns3/charging-error.h"

namespace ns3::charging
{

void
RefuseOverriddenAttributes(const std::set<std::string>& names)
{
    static const std::pair<const char*, const char*> owners[] = {
        {"ns3::charging::Broadcaster::VerifyDuplicates", "use --verify-duplicates"},
        {"ns3::charging::RadioRouting::Metric", "use --route-metric"},
        {"ns3::charging::DiskChannel::Range", "use --radius"},
        {"ns3::charging::DiskChannel::Shadowing", "use --shadowing"},
        {"ns3::charging::DiskChannel::Fading", "use --fading"},
        {"ns3::NakagamiPropagationLossModel::", "use --fading"},
        {"ns3::charging::DiskNetDevice::Dot11p", "use --radio 80211p"},
        {"ns3::charging::LoraNetDevice::", "use the options of --radio lora"},
        {"ns3::charging::Broadcaster::HopLimit", "use --hop-limit"},
        {"ns3::charging::Broadcaster::ManagedFlooding", "use --flooding"},
        {"ns3::charging::Broadcaster::CertificateEvery", "use --certificate-every"},
        {"ns3::charging::DiskNetDevice::DataRate", "use --link-rate"},
        {"ns3::charging::DiskEnergyModel::IdleCurrentA", "use --idle-power-mw"},
        {"ns3::WifiRadioEnergyModel::IdleCurrentA", "use --idle-power-mw"},
        {"ns3::BasicEnergySource::", "use --battery"},
        {"ns3::energy::BasicEnergySource::", "use --battery"},
        {"ns3::ConstantRateWifiManager::", "use --link-rate"},
        {"ns3::GridPositionAllocator::", "use --relays"},
        {"ns3::RandomRectanglePositionAllocator::", "use --side"},
        {"ns3::RandomWaypointMobilityModel::", "use --min-speed, --max-speed and --pause"},
        {"ns3::SteadyStateRandomWaypointMobilityModel::",
         "use --side, --min-speed, --max-speed and --pause"},
        {"ns3::TcpSocket::SegmentSize", "use --packet-size"},
        {"ns3::ThresholdPreambleDetectionModel::MinimumRssi", "use --radius"},
        {"ns3::TwoRayGroundPropagationLossModel::", "use --radius"},
        {"ns3::WifiPhy::Cca", "use --radius"},
        {"ns3::WifiPhy::RxSensitivity", "use --radius"},
        {"ns3::WifiPhy::TxPower", "use --radius"},
    };
    for (const auto& name : names)
    {
        for (const auto& [prefix, advice] : owners)
        {
            if (name.rfind(prefix, 0) == 0)
            {
                throw ConfigError("the scenario sets " + name + " itself; " + advice);
            }
        }
    }
}

void
AddAttributeOptions(Options& options)
{
    const auto add =
        [&options](const char* name, const char* type, const char* attribute) -> Option& {
        return options.AddAttribute(name, std::string("ns3::charging::") + type, attribute);
    };
    add("sign-every", "Protocol", "SignEvery").In("packets").OnlyWithCharging();
    add("tolerance", "Protocol", "Tolerance").In("packets").OnlyWithCharging();
    add("replay-window", "Protocol", "ReplayWindow").In("packets").OnlyWithCharging();
    add("exempt-acks", "Protocol", "ExemptAcks").OnlyWithCharging();
    add("cpu-queue", "Cpu", "CpuQueue").In("jobs");
    add("relays-verify", "Protocol", "RelaysVerify").OnlyWithCharging();
    add("destination-verifies", "Protocol", "DestinationVerifies").OnlyWithCharging();
    add("packet-cost", "Layer", "PacketCost");
    add("cpu-power-mw", "Cpu", "CpuPowerMw").In("mW");
    add("cpu-scale", "Cpu", "CpuScale");
    add("energy-price", "Cpu", "EnergyPrice").In("credits/J");
    add("alpha", "Sprite", "Alpha").In("credits/packet").OnlyWithCharging();
    add("beta", "Sprite", "Beta").In("credits/packet").OnlyWithCharging();
    add("gamma", "Sprite", "Gamma").OnlyWithCharging();
    options.AddAttribute("price-send", "ns3::charging::Scp", "PriceSend", {"ns3::charging::Salem"})
        .In("credits/byte")
        .OnlyWithCharging();
    add("price-receive", "Scp", "PriceReceive").In("credits/byte").OnlyWithCharging();
    options
        .AddAttribute(
            "reward",
            "ns3::charging::Scp",
            "Reward",
            {"ns3::charging::Salem", "ns3::charging::Nuglets", "ns3::charging::PayPerForward"})
        .In("credits/byte")
        .OnlyWithCharging();
    add("reward-spread", "PayPerForward", "RewardSpread").OnlyWithCharging();
    add("confirm-every", "Scp", "ConfirmEvery").In("packets").OnlyWithCharging();
    add("confirm-timeout", "Scp", "ConfirmTimeout").OnlyWithCharging();
    add("sign-confirmations", "Scp", "SignConfirmations").OnlyWithCharging();
}

} // namespace ns3::charging
