// SPDX-License-Identifier: GPL-2.0-only

#include "signed-routing-helper.h"

#include "charging-install-checks.h"
#include "cpu-helper.h"

#include "ns3/charging-aodv-signer.h"
#include "ns3/charging-layer.h"
#include "ns3/simulator.h"
#include "ns3/source-routing.h"
#include "ns3/udp-l4-protocol.h"

namespace ns3::charging
{

namespace
{

/// Two signatures and a route must fit into an IP datagram.
constexpr uint32_t MAX_ROUTING_SIGNATURE_BYTES = 32000;

/// Charging may be installed before or after, and then comes between UDP and IP itself.
void
SignAodv(Ptr<Node> node)
{
    const Ptr<IpL4Protocol> layer = node->GetObject<Layer>();
    const Ptr<IpL4Protocol> udp = node->GetObject<UdpL4Protocol>();
    AodvSigner::Install(node, layer ? layer : udp);
}

} // namespace

void
InstallMessageSigners(const NodeContainer& nodes,
                      const std::string& scheme,
                      CryptoMode wanted,
                      Ptr<Keyring>& keyring)
{
    std::vector<Ptr<const CostTable>> devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        devices.push_back(CpuHelper::GetCpu(**node)->GetCostTable());
    }
    const auto [resolved, mode] =
        ResolveSharedScheme(devices, scheme, wanted, keyring ? &keyring->GetScheme() : nullptr);
    if (!keyring)
    {
        WarnIfModelled(resolved, mode, wanted);
        keyring = Create<Keyring>(resolved, mode);
    }
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        keyring->Add((*node)->GetId(), ListAddresses(**node));
        (*node)->AggregateObject(CreateObject<MessageSigner>((*node)->GetId(),
                                                             PeekPointer((*node)->GetObject<Cpu>()),
                                                             keyring));
        if (const auto layer = (*node)->GetObject<Layer>())
        {
            (*node)->GetObject<MessageSigner>()->behaviourForges =
                layer->GetBehaviour().ForgesMessages();
        }
    }
}

void
SignedRoutingHelper::SetSigners(const std::string& name)
{
    RequireNothingInstalled("signers");
    if (name != "origin" && name != "every-hop")
    {
        throw ConfigError("unknown signers '" + name + "'; choose origin or every-hop");
    }
    m_signsEveryHop = name == "every-hop";
}

void
SignedRoutingHelper::SetScheme(const std::string& scheme)
{
    RequireNothingInstalled("scheme");
    m_scheme = scheme;
}

void
SignedRoutingHelper::SetCrypto(const std::string& mode)
{
    RequireNothingInstalled("crypto mode");
    m_mode = ParseCryptoMode(mode);
}

void
SignedRoutingHelper::RequireNothingInstalled(const std::string& setting) const
{
    if (m_keyring)
    {
        throw ConfigError("set the " + setting +
                          " of signed routing before the first Install: all nodes share it");
    }
}

void
SignedRoutingHelper::Install(const NodeContainer& nodes)
{
    RequireDistinct(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const std::string name = "node " + std::to_string((*node)->GetId());
        if (!(*node)->GetObject<SourceRouting>() && !AodvSigner::AppliesTo(**node))
        {
            throw ConfigError(name + " has neither source routing nor AODV, whose route requests "
                                     "and replies can be signed");
        }
        if (ListAddresses(**node).empty())
        {
            throw ConfigError(name + " has no IPv4 address; sign routing after they are assigned");
        }
        if ((*node)->GetObject<MessageSigner>())
        {
            throw ConfigError(name + " signs its routing already");
        }
        const auto& table = *CpuHelper::GetCpu(**node)->GetCostTable();
        if (ResolveScheme(table, m_scheme, CryptoMode::MODELLED).first.signatureBytes >
            MAX_ROUTING_SIGNATURE_BYTES)
        {
            throw ConfigError("signed routing takes signatures of at most 32,000 bytes, and not " +
                              m_scheme);
        }
    }
    if (nodes.GetN() == 0)
    {
        return;
    }
    InstallMessageSigners(nodes, m_scheme, m_mode, m_keyring);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto signer =
            CreateObject<RouteSigner>(PeekPointer((*node)->GetObject<MessageSigner>()),
                                      m_signsEveryHop);
        (*node)->AggregateObject(signer);
        if (const auto routing = (*node)->GetObject<SourceRouting>())
        {
            routing->SetSigner(PeekPointer(signer));
        }
        else
        {
            Simulator::ScheduleWithContext((*node)->GetId(), Time(), &SignAodv, *node);
        }
    }
}

void
SignedRoutingHelper::SetForger(Ptr<Node> node)
{
    const auto signer = node->GetObject<MessageSigner>();
    if (!signer)
    {
        throw ConfigError("node " + std::to_string(node->GetId()) +
                          " does not sign its routing; call Install before SetForger");
    }
    signer->isForger = true;
}

} // namespace ns3::charging
