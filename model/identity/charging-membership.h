// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MEMBERSHIP_H
#define CHARGING_MEMBERSHIP_H

#include "charging-certificate-cache.h"

#include "ns3/charging-flooder.h"
#include "ns3/charging-ledger.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node's certificates, where they are not simply all installed beforehand. It gets and renews its
 * own, floods it, and passes on those of others once it has verified them.
 */
class Membership : public Object
{
  public:
    /// Signature of the Verify trace source: whether the certificate of @p subject is @p valid.
    typedef void (*VerifyTracedCallback)(uint32_t subject, bool valid);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Serve @p station. The operator refuses a certificate to debtors in @p ledger, and @p renews
    /// tells whether the node asks for a new one.
    void Attach(const Station* station, Ptr<const Ledger> ledger, std::function<bool()> renews);

    /// Join now or at the member's joinTime.
    void Start();

    /// Call @p next once @p subject is known to be a member, or else drop @p packet.
    void Require(const Member& subject, Ptr<const Packet> packet, std::function<void()> next);

    /// Take in @p message from @p source, which @p isFlooded or for this node.
    /// @return Null unless it is refused.
    DropReason Receive(const Member& source, const ServiceMessage& message, bool isFlooded);

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

  private:
    void DoDispose() override;

    /// @return A new certificate for @p member, unless the operator refuses it one.
    std::optional<Certificate> Certify(const Member& member) const;

    /// Ask the operator for a certificate, and again until one comes.
    void Apply();

    /// Make @p certificate the node's own, and flood it.
    void Adopt(const Certificate& certificate);

    /// Apply again shortly before @p expiry.
    void PlanRenewal(Time expiry);

    /// Broadcast @p certificate to the neighbours.
    void Broadcast(Bytes certificate) const;

    /// Take in the certificate @p bytes, which @p isFlooded or not.
    /// @return Null unless it is refused.
    DropReason ReceiveCertificate(const Bytes& bytes, bool isFlooded);

    CertificateCache::Settings m_settings{}; ///< Shared with the cache
    Time m_floodJitter;                      ///< The longest wait before passing one on

    const Station* m_station{nullptr};         ///< The node
    Ptr<const Ledger> m_ledger;                ///< The accounts
    std::function<bool()> m_renews;            ///< Whether the node renews its certificate
    std::unique_ptr<CertificateCache> m_cache; ///< Those of others
    std::optional<Certificate> m_own;          ///< A founder's first is made when it is asked for
    Flooder m_flooder;                         ///< Takes in those of others
    EventId m_application;                     ///< The next request to the operator
    Ptr<UniformRandomVariable> m_random{CreateObject<UniformRandomVariable>()}; ///< Spreads floods

    TracedCallback<> m_adoptTrace;                ///< The node gets a certificate
    TracedCallback<uint32_t, bool> m_verifyTrace; ///< It has checked another's
};

} // namespace ns3::charging

#endif // CHARGING_MEMBERSHIP_H
