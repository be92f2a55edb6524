// SPDX-License-Identifier: GPL-2.0-only

#include "charging-hash-chain-policy.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(HashChainPolicy);

namespace
{

Bytes
CutToLink(const Digest& digest)
{
    return {digest.begin(), digest.begin() + HashChainPolicy::LINK_BYTES};
}

/// @return The link that is @p steps nearer to the anchor than @p link.
Bytes
Climb(Bytes link, uint32_t steps)
{
    for (; steps > 0; --steps)
    {
        link = CutToLink(Sha256(link));
    }
    return link;
}

uint32_t
CountSteps(uint32_t a, uint32_t b)
{
    return std::max(a, b) - std::min(a, b);
}

} // namespace

TypeId
HashChainPolicy::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::HashChainPolicy")
                            .SetParent<SigningPolicy>()
                            .SetGroupName("Charging")
                            .AddConstructor<HashChainPolicy>();
    return tid;
}

bool
HashChainPolicy::ProvesEveryPacket() const
{
    return true;
}

bool
HashChainPolicy::Prove(Ptr<Datagram> datagram, std::function<void()> /* proven */)
{
    auto& links = m_undisclosed[datagram->flow];
    if (datagram->isSigned)
    {
        const KeyedHash secret("hash chains of node " + std::to_string(m_station->self->nodeId));
        links = {CutToLink(secret.Compute(datagram->GetSignedMessage()))};
        while (links.size() < m_signEvery)
        {
            links.push_back(Climb(links.back(), 1));
        }
    }
    if (!links.empty()) // Or a cheat has let its chain run out.
    {
        datagram->header.proof = std::move(links.back());
        links.pop_back();
    }
    return true;
}

const HashChainPolicy::Link*
HashChainPolicy::FindLink(const Datagram& datagram) const
{
    const auto chains = m_chains.find(datagram.flow);
    if (chains == m_chains.end())
    {
        return nullptr;
    }
    const uint32_t sequence = datagram.header.sequence;
    const auto later = chains->second.upper_bound(sequence);
    return later != chains->second.begin() && sequence - std::prev(later)->first < m_signEvery
               ? &std::prev(later)->second
               : nullptr;
}

bool
HashChainPolicy::Accept(const Datagram& datagram, const Member& /* sender */)
{
    const Link disclosed{datagram.header.sequence, datagram.header.proof};
    if (disclosed.value.size() != LINK_BYTES)
    {
        return false;
    }
    Chains& chains = m_chains[datagram.flow];
    if (datagram.isSigned)
    {
        chains.emplace(disclosed.sequence, disclosed);
        while (chains.begin()->first + m_signEvery + MAX_REORDERING < disclosed.sequence)
        {
            chains.erase(chains.begin());
        }
        return true;
    }
    const Link* known = FindLink(datagram);
    if (!known)
    {
        return false;
    }
    const uint32_t steps = CountSteps(known->sequence, disclosed.sequence);
    if (disclosed.sequence <= known->sequence) // It has been overtaken.
    {
        return Climb(known->value, steps) == disclosed.value;
    }
    if (Climb(disclosed.value, steps) != known->value)
    {
        return false;
    }
    std::prev(chains.upper_bound(disclosed.sequence))->second = disclosed;
    return true;
}

Effort
HashChainPolicy::DrawFor(Operation operation, const Datagram& datagram) const
{
    uint32_t hashes = operation == Operation::SIGN && datagram.isSigned ? m_signEvery : 0;
    if (operation == Operation::VERIFY && !datagram.isSigned)
    {
        const Link* known = FindLink(datagram);
        hashes = known ? CountSteps(known->sequence, datagram.header.sequence) : 0;
    }
    Effort effort;
    for (; hashes > 0; --hashes)
    {
        effort = effort + m_station->signer->Draw(Operation::KEYED_HASH, LINK_BYTES);
    }
    return effort;
}

SigningPolicy::Basis
HashChainPolicy::GetBasis() const
{
    return Basis::SIGNED_PACKET;
}

void
HashChainPolicy::Thin(const Flow& flow)
{
    if (auto& chains = m_chains[flow]; !chains.empty())
    {
        chains.erase(chains.begin(), std::prev(chains.end()));
    }
}

} // namespace ns3::charging
