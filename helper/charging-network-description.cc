// SPDX-License-Identifier: GPL-2.0-only

// The settings that a network's results start with.

#include "charging-network.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-build-info.h"
#include "ns3/charging-certificate.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-result.h"
#include "ns3/charging-route-signer.h"
#include "ns3/charging-uplink.h"
#include "ns3/rng-seed-manager.h"

namespace ns3::charging
{

namespace
{

const char*
NameCryptoMode(const Registry& registry)
{
    return registry.GetMode() == CryptoMode::REAL ? "real" : "modelled";
}

} // namespace

Json
Network::DescribeCharging(const NetworkDesign& design) const
{
    const Entry& first = nodes.begin()->second;
    const Scheme& scheme = registry->GetScheme();
    Json config;
    const bool signs = first.protocol->UsesSignatures() || first.node->GetObject<Signer>();
    config["scheme"] = signs ? Json(scheme.name) : Json();
    config["crypto"] = NameCryptoMode(*registry);
    config["signature_bytes"] = first.protocol->UsesSignatures() ? scheme.signatureBytes : 0;
    config.Merge(AttributesToJson(*first.protocol));
    config.Merge(AttributesToJson(*first.node->GetObject<Cpu>()));
    config["signing"] = design.signingName;
    config.Merge(AttributesToJson(*first.node->GetObject<SigningPolicy>()));
    config["opening_balance"] = design.openingBalance;
    config["credit_limit"] = design.creditLimit;
    std::vector<std::string> accessPoints;
    for (const auto& [id, member] : registry->GetMembers())
    {
        if (member.isAccessPoint)
        {
            accessPoints.push_back(std::to_string(id));
        }
    }
    config["access_point"] = accessPoints.size() > 1 ? Json(JoinNames(accessPoints, "+"))
                             : registry->accessPoint ? Json(registry->accessPoint->nodeId)
                                                     : Json();
    if (registry->accessPoint)
    {
        config.Merge(AttributesToJson(*first.node->GetObject<Uplink>()));
    }
    const auto membership = first.node->GetObject<Membership>();
    config["certificates"] = membership ? "exchanged" : "pre-installed";
    if (membership)
    {
        config["certificate_bytes"] = Certificate::GetSize(scheme);
        config.Merge(AttributesToJson(*membership));
    }
    return config;
}

Json
Network::DescribeSigners(const Node& node, const Json& chargingScheme)
{
    Json config = Json::Object();
    const auto signer = node.GetObject<Signer>();
    if (!signer)
    {
        return config;
    }
    const Scheme& scheme = signer->registry->GetScheme();
    const auto routing = node.GetObject<RouteSigner>();
    if (chargingScheme == Json())
    {
        config["scheme"] = scheme.name;
        config["crypto"] = NameCryptoMode(*signer->registry);
        config["signature_bytes"] = scheme.signatureBytes;
        config["sign_every"] = 1;
    }
    else if (chargingScheme != Json(scheme.name))
    {
        config[routing ? "routing_scheme" : "broadcast_scheme"] = scheme.name;
    }
    if (const auto broadcaster = node.GetObject<Broadcaster>();
        broadcaster && broadcaster->SendsCertificates())
    {
        config["certificate_bytes"] = Certificate::GetSize(scheme);
    }
    if (routing)
    {
        config["sign_routing"] = routing->SignsEveryHop() ? "every-hop" : "origin";
    }
    return config;
}

Json
Network::Describe(const NetworkDesign& design) const
{
    Json config;
    config["protocol"] = design.protocolName;
    config["scheme"] = Json();
    config["crypto"] = Json();
    config["device"] = devices.size() == 1 ? devices.begin()->first : "mixed";
    if (networkOperator)
    {
        config.Merge(DescribeCharging(design));
    }
    const Node& first = *nodes.begin()->second.node;
    config.Merge(DescribeSigners(first, config["scheme"]));
    config["packet_cost"] = AttributesToJson(*first.GetObject<Layer>())["packet_cost"];
    if (networkOperator || config["packet_cost"] != Json(0) ||
        config["scheme"] != Json()) // The CPU has work.
    {
        config.Merge(AttributesToJson(*first.GetObject<Cpu>()));
    }
    config["cpu_scale"] = first.GetObject<Cpu>()->GetScale();
    config["energy_price"] = first.GetObject<Cpu>()->GetEnergyPrice();
    std::string cheats;
    for (const auto& [id, entry] : nodes)
    {
        if (!entry.behaviour.empty())
        {
            cheats += (cheats.empty() ? "" : "+") + std::to_string(id) + ":" + entry.behaviour;
        }
    }
    config["cheat"] = cheats.empty() ? "none" : cheats;
    if (!design.exemptPorts.empty())
    {
        config["exempt_ports"] = Json::Array(design.exemptPorts);
    }
    config["seed"] = RngSeedManager::GetSeed();
    config["run"] = RngSeedManager::GetRun();
    config["module_version"] = GetModuleVersion();
    config["source_digest"] = GetSourceDigest();
    config["ns3_version"] = GetNs3Version();

    Json result;
    result["format"] = RESULT_FORMAT;
    result["config"] = config;
    for (const auto& [name, table] : devices)
    {
        result["cost_tables"][name] = CostTableToJson(*table);
    }
    if (devices.size() > 1)
    {
        std::map<std::string, uint32_t> counts;
        for (const auto& entry : nodes)
        {
            result["device_counts"][entry.second.device] = ++counts[entry.second.device];
        }
    }
    m_attributes.AddVaried(result);
    return result;
}

} // namespace ns3::charging
