// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_AUTHENTICATOR_H
#define CHARGING_AUTHENTICATOR_H

#include "charging-flow-guard.h"
#include "charging-signing-policy.h"
#include "charging-stub-archive.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Signs the flows that start at a node, and verifies those that pass or end there. It numbers
 * packets, signs every l-th, refuses replays and free riders, and says what that costs the CPU.
 */
class Authenticator
{
  public:
    /// The rules, which are attributes of Protocol.
    struct Settings
    {
        uint32_t signEvery{1};          ///< l
        int32_t tolerance{-1};          ///< s, or -1 for the default
        uint32_t replayWindow{1};       ///< How far packets may be reordered
        bool relaysVerify{true};        ///< Whether relays check signatures
        bool destinationVerifies{true}; ///< Whether the destination does

        /// @return The tolerance s in effect.
        int32_t GetTolerance() const;
    };

    /// Where work is reported, which are trace sources of Protocol.
    struct Traces
    {
        const TracedCallback<Ptr<const Packet>, Time>* sign;         ///< Data signed
        const TracedCallback<Ptr<const Packet>, Time, bool>* verify; ///< Data verified
        const TracedCallback<Ptr<const Packet>, Time>* hash;         ///< Data hashed
    };

    /// What a protocol asks for each packet.
    struct Demands
    {
        bool usesSignatures;  ///< If not, the protocol itself refuses what is not authentic
        uint32_t hashes;      ///< How many keyed hashes the node computes
        uint32_t hashedBytes; ///< The input of all of them
    };

    /// One node's check of one packet.
    struct Check
    {
        bool verifies;     ///< False if the node takes the packet on trust
        bool isVouchedFor; ///< Whether the packet, if it passes, is known to be the sender's
        Effort signature;  ///< For the signature
        Effort hashes;     ///< For the keyed hash and the proof
    };

    /// Work for @p station under its @p policy and @p settings, which their owner may change, and
    /// report to @p traces.
    Authenticator(const Station* station,
                  SigningPolicy* policy,
                  const Settings* settings,
                  Traces traces);

    /// Tell the policy that l has changed.
    void NotifySignEvery();

    /// Give @p datagram its flow's next number, and decide by @p demands whether it is signed.
    void Number(Datagram& datagram, const Demands& demands);

    /// Use up that number of @p flow, for a packet that in the end @p isSigned or not.
    void UseNumber(const Flow& flow, bool isSigned);

    /// @return The CPU's work to sign @p datagram by @p demands, after which it is @p sealed.
    Cpu::Work Seal(Ptr<Datagram> datagram, const Demands& demands, std::function<void()> sealed);

    /// @return Why @p datagram, under @p demands, is a replay or a free ride; null if it is
    /// neither.
    DropReason Screen(const Datagram& datagram, const Demands& demands);

    /// @return The check of the screened @p datagram by @p demands, at a node that @p isRelay or
    /// not.
    Check PlanCheck(const Datagram& datagram, const Demands& demands, bool isRelay);

    /// @return The joules that a relay's check of a packet like @p datagram takes by @p demands.
    /// Each packet bears its share of the signed ones.
    double ExpectJoules(const Datagram& datagram, const Demands& demands) const;

    /// The CPU has done the @p check of @p datagram.
    /// @return Null if the packet is accepted.
    DropReason Verify(Datagram& datagram, const Check& check);

    /// @return Whether @p datagram, which was refused for @p reason, may only lack its basis.
    bool MayLackBasis(const Datagram& datagram, DropReason reason);

    /// @return The stubs that this node can give to others.
    const StubArchive& GetArchive() const;

    /// @return Whether a node that @p isRelay or not checks signatures.
    bool Verifies(bool isRelay) const;

    /// Take in the fetched @p stub, which a node that @p isRelay or not has spent the time for.
    /// @return Whether it holds.
    bool AcceptStub(const Datagram& stub, bool isRelay);

  private:
    /// The sender's side of a flow.
    struct Counter
    {
        uint32_t lastSequence{0}; ///< Of the latest packet
        uint32_t lastSigned{0};   ///< Of the latest signed one
    };

    /// @return The same as Seal(), for a @p datagram that has its proof.
    Cpu::Work Sign(Ptr<Datagram> datagram, const Demands& demands, std::function<void()> sealed);

    /// Check the signature, which took @p cost, and the proof of @p datagram.
    /// @return Null if they hold.
    DropReason CheckSignatureAndProof(Datagram& datagram, Time cost);

    /// @return Whether @p datagram, if it passes its checks by @p demands, is the sender's.
    bool IsVouchedFor(const Datagram& datagram, const Demands& demands) const;

    /// @return The effort for one packet's keyed hashes under @p demands.
    Effort DrawKeyedHash(const Demands& demands) const;

    /// Keep the stub of @p datagram, if other packets rest on it.
    void Archive(const Datagram& datagram);

    /// Now and then, forget what only the old packets of idle flows could need.
    void ThinIdleFlows();

    /// @return The guard of @p flow.
    FlowGuard& GetGuard(const Flow& flow);

    const Station* m_station;                               ///< The node
    SigningPolicy* m_policy;                                ///< Not owned: the node owns it
    const Settings* m_settings;                             ///< The rules
    Traces m_traces;                                        ///< Where to report
    std::map<Flow, Counter> m_counters;                     ///< Flows that start here
    std::map<Flow, FlowGuard> m_guards;                     ///< Flows that pass or end here
    std::pair<const Flow, FlowGuard>* m_lastGuard{nullptr}; ///< The next packet mostly needs it too
    StubArchive m_archive;                                  ///< Of both kinds of flow
    Time m_nextThinning;                                    ///< When idle flows are next looked for
};

} // namespace ns3::charging

#endif // CHARGING_AUTHENTICATOR_H
