// SPDX-License-Identifier: GPL-2.0-only

#include "charging-message-signing.h"

#include "ns3/boolean.h"
#include "ns3/broadcast-helper.h"
#include "ns3/charging-error.h"
#include "ns3/charging-layer.h"
#include "ns3/signed-routing-helper.h"

namespace ns3::charging
{

void
MessageSigning::AddOptions(Options& options, TrafficSettings& traffic)
{
    m_options = &options;
    m_traffic = &traffic;
    options.Add("sign-routing",
                "Who signs a route request or reply",
                m_signRouting,
                {"none", "origin", "every-hop"});
    options.AddSwitch("verify-duplicates",
                      "flood: verify before the duplicate filter instead of after it",
                      traffic.verifiesDuplicates);
}

void
MessageSigning::Check(const NetworkSettings& network, const std::string& protocol) const
{
    if (m_traffic->verifiesDuplicates && m_traffic->transport != "flood")
    {
        throw ConfigError("--verify-duplicates needs --traffic flood");
    }
    if (!m_traffic->IsBroadcast())
    {
        if (m_signRouting != "none" && network.routing != "source" && network.routing != "aodv")
        {
            throw ConfigError(
                "--sign-routing needs --routing source or aodv, which ask for routes");
        }
        return;
    }
    const std::string traffic = "--traffic " + m_traffic->transport;
    if (m_signRouting != "none")
    {
        throw ConfigError(traffic + " asks for no routes, so --sign-routing would have no effect");
    }
    if (protocol != "none")
    {
        throw ConfigError(traffic + " is signed but never charged; use --protocol none");
    }
    TypeId::AttributeInformation cost; // The option and the attribute both set it.
    Layer::GetTypeId().LookupAttributeByName("PacketCost", &cost);
    if (!DynamicCast<const TimeValue>(cost.initialValue)->Get().IsZero())
    {
        throw ConfigError("--packet-cost would have no effect with " + traffic);
    }
    for (const char* name : {"sign-every",
                             "signing",
                             "relays-verify",
                             "destination-verifies",
                             "certificates",
                             "access-point",
                             "route-metric",
                             "flow-duration"})
    {
        if (m_options->WasGiven(name))
        {
            throw ConfigError(std::string("--") + name + " would have no effect with " + traffic);
        }
    }
}

bool
MessageSigning::IsWanted() const
{
    return m_traffic->IsBroadcast() || m_signRouting != "none";
}

void
MessageSigning::Install(const NodeContainer& nodes,
                        const std::string& scheme,
                        const std::string& crypto,
                        double radius) const
{
    if (m_traffic->IsBroadcast())
    {
        BroadcastHelper broadcasts;
        broadcasts.SetScheme(scheme);
        broadcasts.SetCrypto(crypto);
        broadcasts.SetRange(radius);
        broadcasts.Set("VerifyDuplicates", BooleanValue(m_traffic->verifiesDuplicates));
        broadcasts.Install(nodes);
        BroadcastHelper::AssignStreams(nodes, streams::FLOODS);
    }
    else if (m_signRouting != "none" && scheme != "none")
    {
        SignedRoutingHelper routing;
        routing.SetSigners(m_signRouting);
        routing.SetScheme(scheme);
        routing.SetCrypto(crypto);
        routing.Install(nodes);
    }
}

Json
MessageSigning::Describe() const
{
    Json settings = Json::Object();
    if (m_traffic->transport == "flood")
    {
        settings["verify_duplicates"] = m_traffic->verifiesDuplicates;
    }
    return settings;
}

} // namespace ns3::charging
