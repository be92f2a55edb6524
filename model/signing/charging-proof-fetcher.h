// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PROOF_FETCHER_H
#define CHARGING_PROOF_FETCHER_H

#include "charging-authenticator.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Holds the packets whose signature a node has missed, while it asks for the stubs that they rest
 * on. It asks the neighbour that a packet came from, and the sender. It also answers other nodes.
 */
class ProofFetcher
{
  public:
    /// How far the search for one packet's basis has come.
    enum class Stage : uint8_t
    {
        UNASKED,            ///< The packet has not been held
        NEIGHBOUR_ANSWERED, ///< The sender may still know more
        SENDER_ANSWERED,    ///< There is no more to be had
        UNANSWERED          ///< The time is up
    };

    /// The search for one packet's basis.
    struct Search
    {
        Stage stage{Stage::UNASKED}; ///< How far it has come
        Time start;                  ///< When the packet was first held
    };

    /// What the fetcher needs of the protocol.
    struct Hooks
    {
        std::function<std::unique_ptr<ProtocolHeader>()> createHeader; ///< Makes an empty one
        std::function<DropReason(const Datagram&)> screen; ///< Refuses a stub as it would a packet
        std::function<void(const Datagram&)> acceptSignature; ///< Gets each new, signed stub
    };

    /// Checks a held packet again.
    using Retry = std::function<void(const Search&)>;

    /// Serve the @p authenticator of @p station, with the protocol's @p hooks.
    ProofFetcher(const Station* station, Authenticator* authenticator, Hooks hooks);
    ~ProofFetcher();
    ProofFetcher(const ProofFetcher&) = delete;
    ProofFetcher& operator=(const ProofFetcher&) = delete;

    /// Hold @p datagram from @p neighbour until an answer comes or the time is up, and then call
    /// @p retry. The @p search says what has been tried for it.
    void Hold(const Datagram& datagram, Ipv4Address neighbour, Search search, Retry retry);

    /// Take in the request or answer @p message from @p source.
    /// @return Null unless it is malformed.
    DropReason Receive(Ipv4Address source, const ServiceMessage& message);

  private:
    /// A packet that waits.
    struct Held
    {
        std::optional<Ipv4Address> neighbour; ///< Null once it has answered
        Search search;                        ///< What has been tried
        Retry retry;                          ///< Checks it again
    };

    /// What is missing of one flow.
    struct Inquiry
    {
        std::multimap<uint32_t, Held> held; ///< By sequence number
        uint32_t requests{0};               ///< Since the last answer
        bool isLearning{false};             ///< Whether an answer is on the CPU
        EventId timer;                      ///< The next request
    };

    /// A request, or its answer.
    struct Message : SimpleRefCount<Message>
    {
        Flow flow;                        ///< The packets' flow
        std::vector<uint32_t> sequences;  ///< The packets that it is about
        std::vector<Ptr<Datagram>> stubs; ///< In an answer, ascending
        bool isFromSender{false};         ///< Whether the flow's sender wrote it
    };

    /// Give up the packets of @p flow whose time is up, and ask about the others.
    void Ask(Flow flow);

    /// Answer the @p request of @p asker, that @p way.
    void Answer(const Message& request, Ipv4Address asker, Way way) const;

    /// Check the stubs of @p answer from the one at @p index on, and then retry its packets.
    void Learn(Ptr<const Message> answer, size_t index);

    /// Retry the packets that @p answer is about.
    void Conclude(const Message& answer);

    const Station* m_station;            ///< The node
    Authenticator* m_authenticator;      ///< Checks and keeps stubs
    Hooks m_hooks;                       ///< The protocol's part
    std::map<Flow, Inquiry> m_inquiries; ///< By flow
};

} // namespace ns3::charging

#endif // CHARGING_PROOF_FETCHER_H
