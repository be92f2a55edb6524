// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ROUTE_SIGNER_H
#define CHARGING_ROUTE_SIGNER_H

#include "ns3/charging-signer.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The signatures on a node's route requests and replies, whatever the routing protocol.
 *
 * The originator signs what stays the same on the way. If every hop signs, each node that passes
 * the message on signs all of it too, in the place of the hop before. A *proof* follows the
 message:
 *
 * @verbatim
   originator (4) | its signature: length (2), bytes | the last hop's: length (2), bytes
   @endverbatim
 */
class RouteSigner : public Object
{
  public:
    /// A message that has come.
    struct Arrival
    {
        Bytes fixed;                           ///< What the originator signs
        Bytes whole;                           ///< What a hop signs
        Bytes proof;                           ///< What followed it
        Ipv4Address neighbour;                 ///< Whom it came from
        std::optional<Ipv4Address> originator; ///< Who must have made it, unless any node may
    };

    /// Takes the proof of a message that is ready to go. It is not called if the CPU drops that.
    using Send = std::function<void(const Bytes& proof)>;

    /// Signature of the Drop trace source, which has the @p reason.
    typedef void (*DropTracedCallback)(const char* reason);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Use the node's @p signer, also for the messages of others if it @p signsEveryHop.
    RouteSigner(Signer* signer, bool signsEveryHop);

    /// @return Whether every hop signs.
    bool SignsEveryHop() const;

    /// Sign the @p fixed part of a new message under the node's address @p self, and @p send it.
    void Originate(Ipv4Address self, Bytes fixed, const Send& send);

    /// @p send another's message, which is now @p whole, and whose @p proof has held.
    void PassOn(Bytes whole, const Bytes& proof, const Send& send);

    /// Verify @p arrival, and tell @p done whether it holds.
    void Check(const Arrival& arrival, const std::function<void(bool)>& done);

  private:
    /// Sign @p message, and give @p made the signature.
    void Sign(Bytes message, const Send& made);

    /// Do an @p operation on @p claim, and tell @p done whether the message goes on.
    void Submit(Operation operation,
                const Ptr<Claim>& claim,
                const std::function<void(bool)>& done);

    Signer* m_signer;                        ///< Not owned: the node owns both
    bool m_signsEveryHop;                    ///< Or else only the originator does
    TracedCallback<const char*> m_dropTrace; ///< A message ends here
};

} // namespace ns3::charging

#endif // CHARGING_ROUTE_SIGNER_H
