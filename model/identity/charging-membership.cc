// SPDX-License-Identifier: GPL-2.0-only

#include "charging-membership.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-timeout.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingMembership");
NS_OBJECT_ENSURE_REGISTERED(Membership);

TypeId
Membership::GetTypeId()
{
    using Settings = CertificateCache::Settings;
    static TypeId tid =
        TypeId("ns3::charging::Membership")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddConstructor<Membership>()
            .AddAttribute(
                "CertificateLifetime",
                "How long a certificate is valid. Nodes renew it after 80% to 90% of that.",
                TimeValue(Days(1)),
                MakeNetworkWideAccessor(
                    MakeFieldAccessor<TimeValue>(&Membership::m_settings, &Settings::lifetime)),
                MakeTimeChecker(Seconds(1), Days(3650)))
            .AddAttribute("CertificateTimeout",
                          "The wait between two requests for a certificate.",
                          LinkTimeout(Seconds(1)),
                          MakeWatchedAccessor(MakeFieldAccessor<TimeValue>(&Membership::m_settings,
                                                                           &Settings::timeout)),
                          MakeTimeChecker(MilliSeconds(10)))
            .AddAttribute(
                "CertificateAttempts",
                "How often a node asks for a sender's certificate before it drops the packets.",
                UintegerValue(3),
                MakeWatchedAccessor(
                    MakeFieldAccessor<UintegerValue>(&Membership::m_settings, &Settings::attempts)),
                MakeUintegerChecker<uint32_t>(1, 100))
            .AddAttribute(
                "HeldPackets",
                "The most packets that wait for one certificate.",
                UintegerValue(64),
                MakeWatchedAccessor(MakeFieldAccessor<UintegerValue>(&Membership::m_settings,
                                                                     &Settings::heldPackets)),
                MakeUintegerChecker<uint32_t>(1, 10000))
            .AddAttribute("FloodJitter",
                          "The longest wait before a flooded certificate is passed on.",
                          LinkTimeout(MilliSeconds(100)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Membership::m_floodJitter)),
                          MakeTimeChecker(Seconds(0)))
            .AddTraceSource("Adopt",
                            "The node gets a new certificate of its own.",
                            MakeTraceSourceAccessor(&Membership::m_adoptTrace),
                            "ns3::TracedValueCallback::Void")
            .AddTraceSource("Verify",
                            "Another node's certificate has been checked.",
                            MakeTraceSourceAccessor(&Membership::m_verifyTrace),
                            "ns3::charging::Membership::VerifyTracedCallback");
    return tid;
}

void
Membership::Attach(const Station* station, Ptr<const Ledger> ledger, std::function<bool()> renews)
{
    m_station = station;
    m_ledger = ledger;
    m_renews = std::move(renews);
    m_cache = std::make_unique<CertificateCache>(station, &m_settings);
}

void
Membership::Start()
{
    const Member& self = *m_station->self;
    if (self.joinTime || !self.isCertified)
    {
        const Time wait = Max(Time(), self.joinTime.value_or(Time()) - Simulator::Now());
        m_application = Simulator::Schedule(wait, &Membership::Apply, this);
    }
    else
    {
        PlanRenewal(m_settings.lifetime);
    }
}

void
Membership::DoDispose()
{
    m_application.Cancel();
    m_cache.reset();
    Object::DoDispose();
}

int64_t
Membership::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
Membership::Require(const Member& subject, Ptr<const Packet> packet, std::function<void()> next)
{
    m_cache->Require(subject, packet, std::move(next));
}

std::optional<Certificate>
Membership::Certify(const Member& member) const
{
    const Registry& registry = *m_station->registry;
    if (!member.isCertified || !m_ledger->AllowsSending(m_ledger->GetFunds(member.nodeId)))
    {
        return std::nullopt;
    }
    return Certificate::Issue(registry.GetScheme(),
                              *registry.operatorKeys,
                              member.address,
                              *member.keys,
                              Simulator::Now() + m_settings.lifetime);
}

void
Membership::Apply()
{
    const Member& self = *m_station->self;
    m_application =
        Simulator::Schedule(m_settings.timeout * m_settings.attempts, &Membership::Apply, this);
    if (!self.isCertified)
    { // All that it can do is to sign its own.
        Adopt(Certificate::Issue(m_station->registry->GetScheme(),
                                 *self.keys,
                                 self.address,
                                 *self.keys,
                                 Simulator::Now() + m_settings.lifetime));
    }
    else if (m_station->HasRemoteOperator())
    {
        m_station->SendAuthentic({ServiceMessage::RENEWAL_REQUEST, 0, {}, {}},
                                 self,
                                 m_station->registry->findAccessPoint(self).address);
    }
    else if (const auto certificate = Certify(self))
    {
        Adopt(*certificate);
    }
}

void
Membership::Adopt(const Certificate& certificate)
{
    NS_LOG_INFO("Certified until " << certificate.expiry.As(Time::S));
    m_own = certificate;
    m_adoptTrace();
    Broadcast(certificate.bytes);
    PlanRenewal(certificate.expiry);
}

void
Membership::PlanRenewal(Time expiry)
{
    m_application.Cancel();
    if (m_renews())
    {
        const Time margin =
            Seconds(m_settings.lifetime.GetSeconds() * m_random->GetValue(0.1, 0.2));
        m_application = Simulator::Schedule(Max(Time(), expiry - margin - Simulator::Now()),
                                            &Membership::Apply,
                                            this);
    }
}

void
Membership::Broadcast(Bytes certificate) const
{
    m_station->Send({ServiceMessage::CERTIFICATE, 0, std::move(certificate), {}},
                    Ipv4Address::GetBroadcast());
}

DropReason
Membership::Receive(const Member& source, const ServiceMessage& message, bool isFlooded)
{
    if (message.type == ServiceMessage::CERTIFICATE)
    {
        return ReceiveCertificate(message.body, isFlooded);
    }
    const Registry& registry = *m_station->registry;
    const Member& self = *m_station->self;
    std::optional<Certificate> answer;
    if (message.type == ServiceMessage::CERTIFICATE_REQUEST)
    {
        if (!m_own && !self.joinTime)
        {
            m_own = Certificate::Issue(registry.GetScheme(),
                                       *registry.operatorKeys,
                                       self.address,
                                       *self.keys,
                                       m_settings.lifetime);
        }
        answer = m_own;
    }
    else if (message.type == ServiceMessage::RENEWAL_REQUEST && self.isAccessPoint &&
             message.authenticator == message.Authenticate(source.operatorKey))
    {
        answer = Certify(source);
    }
    else
    {
        return drop::MALFORMED;
    }
    if (answer)
    {
        m_station->Send({ServiceMessage::CERTIFICATE, 0, answer->bytes, {}}, source.address);
    }
    return nullptr;
}

DropReason
Membership::ReceiveCertificate(const Bytes& bytes, bool isFlooded)
{
    const auto certificate = Certificate::Parse(bytes);
    const Member* subject = certificate ? m_station->registry->Find(certificate->subject) : nullptr;
    if (!subject)
    {
        return drop::MALFORMED;
    }
    const bool isOwn = subject == m_station->self;
    if (isOwn && isFlooded)
    {
        return nullptr;
    }
    const auto verify = [this, subject, certificate](auto conclude) {
        m_cache->Verify(*subject,
                        *certificate,
                        [this, subject, conclude](std::optional<bool> isValid) {
                            if (isValid)
                            {
                                m_verifyTrace(subject->nodeId, *isValid);
                            }
                            conclude(isValid.value_or(false));
                        });
    };
    const auto accept = [this, certificate, isOwn, isFlooded] {
        if (isOwn)
        {
            Adopt(*certificate);
        }
        else if (isFlooded)
        {
            Flooder::PassOn(*m_random, m_floodJitter, [this, certificate] {
                Broadcast(certificate->bytes);
            });
        }
    };
    const auto isNews = [this, subject, certificate] {
        return m_cache->IsNews(*subject, *certificate);
    };
    m_flooder.Hear(uint64_t{subject->nodeId} << 40 ^ certificate->expiry.GetMilliSeconds(),
                   isNews,
                   verify,
                   accept);
    return nullptr;
}

} // namespace ns3::charging
