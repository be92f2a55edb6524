// SPDX-License-Identifier: GPL-2.0-only

#include "charging-install-checks.h"

#include "ns3/channel.h"
#include "ns3/charging-broadcaster.h"
#include "ns3/charging-error.h"
#include "ns3/charging-key-pair.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-result.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/ipv4.h"
#include "ns3/ipv6.h"

#include <iostream>
#include <set>

namespace ns3::charging
{

namespace
{

void
CheckNode(const Node& node)
{
    const std::string name = "node " + std::to_string(node.GetId());
    if (node.GetObject<Layer>())
    {
        throw ConfigError(name + " has charging already");
    }
    if (const auto ipv6 = node.GetObject<Ipv6>(); ipv6 && ipv6->GetNInterfaces() > 1)
    {
        throw ConfigError(name +
                          " uses IPv6, which would pass uncharged; charging supports IPv4 only");
    }
    const auto ipv4 = node.GetObject<Ipv4>();
    if (!ipv4 || !ipv4->GetRoutingProtocol())
    {
        throw ConfigError(
            name +
            " has no IPv4 stack; install charging after InternetStackHelper and the addresses");
    }
    if (TypeId dsr;
        TypeId::LookupByNameFailSafe("ns3::dsr::DsrRouting", &dsr) && node.GetObject<Object>(dsr))
    {
        throw ConfigError(name + " uses ns-3's DSR, which forwards above IP, where charging cannot "
                                 "hold a packet; use SourceRoutingHelper");
    }

    for (uint32_t interface = 0; interface < ipv4->GetNInterfaces(); ++interface)
    {
        if (ipv4->GetNetDevice(interface)->GetInstanceTypeId().GetName() == "ns3::MeshPointDevice")
        {
            throw ConfigError(name + " uses 802.11s, whose relays forward below IP, where charging "
                                     "can neither see nor pay them; use AdhocWifiMac with AODV, "
                                     "OLSR, DSDV or SourceRoutingHelper");
        }
    }
}

} // namespace

void
RequireDistinct(const NodeContainer& nodes)
{
    std::set<uint32_t> ids;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (!ids.insert((*node)->GetId()).second)
        {
            throw ConfigError("node " + std::to_string((*node)->GetId()) +
                              " is in the container twice");
        }
    }
}

void
RequireAddresses(const NodeContainer& nodes)
{
    RequireDistinct(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (ListAddresses(**node).empty())
        {
            throw ConfigError(
                "node " + std::to_string((*node)->GetId()) +
                " has no IPv4 address; call Install after the addresses are assigned");
        }
    }
}

std::vector<Ipv4Address>
ListAddresses(const Node& node)
{
    std::vector<Ipv4Address> addresses;
    const auto ipv4 = node.GetObject<Ipv4>();
    for (uint32_t interface = 0; ipv4 && interface < ipv4->GetNInterfaces(); ++interface)
    {
        for (uint32_t i = 0; i < ipv4->GetNAddresses(interface); ++i)
        {
            if (const auto address = ipv4->GetAddress(interface, i).GetLocal();
                !address.IsLocalhost())
            {
                addresses.push_back(address);
            }
        }
    }
    return addresses;
}

void
CheckNodes(const NodeContainer& nodes)
{
    std::for_each(nodes.Begin(), nodes.End(), [](Ptr<Node> node) { CheckNode(*node); });
    RequireAddresses(nodes);
}

std::pair<Scheme, CryptoMode>
ResolveScheme(const CostTable& device, const std::string& name, CryptoMode wanted)
{
    const Cost& cost = device.GetSignatureCost(name);
    auto known = FindScheme(cost.scheme);
    if (!known && !cost.signatureBytes)
    {
        throw ConfigError("the size of a " + cost.scheme +
                          " signature is unknown; give it in the column signature_bytes of " +
                          device.GetName());
    }
    if (known && cost.signatureBytes.value_or(known->signatureBytes) == known->signatureBytes)
    {
        known->certificateBytes = static_cast<uint32_t>(cost.certificateBytes.value_or(0));
        return {*known,
                wanted == CryptoMode::REAL && KeyPair::IsRealAvailable(*known)
                    ? CryptoMode::REAL
                    : CryptoMode::MODELLED};
    }
    Scheme scheme;
    scheme.name = cost.scheme;
    scheme.signatureBytes = static_cast<uint32_t>(cost.signatureBytes.value_or(0));
    scheme.publicKeyBytes = known ? known->publicKeyBytes : 0;
    scheme.certificateBytes = static_cast<uint32_t>(cost.certificateBytes.value_or(0));
    return {scheme, CryptoMode::MODELLED};
}

std::pair<Scheme, CryptoMode>
ResolveSharedScheme(const std::vector<Ptr<const CostTable>>& devices,
                    const std::string& name,
                    CryptoMode wanted,
                    const Scheme* earlier)
{
    auto first = ResolveScheme(*devices.at(0), name, wanted);
    const uint32_t bytes = (earlier ? *earlier : first.first).signatureBytes;
    std::set<const CostTable*> checked;
    for (const auto& device : devices)
    {
        if (checked.insert(PeekPointer(device)).second &&
            ResolveScheme(*device, name, CryptoMode::MODELLED).first.signatureBytes != bytes)
        {
            throw ConfigError("the table " + device->GetName() + " gives " + first.first.name +
                              " another signature_bytes than the earlier nodes' table");
        }
    }
    return first;
}

void
RequireOwnNames(const std::vector<Ptr<const CostTable>>& tables,
                std::map<std::string, Ptr<const CostTable>> earlier)
{
    for (const auto& table : std::set(tables.begin(), tables.end()))
    {
        const auto known = earlier.try_emplace(table->GetName(), table).first->second;
        if (known != table && CostTableToJson(*known) != CostTableToJson(*table))
        {
            throw ConfigError("two different cost tables go by the name " + table->GetName());
        }
    }
}

void
WarnIfModelled(const Scheme& scheme, CryptoMode mode, CryptoMode wanted)
{
    if (mode != wanted)
    {
        std::cerr << "warning: OpenSSL cannot make " << scheme.signatureBytes << "-byte "
                  << scheme.name << " signatures here, so they are modelled\n";
    }
}

CryptoMode
ParseCryptoMode(const std::string& name)
{
    if (name != "real" && name != "modelled")
    {
        throw ConfigError("unknown crypto mode '" + name + "'; choose real or modelled");
    }
    return name == "real" ? CryptoMode::REAL : CryptoMode::MODELLED;
}

void
RequireOneBroadcastGroup(const NodeContainer& nodes,
                         const std::function<bool(const Node&)>& belongs,
                         const std::string& advice)
{
    std::set<Ptr<Channel>> channels;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto channel = FindFirstDevice(**node)->GetChannel();
        const size_t devices =
            channel && channels.insert(channel).second ? channel->GetNDevices() : 0;
        for (size_t i = 0; i < devices; ++i)
        {
            if (const auto other = channel->GetDevice(i)->GetNode();
                other->GetObject<Broadcaster>() && !belongs(*other))
            {
                throw ConfigError("node " + std::to_string(other->GetId()) +
                                  " broadcasts on the same channel, but " + advice);
            }
        }
    }
}

Ptr<NetDevice>
FindFirstDevice(const Node& node)
{
    const auto ipv4 = node.GetObject<Ipv4>();
    return ipv4->GetNetDevice(ipv4->GetInterfaceForAddress(ListAddresses(node).front()));
}

} // namespace ns3::charging
