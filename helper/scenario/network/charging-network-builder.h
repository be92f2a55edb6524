// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NETWORK_BUILDER_H
#define CHARGING_NETWORK_BUILDER_H

#include "ns3/charging-streams.h"
#include "ns3/disk-timing.h"
#include "ns3/ipv4-interface-container.h"
#include "ns3/node-container.h"

#include <set>
#include <vector>

namespace ns3::charging
{

/// The data rates of 802.11b, which both radios have.
inline const std::vector<double> LINK_RATES_MBPS{1, 2, 5.5, 11};

/// The range of NetworkSettings::mtu. The upper end is 802.11's, and the default of both radios.
constexpr uint32_t MIN_MTU = 128;
constexpr uint32_t MAX_MTU = 2296; ///< See MIN_MTU

/// The radio and routing of a scenario.
struct NetworkSettings
{
    std::string radio{"wifi"};       ///< "wifi", or on a DiskChannel "disk", "80211p" or "lora"
    std::string routing{"aodv"};     ///< A value of --routing, where "static" is for a line
    std::string routeMetric{"hops"}; ///< What "source" and "shortest" minimise
    double radius{250};              ///< Metres up to which frames are received
    double linkRateMbps{2};       ///< One of the standard's, or on the disk radio from 0.001 to 1
    double shadowingDb{0};        ///< Its standard deviation
    std::optional<double> fading; ///< Nakagami's m
    LoraModem lora;               ///< Of that radio
    double dutyCycle{100};        ///< Likewise, in percent
    std::string pcapPrefix;       ///< Where to capture frames; empty for nowhere
    std::set<std::string> usersAttributes; ///< ns-3 attributes that the user has set
    uint32_t mtu{MAX_MTU};                 ///< The largest payload of a frame
    bool broadcastsAtLinkRate{false};      ///< Instead of at the standard's lowest rate
    bool mayBypassStack{false}; ///< Whether no one listens to IP on relays; see StackBypass

    /// @return The link rate, to the nearest bit/s.
    uint64_t GetBitRate() const;

    /// @return The largest MTU of its radio, which is also the default.
    uint32_t GetMostMtu() const;

    /// @return The radio's times.
    DiskTiming GetTiming() const;
};

/// @throws ConfigError if @p settings cannot be built.
void CheckNetworkSettings(const NetworkSettings& settings);

/// Give @p nodes, which have mobility, the radio and routing of @p settings, an IPv4 stack and
/// addresses. ARP entries are permanent. Below 1 Mb/s, ns-3's default timeouts grow with the frame
/// time until Simulator::Destroy().
/// @return The nodes' interfaces, in their order.
Ipv4InterfaceContainer BuildNetwork(const NodeContainer& nodes, const NetworkSettings& settings);

} // namespace ns3::charging

#endif // CHARGING_NETWORK_BUILDER_H
