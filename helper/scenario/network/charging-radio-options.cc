// SPDX-License-Identifier: GPL-2.0-only

#include "charging-radio-options.h"

#include "ns3/charging-error.h"
#include "ns3/charging-link-loss.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

namespace
{

const std::vector<double> BANDWIDTHS_KHZ{62.5, 125, 250, 500};

/// @return Where the links' two-ray loss leaves 14 dBm at the sensitivity of @p modem.
double
FindLoraRadius(const LoraModem& modem)
{
    constexpr double sentDbm = 14;
    constexpr double metres = 1000; // Beyond the crossover, so 40 dB make ten times the distance.
    const double marginDb =
        CreateObject<LinkLoss>()->Attenuate(sentDbm, metres) - modem.GetSensitivityDbm();
    return std::round(metres * std::pow(10, marginDb / 40));
}

} // namespace

void
RadioOptions::AddOptions(Options& options, NetworkSettings& network)
{
    m_options = &options;
    m_network = &network;
    m_bandwidthKhz = network.lora.bandwidth / 1e3;
    options.Add("radio", "Radio", network.radio, {"wifi", "disk", "80211p", "lora"});
    options
        .Add("link-rate",
             "Data rate in Mb/s: one of 802.11b's or 802.11g's, on the disk radio also any below "
             "1, or under 80211p one from 3 to 27 and by default 6",
             network.linkRateMbps,
             0.001,
             54)
        .In("Mb/s");
    options.Add("mtu", "The most bytes in a frame, from IP upwards", network.mtu, MIN_MTU, MAX_MTU)
        .In("bytes");
    options
        .Add("shadowing",
             "The standard deviation in dB of the power between two nodes",
             network.shadowingDb,
             0,
             20)
        .In("dB");
    options.Add("fading",
                "Nakagami's m for the power of each frame, from 0.5 on; 1 is Rayleigh's fading",
                network.fading,
                100);
    LoraModem& lora = network.lora;
    options
        .Add("spreading-factor",
             "lora: the bits in a symbol; unless --radius is given, the reach follows",
             lora.spreadingFactor,
             7,
             12)
        .Unrecorded();
    options.Add("bandwidth", "lora: in kHz", m_bandwidthKhz, 62.5, 500)
        .In("kHz")
        .OneOf(BANDWIDTHS_KHZ)
        .Unrecorded();
    options
        .Add("coding-rate", "lora: the bits that are sent for four of data", lora.codingRate, 5, 8)
        .Unrecorded();
    options.Add("preamble", "lora: in symbols", lora.preamble, 6, 255).Unrecorded();
    options
        .Add("duty-cycle",
             "lora: the percentage of any hour for which a node may send",
             network.dutyCycle,
             0.001,
             100)
        .In("%")
        .Unrecorded();
}

void
RadioOptions::Apply()
{
    NetworkSettings& network = *m_network;
    if (network.fading.value_or(1) < 0.5)
    {
        throw ConfigError("--fading must be a number from 0.5 to 100, or none");
    }
    if (network.radio == "80211p" && !m_options->WasGiven("link-rate"))
    {
        network.linkRateMbps = 6;
    }
    if (network.radio != "lora")
    {
        for (const char* name :
             {"spreading-factor", "bandwidth", "coding-rate", "preamble", "duty-cycle"})
        {
            if (m_options->WasGiven(name))
            {
                throw ConfigError(std::string("--") + name + " needs --radio lora");
            }
        }
        return;
    }
    if (m_options->WasGiven("link-rate"))
    {
        throw ConfigError("LoRa has no --link-rate; use --spreading-factor and --bandwidth");
    }
    if (std::count(BANDWIDTHS_KHZ.begin(), BANDWIDTHS_KHZ.end(), m_bandwidthKhz) == 0)
    {
        throw ConfigError("--bandwidth must be one of 62.5, 125, 250, 500");
    }
    if (m_options->WasGiven("mtu") && network.mtu > LoraModem::MTU)
    {
        throw ConfigError("a LoRa frame of 255 bytes has room for an --mtu of at most 239");
    }
    network.mtu = std::min(network.mtu, LoraModem::MTU);
    network.lora.bandwidth = std::lround(1e3 * m_bandwidthKhz);
    if (!m_options->WasGiven("radius"))
    {
        network.radius = FindLoraRadius(network.lora);
    }
}

Json
RadioOptions::Describe() const
{
    Json settings = Json::Object();
    if (m_network->radio == "lora")
    {
        settings["link_rate"] = Json();
        settings["spreading_factor"] = m_network->lora.spreadingFactor;
        settings["bandwidth"] = m_bandwidthKhz;
        settings["coding_rate"] = m_network->lora.codingRate;
        settings["preamble"] = m_network->lora.preamble;
        settings["duty_cycle"] = m_network->dutyCycle;
    }
    return settings;
}

} // namespace ns3::charging
