// SPDX-License-Identifier: GPL-2.0-only

#include "charging-trust-store.h"

#include "ns3/charging-certificate.h"

namespace ns3::charging
{

namespace
{

Bytes
Abbreviate(const Bytes& certificate)
{
    const Digest digest = Sha256(certificate);
    return {digest.begin(), digest.begin() + TrustStore::DIGEST_BYTES};
}

} // namespace

TrustStore::TrustStore(Signer* signer,
                       const TracedCallback<>* meetTrace,
                       const TracedCallback<Time>* trustTrace)
    : m_signer(signer),
      m_meetTrace(meetTrace),
      m_trustTrace(trustTrace)
{
    Certificate::GetSize(signer->registry->GetScheme());
}

const Bytes&
TrustStore::GetCredential(bool whole)
{
    if (std::exchange(m_isCertified, m_signer->isCertified) != m_signer->isCertified ||
        m_certificate.empty())
    {
        const Registry& registry = *m_signer->registry;
        const Member& self = *m_signer->self;
        const Time never = Seconds(9e9);
        m_certificate = Certificate::Issue(registry.GetScheme(),
                                           m_isCertified ? *registry.operatorKeys : *self.keys,
                                           self.address,
                                           *self.keys,
                                           never)
                            .bytes;
        m_digest = Abbreviate(m_certificate);
    }
    return whole ? m_certificate : m_digest;
}

void
TrustStore::Meet(uint32_t sender, Nanos made)
{
    if (Peer& peer = m_peers[sender]; !peer.metAt)
    {
        peer.metAt = made;
        (*m_meetTrace)();
        if (!peer.digest.empty())
        {
            (*m_trustTrace)(Time());
        }
    }
}

void
TrustStore::Require(Ipv4Address sender, const Bytes& credential, const Done& done)
{
    const Member* member = m_signer->registry->Find(sender);
    if (!member)
    {
        done(drop::NO_CERTIFICATE, Time());
        return;
    }
    Peer& peer = m_peers[member->nodeId];
    if (peer.waiting)
    {
        peer.waiting->emplace_back(
            [this, sender, credential, done] { Require(sender, credential, done); });
    }
    else if (credential.size() <= DIGEST_BYTES)
    {
        done(!credential.empty() && credential == peer.digest ? nullptr : drop::NO_CERTIFICATE,
             Time());
    }
    else if (Abbreviate(credential) == peer.digest)
    {
        done(nullptr, Time());
    }
    else
    {
        Verify(peer, sender, credential, done);
    }
}

void
TrustStore::Verify(Peer& peer, Ipv4Address sender, const Bytes& bytes, const Done& done)
{
    const auto conclude = [this, &peer, sender, bytes, done](DropReason failure, Time spent) {
        const Registry& registry = *m_signer->registry;
        const auto certificate = Certificate::Parse(bytes);
        if (!failure && !(certificate && certificate->subject == sender &&
                          certificate->IsSignedBy(*registry.operatorKeys, registry.GetScheme())))
        {
            failure = drop::BAD_SIGNATURE;
        }
        if (!failure && std::exchange(peer.digest, Abbreviate(bytes)).empty() && peer.metAt)
        {
            (*m_trustTrace)(NanoSeconds(NowInNanos() - *peer.metAt));
        }
        const auto waiting = std::exchange(peer.waiting, std::nullopt).value();
        done(failure, spent);
        for (const auto& retry : waiting)
        {
            retry();
        }
    };
    peer.waiting.emplace();
    const size_t signedBytes =
        bytes.size() -
        std::min<size_t>(bytes.size(), m_signer->registry->GetScheme().signatureBytes);
    m_signer->cpu->RequireEnergy(*m_signer->cost);
    m_signer->cpu->Perform(
        label::CERTIFICATE,
        [this, signedBytes] { return m_signer->Draw(Operation::VERIFY, signedBytes); },
        conclude);
}

} // namespace ns3::charging
