// SPDX-License-Identifier: GPL-2.0-only

#include "charging-bundle-policy.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(BundlePolicy);

namespace
{

constexpr size_t HASHES_CARRIED = 2;

/// It covers the packet's own proof, and so the rest of the bundle.
Bytes
Hash(const Datagram& datagram)
{
    const Digest digest = Sha256(datagram.GetSignedMessage());
    return {digest.begin(), digest.begin() + BundlePolicy::HASH_BYTES};
}

} // namespace

TypeId
BundlePolicy::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::BundlePolicy")
            .SetParent<SigningPolicy>()
            .SetGroupName("Charging")
            .AddConstructor<BundlePolicy>()
            .AddAttribute("BundleTimeout",
                          "The longest that a sender waits for a bundle to fill.",
                          TimeValue(Seconds(1)),
                          MakeWatchedAccessor(MakeTimeAccessor(&BundlePolicy::m_timeout)),
                          MakeTimeChecker(Seconds(0)));
    return tid;
}

void
BundlePolicy::DoDispose()
{
    for (auto& entry : m_open)
    {
        entry.second.timeout.Cancel();
    }
    m_open.clear();
    SigningPolicy::DoDispose();
}

void
BundlePolicy::Validate(const CostTable& /* device */, uint32_t signEvery) const
{
    UintegerValue queue;
    // Before Install there is no CPU yet, but a new one has the default.
    const Ptr<Cpu> cpu = m_station ? Ptr<Cpu>(m_station->cpu) : CreateObject<Cpu>();
    cpu->GetAttribute("CpuQueue", queue);
    if (signEvery > queue.Get() + 1)
    {
        throw ConfigError("a bundle of " + std::to_string(signEvery) +
                          " packets enters the CPU's queue at once, so CpuQueue must be at least " +
                          std::to_string(signEvery - 1));
    }
}

bool
BundlePolicy::IsDue(const Flow& flow, uint32_t /* sinceSignature */) const
{
    return m_open.count(flow) == 0;
}

bool
BundlePolicy::ProvesEveryPacket() const
{
    return true;
}

bool
BundlePolicy::Prove(Ptr<Datagram> datagram, std::function<void()> proven)
{
    const Flow flow = datagram->flow;
    if (datagram->isSigned && m_open.count(flow) > 0)
    {
        Close(flow); // The protocol forces a signature, as Sprite does for a new path.
    }
    Bundle& bundle = m_open[flow];
    bundle.packets.emplace_back(datagram, std::move(proven));
    if (bundle.packets.size() >= m_signEvery)
    {
        Close(flow);
    }
    else if (bundle.packets.size() == 1)
    {
        bundle.timeout = Simulator::Schedule(m_timeout, &BundlePolicy::Close, this, flow);
    }
    return false;
}

void
BundlePolicy::Close(Flow flow)
{
    Bundle bundle = std::move(m_open.extract(flow).mapped());
    bundle.timeout.Cancel();
    Bytes following;
    for (auto packet = bundle.packets.rbegin(); packet != bundle.packets.rend(); ++packet)
    {
        packet->first->header.proof = following;
        const Bytes hash = Hash(*packet->first);
        following.insert(following.begin(), hash.begin(), hash.end());
        following.resize(std::min(following.size(), HASHES_CARRIED * HASH_BYTES));
    }
    for (const auto& packet : bundle.packets)
    {
        packet.second();
    }
}

bool
BundlePolicy::Accept(const Datagram& datagram, const Member& /* sender */)
{
    auto& expected = m_expected[datagram.flow];
    uint32_t sequence = datagram.header.sequence;
    const auto known = expected.find(sequence);
    if (!datagram.isSigned && (known == expected.end() || known->second != Hash(datagram)))
    {
        return false;
    }
    if (datagram.segment->GetSize() > 0) // Or it was fetched, and may itself still come.
    {
        expected.erase(sequence);
    }
    const Bytes& proof = datagram.header.proof;
    for (size_t at = 0; at + HASH_BYTES <= proof.size(); at += HASH_BYTES)
    {
        expected[++sequence].assign(&proof[at], &proof[at] + HASH_BYTES);
    }
    while (!expected.empty() && expected.begin()->first + MAX_REORDERING < sequence)
    {
        expected.erase(expected.begin());
    }
    return true;
}

void
BundlePolicy::Thin(const Flow& flow)
{
    m_expected.erase(flow); // A bundle leaves all at once, so the next packet starts another.
}

SigningPolicy::Basis
BundlePolicy::GetBasis() const
{
    return Basis::CHAIN;
}

Effort
BundlePolicy::Draw(Operation /* operation */, uint32_t bytes) const
{
    return m_station->signer->Draw(Operation::KEYED_HASH, bytes);
}

} // namespace ns3::charging
