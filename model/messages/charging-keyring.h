// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_KEYRING_H
#define CHARGING_KEYRING_H

#include "ns3/charging-key-pair.h"
#include "ns3/ipv4-address.h"

#include <deque>
#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The keys with which nodes sign routing messages and broadcasts. It stands for certificates that
 * every node has beforehand.
 */
class Keyring : public SimpleRefCount<Keyring>
{
  public:
    /// A signature, and what it claims.
    struct Claim
    {
        Ipv4Address signer; ///< Who is said to have signed
        Bytes message;      ///< What
        Bytes signature;    ///< The evidence
    };

    /// Make keys of @p scheme, which are real or modelled as @p mode says.
    Keyring(Scheme scheme, CryptoMode mode);

    /// Give the node @p nodeId keys, under each of its @p addresses.
    void Add(uint32_t nodeId, const std::vector<Ipv4Address>& addresses);

    /// @return The signature of @p message by the node @p nodeId, or by keys of no node.
    Bytes Sign(std::optional<uint32_t> nodeId, const Bytes& message);

    /// @return Whether @p claim holds.
    bool Verify(const Claim& claim);

    /// @return The node that has @p address, if any.
    std::optional<uint32_t> FindOwner(Ipv4Address address) const;

    /// @return The scheme.
    const Scheme& GetScheme() const;

    /// @return Whether signatures are real or modelled.
    CryptoMode GetMode() const;

  private:
    /// One node's keys.
    struct Entry
    {
        Ptr<KeyPair> keys;      ///< Made when first used
        std::deque<Claim> good; ///< The latest; each node pays for a check, but the host only once
    };

    Scheme m_scheme;                          ///< Of all keys
    CryptoMode m_mode;                        ///< Real or modelled
    std::map<uint32_t, Entry> m_entries;      ///< By node id
    std::map<Ipv4Address, uint32_t> m_owners; ///< Node ids
    Ptr<KeyPair> m_strangersKeys;             ///< What a forger signs with
};

} // namespace ns3::charging

#endif // CHARGING_KEYRING_H
