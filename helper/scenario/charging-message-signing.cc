// SPDX-License-Identifier: GPL-2.0-only

#include "charging-message-signing.h"

#include "ns3/boolean.h"
#include "ns3/broadcast-helper.h"
#include "ns3/charging-error.h"
#include "ns3/charging-layer.h"
#include "ns3/integer.h"
#include "ns3/signed-routing-helper.h"
#include "ns3/uinteger.h"

#include <cmath>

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
    options
        .Add("hop-limit",
             "flood: how often a message is passed on at most",
             traffic.hopLimit,
             UINT8_MAX,
             true)
        .Unrecorded();
    options
        .Add("flooding",
             "flood: whether every node passes a message on, or only one that has heard no other "
             "do so",
             m_flooding,
             {"plain", "managed"})
        .Unrecorded();
    options
        .Add("certificate-every",
             "beacon, flood: every so many messages carry their sender's certificate; with none, "
             "all keys are known",
             m_certificateEvery,
             1e6,
             true)
        .Unrecorded();
}

void
MessageSigning::Check(const NetworkSettings& network, const std::string& protocol) const
{
    if (m_traffic->verifiesDuplicates && m_traffic->transport != "flood")
    {
        throw ConfigError("--verify-duplicates needs --traffic flood");
    }
    if ((m_traffic->hopLimit || m_flooding != "plain") && m_traffic->transport != "flood")
    {
        throw ConfigError("--hop-limit and --flooding need --traffic flood");
    }
    if (m_certificateEvery == 0.0)
    {
        throw ConfigError("--certificate-every must be a whole number from 1 on, or none");
    }
    if (m_certificateEvery && !m_traffic->IsBroadcast())
    {
        throw ConfigError("--certificate-every needs --traffic beacon or flood; for flows, use "
                          "--certificates exchanged");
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
                        const std::string& crypto) const
{
    if (m_traffic->IsBroadcast())
    {
        BroadcastHelper broadcasts;
        broadcasts.SetScheme(scheme);
        broadcasts.SetCrypto(crypto);
        broadcasts.Set("HopLimit", IntegerValue(std::lround(m_traffic->hopLimit.value_or(-1))));
        broadcasts.Set("ManagedFlooding", BooleanValue(m_flooding == "managed"));
        broadcasts.Set("CertificateEvery",
                       UintegerValue(std::lround(m_certificateEvery.value_or(0))));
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
        settings["hop_limit"] = m_traffic->hopLimit;
        settings["flooding"] = m_flooding;
    }
    if (m_traffic->IsBroadcast())
    {
        settings["certificate_every"] = m_certificateEvery;
    }
    return settings;
}

} // namespace ns3::charging
