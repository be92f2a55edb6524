// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MESSAGE_SIGNER_H
#define CHARGING_MESSAGE_SIGNER_H

#include "charging-keyring.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-loss.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Signs and verifies a node's routing messages and broadcasts, in the queue of its one CPU.
 */
class MessageSigner : public Object
{
  public:
    /// How an operation has ended.
    struct Outcome
    {
        DropReason failure{nullptr}; ///< Null if the message goes on
        Time spent;                  ///< On the CPU, without the wait for it
        Bytes signature;             ///< If one was made
    };

    /// Is called exactly once, and at once if the CPU has no room.
    using Done = std::function<void(const Outcome&)>;

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Serve the node @p nodeId, which has this @p cpu and its keys on @p keyring.
    MessageSigner(uint32_t nodeId, Cpu* cpu, Ptr<Keyring> keyring);

    /// Sign @p message under the label @p name, and call @p done.
    void Sign(const char* name, Bytes message, const Done& done);

    /// Check @p claim under the label @p name, and call @p done.
    void Verify(const char* name, Keyring::Claim claim, const Done& done);

    /// Count a message that is dropped for @p reason outside those two.
    void Refuse(DropReason reason);

    bool isForger{false};        ///< Whether SetForger has made its signatures worthless
    bool behaviourForges{false}; ///< Whether its present behaviour has

    /// @return The keys of all nodes.
    const Keyring& GetKeyring() const;

    /// @return The scheme's row in this node's table.
    const Cost& GetCost() const;

    /// @return The messages that it has dropped, by reason.
    const std::map<std::string, uint64_t>& GetRefused() const;

  private:
    /// Queue an @p operation on @p bytes under the label @p name. @p act gives the outcome for
    /// @p done.
    void Submit(const char* name,
                Operation operation,
                uint32_t bytes,
                std::function<Outcome()> act,
                const Done& done);

    /// Count the failure in @p outcome, if any, and call @p done.
    void Conclude(const Outcome& outcome, const Done& done);

    uint32_t m_nodeId;                         ///< The node
    Cpu* m_cpu;                                ///< Not owned: the node owns both
    Ptr<Keyring> m_keyring;                    ///< The keys of all nodes
    Cost m_cost;                               ///< The scheme's row
    std::map<std::string, uint64_t> m_refused; ///< By reason
};

} // namespace ns3::charging

#endif // CHARGING_MESSAGE_SIGNER_H
