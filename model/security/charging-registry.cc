// SPDX-License-Identifier: GPL-2.0-only

#include "charging-registry.h"

#include <algorithm>
#include <string_view>

namespace ns3::charging
{

Member::Member(uint32_t id, Ipv4Address mainAddress, Ptr<KeyPair> signatureKeys, CryptoMode mode)
    : nodeId(id),
      address(mainAddress),
      keys(signatureKeys),
      operatorKey("operator key of node " + std::to_string(id), mode)
{
}

Registry::Registry(Scheme scheme, CryptoMode mode)
    : operatorKeys(KeyPair::Make(scheme, mode, KeyPair::OPERATOR)),
      m_scheme(std::move(scheme)),
      m_mode(mode)
{
}

void
Registry::Add(uint32_t nodeId, const std::vector<Ipv4Address>& addresses)
{
    const Member& member = m_members
                               .try_emplace(nodeId,
                                            nodeId,
                                            addresses.at(0),
                                            KeyPair::Make(m_scheme, m_mode, nodeId),
                                            m_mode)
                               .first->second;
    for (const auto& address : addresses)
    {
        m_byAddress[address.Get()] = &member;
        m_firstAddress = m_inRow.empty() ? address.Get() : m_firstAddress;
        if (const uint32_t offset = address.Get() - m_firstAddress; offset <= m_inRow.size())
        {
            m_inRow.resize(std::max<size_t>(m_inRow.size(), offset + 1));
            m_inRow[offset] = &member;
        }
    }
}

const Member&
Registry::GetMember(uint32_t nodeId) const
{
    return m_members.at(nodeId);
}

Member&
Registry::GetMember(uint32_t nodeId)
{
    return m_members.at(nodeId);
}

const std::map<uint32_t, Member>&
Registry::GetMembers() const
{
    return m_members;
}

const Member*
Registry::Find(Ipv4Address address) const
{
    // Most networks number their nodes in a row, and each hop of a packet asks several times.
    if (const uint32_t offset = address.Get() - m_firstAddress; offset < m_inRow.size())
    {
        return m_inRow[offset];
    }
    const auto entry = m_byAddress.find(address.Get());
    return entry == m_byAddress.end() ? nullptr : entry->second;
}

std::vector<const Member*>
Registry::FindPath(Ipv4Address source,
                   const std::vector<Ipv4Address>& relays,
                   Ipv4Address destination) const
{
    std::vector<const Member*> path;
    path.reserve(relays.size() + 2);
    const auto add = [&](Ipv4Address address) {
        const Member* member = Find(address);
        const bool isNew = member && std::find(path.begin(), path.end(), member) == path.end();
        path.push_back(member);
        return isNew;
    };
    if (!add(source) || !std::all_of(relays.begin(), relays.end(), add) || !add(destination))
    {
        path.clear();
    }
    return path;
}

const Scheme&
Registry::GetScheme() const
{
    return m_scheme;
}

CryptoMode
Registry::GetMode() const
{
    return m_mode;
}

bool
Registry::Verify(const Member& signer, const Bytes& message, const Bytes& signature) const
{
    m_good.resize(1024); // More than are on their way in most networks.
    const std::string_view start(reinterpret_cast<const char*>(signature.data()),
                                 std::min<size_t>(signature.size(), 32));
    Good& known = m_good[std::hash<std::string_view>()(start) % m_good.size()];
    if (known.signer != &signer || known.message != message || known.signature != signature)
    {
        if (signature.size() != m_scheme.signatureBytes || !signer.keys->Verify(message, signature))
        {
            return false;
        }
        known.signer = &signer;
        known.message = message;
        known.signature = signature;
    }
    return true;
}

} // namespace ns3::charging
