// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_VERIFIER_H
#define CHARGING_VERIFIER_H

#include "ns3/charging-datagram.h"
#include "ns3/charging-key-pair.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Checks the signatures of a network's packets. Each node on a route pays simulated time for its
 * check, but the host only compares bytes once it has found them good.
 */
class Verifier
{
  public:
    /**
     * @param keys The sender's keys.
     * @param datagram A signed packet, whose digest is filled in.
     * @return Whether its signature is good.
     */
    bool Verify(KeyPair& keys, Datagram& datagram);

    /// @return The SHA-256 of the segment of @p datagram.
    Digest Hash(const Datagram& datagram);

  private:
    /// A segment that has been hashed.
    struct Hashed
    {
        Bytes segment;   ///< Empty if there is none yet
        Digest digest{}; ///< Its digest
    };

    /// A packet whose signature was good.
    struct Known
    {
        const KeyPair* keys{nullptr}; ///< Its sender's
        Bytes message;                ///< What was signed
        Bytes signature;              ///< The signature
    };

    std::vector<Known> m_known;     ///< The latest, by flow and sequence number
    std::vector<Hashed> m_byPacket; ///< Likewise
    std::vector<Hashed> m_byFlow;   ///< The latest of each flow, whose next is often the same
    Bytes m_segment;                ///< Reused, so that reading one allocates nothing
};

} // namespace ns3::charging

#endif // CHARGING_VERIFIER_H
