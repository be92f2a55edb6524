// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCASTER_H
#define CHARGING_BROADCASTER_H

#include "charging-duplicate-filter.h"
#include "charging-journey.h"
#include "charging-message-signer.h"
#include "charging-message-splitter.h"
#include "charging-waiting-copies.h"

#include "ns3/charging-plain-tag.h"
#include "ns3/net-device.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node's part in signed broadcasts, which travel in frames of their own and without IP. The
 sender
 * signs, and each node that hears a message verifies it. In a flood each then passes it on once.
 *
 * @verbatim
   kind (1) | sender (4) | number (4) | payload length (2) | payload |
   signature length (2) | signature of all that comes before
   @endverbatim
 */
class Broadcaster : public Object
{
  public:
    /// The second of IEEE's EtherTypes for experiments.
    static constexpr uint16_t ETHERTYPE = 0x88B6;

    /// What is signed besides the payload.
    static constexpr uint32_t SIGNED_HEADER_BYTES = 11;

    /// All but the payload and the signature.
    static constexpr uint32_t HEADER_BYTES = SIGNED_HEADER_BYTES + 2;

    /// Whom a message is for.
    enum Kind : uint8_t
    {
        BEACON = 1, ///< The neighbours
        FLOOD = 2   ///< All nodes
    };

    /// What becomes of a copy at this node.
    enum class Step : uint8_t
    {
        HEAR,    ///< It has arrived whole
        HOLD,    ///< It starts to wait for the CPU, or for its turn to be passed on
        RELEASE, ///< That wait is over
        ACCEPT,  ///< It is new, and its signature holds
        SEND     ///< It is given to the radio
    };

    /// What it needs of the node, and where it reports.
    struct Host
    {
        Ptr<NetDevice> radio;            ///< Sends and receives
        Ipv4Address address;             ///< The node's name in messages
        MessageSigner* signer{nullptr};  ///< Null for messages without signatures
        bool verifiesDuplicates{false};  ///< Whether the duplicate filter comes second
        bool relays{true};               ///< Whether it passes floods on
        std::function<bool()> isPresent; ///< Whether the node is in the network
        std::function<void(Step, const Journey&, uint32_t bytes)> report; ///< Hears each step
        std::function<void(const Journey&, DropReason, bool isOwn)> drop; ///< A copy is lost
    };

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Start to listen on the radio of @p host.
    void Attach(Host host);

    /// Sign and send a message of this @p kind with a payload of @p bytes, which reports call
    /// @p number.
    void Send(Kind kind, uint32_t bytes, uint32_t number);

    /**
     * @param stream The first random stream to use.
     * @return How many were used.
     */
    int64_t AssignStreams(int64_t stream);

  private:
    /// One copy of a message.
    struct Copy : SimpleRefCount<Copy>
    {
        Kind kind{BEACON};         ///< Whom it is for
        uint32_t number{0};        ///< Its sender's count
        Keyring::Claim claim;      ///< Its sender, its signed part and the signature
        PlainTag<Journey> journey; ///< Its way so far

        /// Add the time since it came to its journey, of which the CPU has @p spent a part on it.
        void Account(Time spent);
    };

    void DoDispose() override;

    /// A neighbour has broadcast @p frame from @p address.
    void Receive(Ptr<NetDevice>,
                 Ptr<const Packet> frame,
                 uint16_t,
                 const Address& address,
                 const Address&,
                 NetDevice::PacketType);

    /// Verify @p copy, unless the duplicate filter comes first and knows it.
    void Consider(Ptr<Copy> copy);

    /// @return Whether @p copy belongs to a flood that this node has accepted or started.
    bool IsDuplicate(const Copy& copy);

    /// Take in @p copy, whose signature holds.
    void Accept(Ptr<Copy> copy);

    /// Transmit the held @p copy after a random wait of at most @p longestWait.
    void Release(Ptr<Copy> copy, Time longestWait);

    /// Give @p copy to the radio.
    void Transmit(const Copy& copy);

    Host m_host;                ///< The node
    Time m_maxJitter;           ///< The longest wait before a flood is passed on
    uint32_t m_lastNumber{0};   ///< Of its own latest message
    MessageSplitter m_splitter; ///< For messages that outgrow a frame
    WaitingCopies m_waiting;    ///< Of floods that are being verified
    DuplicateFilter m_floods;   ///< Those that it has accepted
    double m_slowdown{1};       ///< Of its link
    Ptr<UniformRandomVariable> m_random{CreateObject<UniformRandomVariable>()}; ///< Draws jitter
};

} // namespace ns3::charging

#endif // CHARGING_BROADCASTER_H
