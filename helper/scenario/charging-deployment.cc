// SPDX-License-Identifier: GPL-2.0-only

#include "charging-deployment.h"

#include "charging-batteries.h"
#include "charging-device-mix.h"

#include "ns3/charging-cheat-list.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-streams.h"
#include "ns3/charging-trace-checks.h"
#include "ns3/charging-traveller.h"
#include "ns3/lora-net-device.h"
#include "ns3/pay-per-forward.h"
#include "ns3/random-variable-stream.h"

#include <algorithm>
#include <iostream>

namespace ns3::charging
{

namespace
{

constexpr int64_t JOIN_STREAM = streams::DEPLOYMENT + 1;
constexpr int64_t FIRST_CHEAT_STREAM = streams::DEPLOYMENT + 2;
constexpr int64_t FIRST_DEVICE_STREAM = streams::DEPLOYMENT + 100000;

std::string
Join(const std::vector<std::string>& entries)
{
    return entries.empty() ? "none" : JoinNames(entries, "+");
}

/// Give @p nodes the prices of their layout, or warn if these or a spread that @p wasGiven are
/// lost.
void
SetOwnPrices(ChargingHelper& charging, const NodeContainer& nodes, bool wasGiven)
{
    const bool takesPrices = nodes.Get(0)->GetObject<PayPerForward>() != nullptr;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto traveller = (*node)->GetObject<Traveller>();
        const auto price = traveller ? traveller->GetItinerary().price : std::nullopt;
        wasGiven = wasGiven || price;
        if (price && takesPrices)
        {
            charging.SetPrice(*node, *price);
        }
    }
    if (wasGiven && !takesPrices)
    {
        std::cerr << "warning: --reward-spread and a layout's prices count only under --protocol "
                     "pay-per-forward\n";
    }
}

} // namespace

void
Deployment::AddOptions(Options& options)
{
    m_options = &options;
    // Describe() and the helper record these, and only where they have an effect.
    const auto add =
        [&options](const char* name, const char* help, auto& value, auto... limits) -> Option& {
        return options.Add(name, help, value, limits...).Unrecorded();
    };
    using Choices = std::vector<std::string>;
    options
        .AddText("signing",
                 "How one signature serves --sign-every packets: every, bundle, k-time, "
                 "hash-chain, or a TypeId",
                 m_signing)
        .OnlyWithCharging();
    options
        .AddList("cheat",
                 "NODE:BEHAVIOUR, such as 1:drop or 20%:selfish; may be repeated",
                 m_cheats)
        .JoinedBy("+");
    options
        .AddList(
            "device-mix",
            "NODE:DEVICE for nodes that are no --device, such as 10%:cortex-m4; may be repeated",
            m_deviceMix)
        .JoinedBy("+");
    hotspot.AddOptions(options);
    options
        .AddFile("access-point-device",
                 "Their cost table, if it is not --device",
                 m_accessPointDevice)
        .Unrecorded();

    add("certificates", "Certificates", m_certificates, Choices{"pre-installed", "exchanged"})
        .OnlyWithCharging();
    options.AddAttribute("certificate-lifetime", "ns3::charging::Membership", "CertificateLifetime")
        .OnlyWithCharging();
    add("newcomers", "How many nodes, from the first, join during the run", m_newcomers, 0U, 10000U)
        .OnlyWithCharging();
    add("join-within",
        "Seconds from the start of traffic in which they do; by default, its first half",
        m_joinWithin,
        1e6)
        .In("s")
        .OnlyWithCharging();
    add("opening-balance", "Credits that each node starts with", m_openingBalance, 0.0, 1e12)
        .In("credits")
        .OnlyWithCharging();
    add("credit-limit",
        "How far below zero a node's credits may go before it stops sending",
        m_creditLimit,
        1e12)
        .In("credits")
        .OnlyWithCharging();
    add("battery", "Joules in each node but the access point", m_battery, 1e6).In("J");
    add("idle-power-mw",
        "What a radio on a battery draws while it only listens; under lora by default 33.6",
        m_idlePowerMw,
        1.0,
        939.0)
        .In("mW");
}

std::vector<uint32_t>
Deployment::GetAccessPoint() const
{
    return hotspot.ListNumbers();
}

void
Deployment::Check(uint32_t nodes) const
{
    const auto require = [](bool holds, const std::string& message) {
        if (!holds)
        {
            throw ConfigError(message);
        }
    };
    const uint32_t accessPoints = hotspot.GetNodes().GetN();
    require(accessPoints > 0 || m_accessPointDevice.empty(),
            "--access-point-device needs --access-point");
    require(m_newcomers <= nodes - accessPoints,
            "--newcomers is more than the nodes that can join");
    require(m_certificates == "exchanged" ||
                (m_newcomers == 0 && !m_options->WasGiven("certificate-lifetime")),
            "--newcomers and --certificate-lifetime need --certificates exchanged");
    require(m_battery.value_or(1) > 0, "--battery must be above 0, or none");
}

NodeContainer
Deployment::ListOthers(const NodeContainer& nodes) const
{
    const std::set<Ptr<Node>> accessPoints(hotspot.GetNodes().Begin(), hotspot.GetNodes().End());
    NodeContainer others;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (accessPoints.count(*node) == 0)
        {
            others.Add(*node);
        }
    }
    return others;
}

void
Deployment::Install(ChargingHelper& charging, const NodeContainer& nodes, const std::string& device)
{
    Check(nodes.GetN());
    const auto namesNode = [](const std::string& cheat) {
        return cheat.find("%:") == std::string::npos;
    };
    if ((!hotspot.ListNumbers().empty() && !Topology::Of(*nodes.Get(0))) ||
        std::any_of(m_cheats.begin(), m_cheats.end(), namesNode))
    {
        WarnOfOtherLabels(nodes);
    }
    const NodeContainer& accessPoints = hotspot.GetNodes();
    const NodeContainer others = ListOthers(nodes);
    m_deviceMix = InstallDeviceMix(nodes, accessPoints, Join(m_deviceMix), FIRST_DEVICE_STREAM);
    const bool isDeviceUsed = std::any_of(others.Begin(), others.End(), [](Ptr<Node> node) {
        return !node->GetObject<Cpu>();
    });
    if (isDeviceUsed || others.GetN() == 0 ||
        m_options->WasGiven("device")) // Or the helper would warn of the default.
    {
        charging.SetDevice(device);
    }
    charging.SetSigning(m_signing);
    charging.SetCertificates(m_certificates);
    charging.SetCredit(m_openingBalance, m_creditLimit);
    charging.Install(others);
    if (accessPoints.GetN() > 0)
    {
        if (!m_accessPointDevice.empty())
        {
            if (std::any_of(accessPoints.Begin(), accessPoints.End(), [](Ptr<Node> node) {
                    return node->GetObject<Cpu>();
                }))
            {
                throw ConfigError("--access-point-device would give its node a second device");
            }
            charging.SetDevice(m_accessPointDevice);
        }
        charging.Install(accessPoints);
        charging.SetAccessPoint(accessPoints);
    }
    charging.AssignStreams(nodes, streams::CHARGING);
    SetOwnPrices(charging, nodes, m_options->WasGiven("reward-spread"));
    m_isCharged = static_cast<bool>(nodes.Get(0)->GetObject<Protocol>());

    std::set<std::string> used;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        used.insert((*node)->GetObject<Cpu>()->GetCostTable()->GetName());
    }
    const std::string name = CostTable::Load(device)->GetName();
    m_device = used.count(name) > 0 ? name : *used.begin();
}

void
Deployment::Complete(ChargingHelper& charging, const NodeContainer& nodes, Time from, Time until)
{
    const NodeContainer others = ListOthers(nodes);
    m_joinWithin = m_joinWithin.value_or((until - from).GetSeconds() / 2);
    const auto random = CreateObject<UniformRandomVariable>();
    random->SetStream(JOIN_STREAM);
    for (uint32_t i = 0; i < m_newcomers; ++i)
    {
        charging.SetJoinTime(others.Get(i), from + Seconds(random->GetValue(0, *m_joinWithin)));
    }
    if (m_battery)
    {
        if (DynamicCast<LoraNetDevice>(nodes.Get(0)->GetDevice(0)) &&
            !m_options->WasGiven("idle-power-mw"))
        {
            m_idlePowerMw = 3e3 * LoraModem::RX_AMPERES;
        }
        InstallBatteries(charging, others, *m_battery, m_idlePowerMw);
        if (const double idleJoules = from.GetSeconds() * m_idlePowerMw / 1e3;
            idleJoules > *m_battery / 2)
        {
            std::cerr
                << "warning: listening takes " << idleJoules
                << " J of --battery before traffic starts; see --warm-up and --idle-power-mw\n";
        }
    }
    InstallCheats(charging, nodes, &hotspot.GetNodes(), Join(m_cheats), FIRST_CHEAT_STREAM);
    charging.RequireReady();
}

Json
Deployment::Describe() const
{
    Json settings;
    settings["device"] = m_device;
    settings["device_mix"] = Join(m_deviceMix);
    settings["cheat"] = Join(m_cheats);
    settings.Merge(hotspot.Describe());
    if (!m_accessPointDevice.empty())
    {
        settings["access_point_device"] = CostTable::Load(m_accessPointDevice)->GetName();
    }
    if (m_isCharged && m_certificates == "exchanged")
    {
        settings["newcomers"] = m_newcomers;
        settings["join_within"] = m_joinWithin;
    }
    settings["battery"] = m_battery;
    if (m_battery)
    {
        settings["idle_power_mw"] = m_idlePowerMw;
    }
    return settings;
}

} // namespace ns3::charging
