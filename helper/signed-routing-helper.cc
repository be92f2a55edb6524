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
SignedRoutingHelper::Install(const NodeContainer& nodes)
{
    RequireAddresses(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const std::string name = "node " + std::to_string((*node)->GetId());
        if (!(*node)->GetObject<SourceRouting>() && !AodvSigner::AppliesTo(**node))
        {
            throw ConfigError(name + " has neither source routing nor AODV, whose route requests "
                                     "and replies can be signed");
        }
        if ((*node)->GetObject<RouteSigner>())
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
    InstallSigners(nodes);
    m_hasInstalled |= nodes.GetN() > 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto signer =
            CreateObject<RouteSigner>(PeekPointer((*node)->GetObject<Signer>()), m_signsEveryHop);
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

} // namespace ns3::charging
