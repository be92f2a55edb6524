// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SIGNER_H
#define CHARGING_SIGNER_H

#include "charging-registry.h"

#include "ns3/charging-cpu.h"

namespace ns3::charging
{

/// A signature, and what it claims.
struct Claim : SimpleRefCount<Claim>
{
    virtual ~Claim() = default;

    /// That @p who has signed @p what with this @p evidence.
    explicit Claim(Ipv4Address who = {}, Bytes what = {}, Bytes evidence = {})
        : signer(who),
          message(std::move(what)),
          signature(std::move(evidence))
    {
    }

    Ipv4Address signer; ///< Who is said to have signed
    Bytes message;      ///< What
    Bytes signature;    ///< The evidence
};

/**
 * @ingroup charging
 * Signs and verifies for one node of one Registry, at the cost that its CPU's table gives. Charging
 * has one for its flows. Routing messages and broadcasts share the one that is aggregated to the
 * node.
 */
class Signer : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Serve the node @p nodeId of @p keys, which has this @p processor.
    Signer(Cpu* processor, Ptr<const Registry> keys, uint32_t nodeId);

    /// @return What an @p operation on @p bytes takes this time.
    Effort Draw(Operation operation, uint32_t bytes) const;

    /// @return The signature of @p message, for a caller that spends the time itself.
    Bytes Sign(const Bytes& message);

    /**
     * Sign or verify in the CPU's queue.
     * @param name The label of the work.
     * @param operation Whether the signature of the claim is to be made or checked.
     * @param claim The message.
     * @param done Is called once, with null and the time on the CPU, or with why the message ends.
     */
    template <typename Done>
    void Submit(const char* name, Operation operation, const Ptr<Claim>& claim, Done done)
    {
        cpu->RequireEnergy(*cost);
        cpu->Perform(
            name,
            [this, operation, bytes = claim->message.size()] { return Draw(operation, bytes); },
            [this, operation, claim, done](DropReason failure, Time spent) {
                done(failure ? failure : Apply(operation, *claim), spent);
            });
    }

    Cpu* cpu;                     ///< Not owned: the node owns both
    Ptr<const Registry> registry; ///< The keys of all nodes
    const Member* self;           ///< This node
    const Cost* cost;             ///< The scheme's row in its table
    bool isForger{false};         ///< Whether SetForger has made its signatures worthless
    bool isCertified{true};       ///< Whether the operator vouches for its key
    bool behaviourForges{false};  ///< Whether its present behaviour has

  private:
    /// Do the @p operation on @p claim.
    /// @return Why the message ends, if it does.
    DropReason Apply(Operation operation, Claim& claim);

    Ptr<const CostTable> m_table; ///< Keeps that row
    Ptr<KeyPair> m_forgersKeys;   ///< Those of no member; made when they are first needed
};

} // namespace ns3::charging

#endif // CHARGING_SIGNER_H
