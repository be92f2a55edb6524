// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_REGISTRY_H
#define CHARGING_REGISTRY_H

#include "ns3/charging-hash.h"
#include "ns3/charging-key-pair.h"
#include "ns3/ipv4-address.h"
#include "ns3/nstime.h"

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node that is registered with the operator.
 */
struct Member
{
    /// Make the member @p id with its @p mainAddress and @p signatureKeys. Its keyed hashes are
    /// real or modelled by @p mode.
    Member(uint32_t id,
           Ipv4Address mainAddress,
           Ptr<KeyPair> signatureKeys,
           CryptoMode mode = CryptoMode::REAL);

    uint32_t nodeId;              ///< Also the number of its account
    Ipv4Address address;          ///< Its first address
    Ptr<KeyPair> keys;            ///< Only the node signs with them; everyone may verify
    KeyedHash operatorKey;        ///< Only the node and the operator use it
    bool isAccessPoint{false};    ///< Whether the operator is there
    bool isCertified{true};       ///< Whether the operator vouches for its keys
    std::optional<Time> joinTime; ///< Empty for a founder, which the other founders know
};

/**
 * @ingroup charging
 * The key store: who is registered, with which keys. Unless nodes have a Membership, it stands for
 * certificates installed beforehand on every node.
 */
class Registry : public SimpleRefCount<Registry>
{
  public:
    /// Start a network whose signatures have this @p scheme and @p mode.
    Registry(Scheme scheme, CryptoMode mode);

    /// Register the node @p nodeId with its @p addresses, of which it has at least one.
    void Add(uint32_t nodeId, const std::vector<Ipv4Address>& addresses);

    /// @return The member that was added as @p nodeId.
    const Member& GetMember(uint32_t nodeId) const;

    /// @copydoc GetMember
    Member& GetMember(uint32_t nodeId);

    /// @return The member that has @p address, or null.
    const Member* Find(Ipv4Address address) const;

    /// @return The members of @p source, @p relays and @p destination in order; empty if one is
    /// unknown or appears twice.
    std::vector<const Member*> FindPath(Ipv4Address source,
                                        const std::vector<Ipv4Address>& relays,
                                        Ipv4Address destination) const;

    /// @return The network's signature scheme.
    const Scheme& GetScheme() const;

    /// @return Whether signatures are real or modelled.
    CryptoMode GetMode() const;

    /// @return Whether @p signature is that of @p signer on @p message. Each node pays simulated
    /// time for its check, but the host only compares bytes once it has found them good.
    bool Verify(const Member& signer, const Bytes& message, const Bytes& signature) const;

    /// @return Every member, by node id.
    const std::map<uint32_t, Member>& GetMembers() const;

    Ptr<KeyPair> operatorKeys; ///< They sign certificates
    const Member* accessPoint{
        nullptr}; ///< The first of the operator's nodes; null if it is out of band

    /// Gives the access point that is nearest to a member now, if there is one at all.
    std::function<const Member&(const Member&)> findAccessPoint;

  private:
    /// A signature that was good.
    struct Good
    {
        const Member* signer{nullptr}; ///< Who made it
        Bytes message;                 ///< What was signed
        Bytes signature;               ///< The signature
    };

    mutable std::vector<Good> m_good;     ///< The latest, by a hash of the signature
    Scheme m_scheme;                      ///< The signature scheme
    CryptoMode m_mode;                    ///< Real or modelled
    std::map<uint32_t, Member> m_members; ///< By node id
    std::unordered_map<uint32_t, const Member*> m_byAddress; ///< Every address of every member
    uint32_t m_firstAddress{0};                              ///< The first that was added
    std::vector<const Member*> m_inRow; ///< The owners of that one and of those right after it
};

} // namespace ns3::charging

#endif // CHARGING_REGISTRY_H
