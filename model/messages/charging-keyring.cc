// SPDX-License-Identifier: GPL-2.0-only

#include "charging-keyring.h"

#include <algorithm>

namespace ns3::charging
{

namespace
{

constexpr size_t REMEMBERED_CLAIMS = 8;

} // namespace

Keyring::Keyring(Scheme scheme, CryptoMode mode)
    : m_scheme(std::move(scheme)),
      m_mode(mode),
      m_strangersKeys(KeyPair::Make(m_scheme, mode, KeyPair::STRANGER))
{
}

void
Keyring::Add(uint32_t nodeId, const std::vector<Ipv4Address>& addresses)
{
    m_entries[nodeId].keys = KeyPair::Make(m_scheme, m_mode, nodeId);
    for (const Ipv4Address& address : addresses)
    {
        m_owners[address] = nodeId;
    }
}

Bytes
Keyring::Sign(std::optional<uint32_t> nodeId, const Bytes& message)
{
    return (nodeId ? m_entries.at(*nodeId).keys : m_strangersKeys)->Sign(message);
}

bool
Keyring::Verify(const Claim& claim)
{
    const auto owner = FindOwner(claim.signer);
    if (!owner || claim.signature.size() != m_scheme.signatureBytes)
    {
        return false;
    }
    auto& [keys, good] = m_entries.at(*owner);
    if (std::any_of(good.begin(), good.end(), [&claim](const Claim& known) {
            return known.message == claim.message && known.signature == claim.signature;
        }))
    {
        return true;
    }
    if (!keys->Verify(claim.message, claim.signature))
    {
        return false;
    }
    good.push_front(claim);
    good.resize(std::min(good.size(), REMEMBERED_CLAIMS));
    return true;
}

std::optional<uint32_t>
Keyring::FindOwner(Ipv4Address address) const
{
    const auto entry = m_owners.find(address);
    return entry == m_owners.end() ? std::nullopt : std::optional(entry->second);
}

const Scheme&
Keyring::GetScheme() const
{
    return m_scheme;
}

CryptoMode
Keyring::GetMode() const
{
    return m_mode;
}

} // namespace ns3::charging
