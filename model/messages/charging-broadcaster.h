// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCASTER_H
#define CHARGING_BROADCASTER_H

#include "charging-audience.h"
#include "charging-duplicate-filter.h"
#include "charging-flooder.h"
#include "charging-message-splitter.h"
#include "charging-relay-queue.h"
#include "charging-trust-store.h"

#include "ns3/charging-plain-tag.h"
#include "ns3/charging-signer.h"
#include "ns3/charging-timeout.h"
#include "ns3/net-device.h"

#include <memory>

namespace ns3::charging
{

/**
 * @ingroup charging
 * How far one copy of a broadcast has come. It travels in a tag, and serves measurement alone.
 */
struct Journey
{
    static constexpr const char* NAME = "ns3::charging::JourneyTag"; ///< Of its tag

    uint32_t sender{0};       ///< The id of the node that made the message
    uint32_t number{0};       ///< That node's count, from 1
    uint32_t payloadBytes{0}; ///< Of the application
    uint32_t relays{0};       ///< The nodes that have passed it on
    uint32_t lastNode{0};     ///< The id of the node that sent this copy
    bool isFlood{false};      ///< Whether it is for all nodes
    Nanos created{0};         ///< When its sender made it
    Nanos ready{0};           ///< When the last node was done with it
    Nanos cpuWait{0};         ///< In the queues of CPUs
    Nanos cpu{0};             ///< On those CPUs
    Nanos network{0};         ///< From one node being done with it until the next had it
};

/**
 * @ingroup charging
 * A node's part in signed broadcasts, which travel in frames of their own and without IP. The
 * sender signs, and each node that hears a message verifies it. In a flood each then passes it on
 * once. Install it with BroadcastHelper.
 *
 * @verbatim
   kind (1) | sender (4) | number (4) | payload length (2) | payload |
   signature length (2) | signature of all that comes before |
   with a hop limit: how often it may still be passed on (1) |
   with certificates: length (2) | the certificate or its digest
   @endverbatim
 * The kind has 16 added with a hop limit, and 32 with certificates.
 */
class Broadcaster : public Object
{
  public:
    static constexpr uint16_t ETHERTYPE = 0x88B6;       ///< IEEE's second for experiments
    static constexpr uint32_t SIGNED_HEADER_BYTES = 11; ///< What is signed besides the payload
    static constexpr uint32_t HEADER_BYTES = 13;        ///< All but the payload and the signature

    /// Whom a message is for.
    enum Kind : uint8_t
    {
        BEACON = 1, ///< The neighbours
        FLOOD = 2   ///< All nodes
    };

    /// What all copies of a message have. Its signer is its sender's address.
    struct Content : Claim
    {
        Kind kind{BEACON};  ///< Whom it is for
        uint32_t number{0}; ///< Its sender's count, from 1
        Bytes credential;   ///< Its sender's certificate or the digest of that, if they travel
    };

    /// One copy of a message.
    struct Message : SimpleRefCount<Message>
    {
        Ptr<Content> content; ///< Shared by the hearers of one frame
        std::optional<uint8_t>
            hopsLeft;     ///< How often it may still be passed on, if that is limited
        bool isDue{true}; ///< False for a beacon that has come from beyond the radius
        Journey journey;  ///< Its way so far

        /// @return The address of its sender.
        Ipv4Address GetSender() const;

        /// @return What its sender gave to Send().
        Bytes GetPayload() const;
    };

    /// @internal What the broadcasters of one helper have in common.
    struct Commons
    {
        Audience audience;       ///< Whom messages are for
        Ptr<const Packet> frame; ///< The whole message that was read last
        Message copy;            ///< What it has, for its further hearers
    };

    /// Signature of the Rx and Accept trace sources, which have a @p copy.
    typedef void (*MessageTracedCallback)(const Message& copy);

    /// Signature of the Send, Tx and Hold trace sources, which add a @p count to the @p copy.
    typedef void (*CountTracedCallback)(const Message& copy, int32_t count);

    /// Signature of the Drop trace source, which adds the @p reason to the @p copy.
    typedef void (*DropTracedCallback)(const Message& copy, const char* reason);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Sign and send a message of this @p kind with a @p payload, unless the node is absent.
    /// @throws ConfigError if that has more than 65,535 bytes.
    void Send(Kind kind, const Bytes& payload);

    /// @internal
    /// Listen on @p radio under the name @p address, and sign with @p signer unless that is null.
    /// It shares the @p commons with the other nodes.
    void Attach(Ptr<NetDevice> radio,
                Ipv4Address address,
                Signer* signer,
                std::shared_ptr<Commons> commons);

    /// @return Whether certificates travel with its messages.
    bool SendsCertificates() const
    {
        return m_trust.has_value();
    }

    /// @return The device on which it sends.
    Ptr<NetDevice> GetRadio() const
    {
        return m_radio;
    }

    /// @internal Whether the node is in the network.
    bool isPresent{true};
    /// @internal Whether it passes floods on.
    bool relays{true};
    /// @internal Draws its waits.
    Ptr<UniformRandomVariable> random{CreateObject<UniformRandomVariable>()};

  private:
    void DoDispose() override;

    /// Take the @p frame of the neighbour with this @p address into @p copy.
    /// @return Whether it has a journey. The copy has no content unless a valid message is whole.
    bool Read(const Packet& frame, const Address& address, Message& copy);

    /// A neighbour has broadcast @p frame from @p address.
    void Receive(const Packet& frame, const Address& address);

    /// Add to the journey of @p copy, on which the CPU has @p spent some time, and report any @p
    /// failure.
    void Conclude(Message& copy, DropReason failure, Time spent) const;

    /// Check the credential and the signature of @p copy, and tell @p done whether they hold.
    template <typename Done>
    void Verify(const Ptr<Message>& copy, Done done);

    /// Do an @p operation on the signature of @p copy, and tell @p done whether it goes on.
    template <typename Done>
    void Process(Operation operation, const Ptr<Message>& copy, Done done);

    /// @return Whether @p copy belongs to a flood that this node has accepted or started. Under
    /// managed flooding, the node then keeps its own copy back.
    bool Filter(const Message& copy);

    /// Take in @p copy, whose signature holds.
    void Accept(const Ptr<Message>& copy);

    /// Pass @p copy on, unless another node does first.
    void Manage(const Ptr<Message>& copy);

    /// Give @p copy to the radio after a random wait of at most @p longestWait.
    void Transmit(const Ptr<Message>& copy, Time longestWait);

    Time m_maxJitter;                     ///< The longest wait before a flood is passed on
    bool m_verifiesDuplicates{false};     ///< Whether the duplicate filter comes second
    int32_t m_hopLimit{-1};               ///< For its own floods; negative for none
    bool m_isManaged{false};              ///< Whether a duplicate cancels its copy
    uint32_t m_certificateEvery{0};       ///< Zero if all have all certificates
    std::optional<TrustStore> m_trust;    ///< Otherwise
    std::optional<RelayQueue> m_relaying; ///< For managed flooding
    Ptr<NetDevice> m_radio;               ///< Sends and receives
    Ipv4Address m_address;                ///< The node's name in messages
    Signer* m_signer{nullptr};            ///< Null for messages without signatures
    double m_slowdown{1};                 ///< Of its link
    std::shared_ptr<Commons> m_commons;   ///< Shared with the other nodes
    uint32_t m_nodeId{0};                 ///< Of its node
    uint32_t m_lastNumber{0};             ///< Of its own latest message
    MessageSplitter m_splitter;           ///< For messages that outgrow a frame
    Flooder m_flooder;                    ///< Takes in floods
    DuplicateFilter m_floods;             ///< Those that it has accepted

    TracedCallback<const Message&, int32_t> m_sendTrace;     ///< A message is made
    TracedCallback<const Message&, int32_t> m_txTrace;       ///< A copy goes to the radio
    TracedCallback<const Message&, int32_t> m_holdTrace;     ///< It starts or stops waiting
    TracedCallback<const Message&> m_rxTrace;                ///< It has arrived
    TracedCallback<const Message&> m_acceptTrace;            ///< It is new, and holds
    TracedCallback<const Message&, const char*> m_dropTrace; ///< It ends here
    TracedCallback<> m_meetTrace;                            ///< A new neighbour is heard
    TracedCallback<Time> m_trustTrace;                       ///< Its certificate has held
};

} // namespace ns3::charging

#endif // CHARGING_BROADCASTER_H
