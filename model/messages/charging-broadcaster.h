// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCASTER_H
#define CHARGING_BROADCASTER_H

#include "charging-duplicate-filter.h"
#include "charging-flooder.h"
#include "charging-message-splitter.h"

#include "ns3/charging-plain-tag.h"
#include "ns3/charging-signer.h"
#include "ns3/charging-timeout.h"
#include "ns3/net-device.h"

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
   signature length (2) | signature of all that comes before
   @endverbatim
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

    /// One copy of a message, whose signer is its sender's address.
    struct Message : Claim
    {
        Kind kind{BEACON};         ///< Whom it is for
        uint32_t number{0};        ///< Its sender's count, from 1
        PlainTag<Journey> journey; ///< Its way so far

        /// @return What its sender gave to Send().
        Bytes GetPayload() const;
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
    /// @p countAudience tells how many nodes a message is for.
    void Attach(Ptr<NetDevice> radio,
                Ipv4Address address,
                Signer* signer,
                std::function<uint32_t(Kind)> countAudience);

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

    /// A neighbour has broadcast @p frame from @p address.
    void Receive(const Packet& frame, const Address& address);

    /// Do an @p operation on the signature of @p copy, and tell @p done whether it goes on.
    template <typename Done>
    void Process(Operation operation, const Ptr<Message>& copy, Done done);

    /// @return Whether @p copy belongs to a flood that this node has accepted or started.
    bool IsDuplicate(const Message& copy) const;

    /// Take in @p copy, whose signature holds.
    void Accept(const Ptr<Message>& copy);

    /// Give @p copy to the radio after a random wait of at most @p longestWait.
    void Transmit(const Ptr<Message>& copy, Time longestWait);

    Time m_maxJitter;                              ///< The longest wait before a flood is passed on
    bool m_verifiesDuplicates{false};              ///< Whether the duplicate filter comes second
    Ptr<NetDevice> m_radio;                        ///< Sends and receives
    Ipv4Address m_address;                         ///< The node's name in messages
    Signer* m_signer{nullptr};                     ///< Null for messages without signatures
    double m_slowdown{1};                          ///< Of its link
    std::function<uint32_t(Kind)> m_countAudience; ///< For a message that is made now
    uint32_t m_lastNumber{0};                      ///< Of its own latest message
    MessageSplitter m_splitter;                    ///< For messages that outgrow a frame
    Flooder m_flooder;                             ///< Takes in floods
    DuplicateFilter m_floods;                      ///< Those that it has accepted

    TracedCallback<const Message&, int32_t> m_sendTrace;     ///< A message is made
    TracedCallback<const Message&, int32_t> m_txTrace;       ///< A copy goes to the radio
    TracedCallback<const Message&, int32_t> m_holdTrace;     ///< It starts or stops waiting
    TracedCallback<const Message&> m_rxTrace;                ///< It has arrived
    TracedCallback<const Message&> m_acceptTrace;            ///< It is new, and holds
    TracedCallback<const Message&, const char*> m_dropTrace; ///< It ends here
};

} // namespace ns3::charging

#endif // CHARGING_BROADCASTER_H
