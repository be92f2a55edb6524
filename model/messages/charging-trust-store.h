// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRUST_STORE_H
#define CHARGING_TRUST_STORE_H

#include "ns3/charging-signer.h"
#include "ns3/charging-timeout.h"
#include "ns3/traced-callback.h"

#include <functional>
#include <optional>
#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node's own certificate for its broadcasts, and those of the senders that it has verified.
 */
class TrustStore
{
  public:
    static constexpr uint32_t DIGEST_BYTES =
        8; ///< What stands for a certificate, as in ETSI's beacons

    /// Is told why a message ends, or null, and how long the CPU worked for it.
    using Done = std::function<void(DropReason failure, Time spent)>;

    /// Certify the node of @p signer. Each new neighbour goes to @p meetTrace, and the time until
    /// it is trusted to @p trustTrace.
    /// @throws ConfigError if the size of the scheme's certificates is unknown.
    TrustStore(Signer* signer,
               const TracedCallback<>* meetTrace,
               const TracedCallback<Time>* trustTrace);

    /// @return The node's certificate if it is to be @p whole, and else its digest.
    const Bytes& GetCredential(bool whole);

    /// Take note of a frame of the @p sender with that id, for a message that was @p made then.
    void Meet(uint32_t sender, Nanos made);

    /// Tell @p done whether the @p credential, a certificate or a digest, vouches for @p sender. A
    /// new certificate is verified on the CPU, and the sender's further messages wait for that.
    void Require(Ipv4Address sender, const Bytes& credential, const Done& done);

  private:
    /// A sender.
    struct Peer
    {
        Bytes digest;               ///< Of its certificate, once that has held
        std::optional<Nanos> metAt; ///< When it became a neighbour
        std::optional<std::vector<std::function<void()>>> waiting; ///< While the CPU has one
    };

    /// Verify the certificate @p bytes of @p peer, which has the address @p sender, and tell @p
    /// done.
    void Verify(Peer& peer, Ipv4Address sender, const Bytes& bytes, const Done& done);

    Signer* m_signer;                         ///< Not owned: the node owns it
    const TracedCallback<>* m_meetTrace;      ///< A new neighbour
    const TracedCallback<Time>* m_trustTrace; ///< It is trusted
    Bytes m_certificate;                      ///< Made when it is first needed
    bool m_isCertified{true};                 ///< Whether the operator signed it, and not the node
    Bytes m_digest;                           ///< Of that
    std::unordered_map<uint32_t, Peer> m_peers; ///< By node id
};

} // namespace ns3::charging

#endif // CHARGING_TRUST_STORE_H
