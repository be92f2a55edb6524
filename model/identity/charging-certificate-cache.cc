// SPDX-License-Identifier: GPL-2.0-only

#include "charging-certificate-cache.h"

#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

CertificateCache::CertificateCache(const Station* station, const Settings* settings)
    : m_station(station),
      m_settings(settings)
{
}

CertificateCache::~CertificateCache()
{
    for (auto& entry : m_entries)
    {
        entry.second.timer.Cancel();
    }
}

CertificateCache::Entry&
CertificateCache::Find(const Member& subject)
{
    const auto [entry, isNew] = m_entries.try_emplace(subject.nodeId);
    if (isNew && subject.isCertified && !subject.joinTime && !m_station->self->joinTime)
    {
        entry->second.expiry = m_settings->lifetime;
    }
    return entry->second;
}

void
CertificateCache::Require(const Member& subject,
                          Ptr<const Packet> packet,
                          std::function<void()> next)
{
    Entry& entry = Find(subject);
    const Time now = Simulator::Now();
    if (entry.expiry > now)
    {
        next();
    }
    else if (entry.refusedUntil > now || entry.held.size() >= m_settings->heldPackets)
    {
        m_station->host->Drop(packet, entry.refusal);
    }
    else
    {
        entry.held.emplace_back(packet, std::move(next));
        if (entry.held.size() == 1)
        {
            Ask(&subject, m_settings->attempts);
        }
    }
}

void
CertificateCache::Ask(const Member* subject, uint32_t attempts)
{
    Entry& entry = Find(*subject);
    if (attempts == 0)
    {
        entry.refusal = drop::NO_CERTIFICATE;
        Release(entry);
        return;
    }
    m_station->Send({ServiceMessage::CERTIFICATE_REQUEST, 0, {}, {}}, subject->address);
    entry.timer = Simulator::Schedule(m_settings->timeout,
                                      &CertificateCache::Ask,
                                      this,
                                      subject,
                                      attempts - 1);
}

bool
CertificateCache::IsNews(const Member& subject, const Certificate& certificate)
{
    Entry& entry = Find(subject);
    const Time now = Simulator::Now();
    if (entry.expiry > now && certificate.expiry <= entry.expiry)
    {
        return false;
    }
    if (certificate.expiry <= now)
    {
        entry.refusal = drop::EXPIRED;
        Release(entry);
        return false;
    }
    const bool isNews = Sha256(certificate.bytes) != entry.lastChecked;
    if (!isNews && entry.refusal == std::string(drop::UNREGISTERED))
    {
        Release(entry);
    }
    return isNews;
}

void
CertificateCache::Verify(const Member& subject,
                         const Certificate& certificate,
                         const Verified& verified)
{
    Entry& entry = Find(subject);
    entry.lastChecked = Sha256(certificate.bytes);
    entry.refusal = drop::NO_CERTIFICATE;
    const auto conclude = [this, &entry, certificate, verified] {
        const Registry& registry = *m_station->registry;
        const bool isValid = certificate.IsSignedBy(*registry.operatorKeys, registry.GetScheme());
        if (isValid)
        {
            entry.expiry = Max(entry.expiry, certificate.expiry);
        }
        entry.refusal = isValid ? drop::EXPIRED : drop::UNREGISTERED;
        Release(entry);
        verified(isValid);
    };
    // A confirmation may wait for it, and a CPU that is full of data would refuse it for good.
    m_station->Work(Operation::VERIFY,
                    certificate.bytes,
                    conclude,
                    Urgency::URGENT,
                    [&entry, verified] {
                        entry.lastChecked = {};
                        verified(std::nullopt);
                    });
}

void
CertificateCache::Release(Entry& entry)
{
    entry.timer.Cancel();
    const bool isMember = entry.expiry > Simulator::Now();
    entry.refusedUntil = isMember ? Time() : Simulator::Now() + m_settings->timeout;
    for (const auto& [packet, next] : std::exchange(entry.held, {}))
    {
        if (isMember)
        {
            next();
        }
        else
        {
            m_station->host->Drop(packet, entry.refusal);
        }
    }
}

} // namespace ns3::charging
