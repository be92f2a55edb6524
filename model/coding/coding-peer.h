// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_PEER_H
#define CODING_PEER_H

#include "coding-costs.h"
#include "coding-generation.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-loss.h"
#include "ns3/node.h"
#include "ns3/socket.h"

namespace ns3::charging::drop
{
constexpr DropReason POLLUTED = "polluted"; ///< A coded block is not what the source sent
}

namespace ns3::charging::coding
{

/**
 * One node of a coded stream: its source, a relay or its destination. Blocks are UDP broadcasts,
 * and every operation waits its turn on the node's Cpu.
 *
 * A node takes blocks only from nodes that are nearer to the source. A relay answers each new one
 * with a fresh combination of all that it holds. Nothing is acknowledged or repeated.
 */
class Peer : public Object
{
  public:
    /// Signature of the Decode trace source: the number of a @p generation, and its @p data.
    typedef void (*DecodeTracedCallback)(uint32_t generation, const Bytes& data);

    /// Signature of the Discard trace source. The @p reason is "polluted", "malformed" or
    /// "cpu-queue-full".
    typedef void (*DiscardTracedCallback)(const char* reason);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Aggregate this to @p node, which has an IPv4 stack, and give that a Cpu with @p costs unless
    /// it has one. All nodes of a stream share its @p parameters and @p protection.
    void Install(Ptr<Node> node,
                 const Parameters& parameters,
                 Ptr<Protection> protection,
                 Costs costs);

    /// As the source, send @p data, which is m blocks, as the next generation, one block every
    /// @p interval.
    void Send(const Bytes& data, Time interval);

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

  private:
    void DoDispose() override;

    /// A packet waits at @p socket.
    void Receive(Ptr<Socket> socket);

    /// Queue @p job.
    void Submit(Cpu::Job job);

    /// @return The effort of the operation @p cost, on @p blocks blocks if it is for all m of them.
    Effort Draw(const Cost& cost, std::optional<size_t> blocks = {}) const;

    /// @return The work to check and keep @p block.
    Cpu::Work Admit(const Block& block);

    /// Queue the sending of a combination of @p generation.
    void PlanCombination(uint32_t generation);

    /// @return A random combination of @p generation, or none if nothing clean is held; adds to
    /// @p effort.
    std::optional<Block> Mix(uint32_t generation, Effort& effort);

    /// @return The blocks and spares of @p held that pass the check one by one; adds to @p effort.
    Generation Sift(const Generation& held, Effort& effort);

    /// @return The work to decode @p generation, if it is complete and clean.
    Cpu::Work Finish(uint32_t generation);

    /// Send @p block to the neighbours.
    void Broadcast(Block block);

    uint32_t m_distance{0};      ///< From the source, in hops
    bool m_isDestination{false}; ///< Whether it decodes instead of forwarding
    bool m_pollutes{false};      ///< Whether it alters what it sends
    uint32_t m_extraBlocks{0};   ///< What the source sends beyond m
    Time m_jitter;               ///< The longest wait of a relay

    Parameters m_parameters;                      ///< Those of the stream
    Ptr<Protection> m_protection;                 ///< Shared by all nodes
    Costs m_costs;                                ///< This node's
    Cpu* m_cpu{nullptr};                          ///< Not owned: the node owns both
    Ptr<Socket> m_socket;                         ///< Sends and receives
    std::map<uint32_t, Generation> m_generations; ///< The latest few
    uint32_t m_nextGeneration{0};                 ///< Of the source
    Ptr<UniformRandomVariable> m_weights{CreateObject<UniformRandomVariable>()}; ///< Draws weights
    Ptr<UniformRandomVariable> m_waits{CreateObject<UniformRandomVariable>()}; ///< Draws the jitter

    TracedCallback<Ptr<const Packet>> m_txTrace;          ///< A block is sent
    TracedCallback<const char*> m_discardTrace;           ///< One is given up
    TracedCallback<uint32_t, const Bytes&> m_decodeTrace; ///< A generation is decoded
};

} // namespace ns3::charging::coding

#endif // CODING_PEER_H
