// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PROTOCOL_H
#define CHARGING_PROTOCOL_H

#include "charging-access-point.h"
#include "charging-behaviour.h"
#include "charging-datagram.h"
#include "charging-flow-guard.h"
#include "charging-operator.h"
#include "charging-path.h"

#include "ns3/charging-cpu.h"
#include "ns3/ipv4-header.h"
#include "ns3/node.h"

#include <map>

namespace ns3::charging
{

class Membership;
class SigningPolicy;
class Uplink;

/**
 * @ingroup charging
 * One node's side of a charging protocol.
 *
 * This class numbers packets, signs every l-th, verifies, refuses replays and free riders, charges
 * the CPU, and uploads reports. A protocol adds its header and its operator, and says what the
 * sender, a relay and the destination do with a packet.
 */
class Protocol : public Object
{
  public:
    /**
     * Signature of the Sign, Hash and ControlWork trace sources.
     * @param packet The segment or control message.
     * @param cost The CPU time just spent on it.
     */
    typedef void (*WorkTracedCallback)(Ptr<const Packet> packet, Time cost);

    /**
     * Signature of the Verify trace source.
     * @param segment The segment.
     * @param cost The CPU time just spent on it.
     * @param valid Whether the signature was good.
     */
    typedef void (*VerifyTracedCallback)(Ptr<const Packet> segment, Time cost, bool valid);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /**
     * Called on the first node's instance.
     * @param registry The members.
     * @param ledger The accounts.
     * @return The network's operator, with this instance's prices.
     */
    virtual Ptr<Operator> CreateOperator(Ptr<const Registry> registry,
                                         Ptr<Ledger> ledger) const = 0;

    /// @throws ConfigError if the attributes contradict each other.
    virtual void Validate() const;

    /// @return Whether prices are per byte, not per packet.
    virtual bool PricesBytes() const;

    /// @return What the sender pays for @p datagram, as far as a relay can tell.
    virtual MicroCredits GetPrice(const Datagram& datagram) const = 0;

    /// @return Whether senders sign. If not, Screen() alone must refuse what is not authentic.
    virtual bool UsesSignatures() const;

    /// @return Whether nothing is left that should still be confirmed.
    virtual bool IsIdle() const;

    /// A relay is about to send @p datagram, which has no fixed path, to @p nextHop. @return Null
    /// to go on.
    virtual DropReason ScreenHop(const Datagram& datagram, Ipv4Address nextHop);

    /// @return This node.
    const Member& GetSelf() const;

    /// @return The members.
    const Registry& GetRegistry() const;

    /// @return Whether @p address is one of this node's.
    bool IsOwn(Ipv4Address address) const;

    /// @return This node's opening balance and earnings, as of the last settlement that it knows
    /// of.
    MicroCredits GetFunds() const;

    /// @return l, the packets per signature.
    uint32_t GetSignEvery() const;

    /// @return The tolerance s in effect.
    int32_t GetTolerance() const;

    /// Store @p report for the next upload. @return False if there is no room.
    bool File(Ptr<Report> report);

    /// Send the uncharged @p message of the protocol's own @p type to @p destination.
    void SendControl(Ipv4Address destination, uint8_t type, Ptr<Packet> message);

    /// @return The traffic that this node expects the operator to bill.
    Usage GetBillable() const;

    /// @return Whether bare TCP acknowledgements travel uncharged.
    bool ExemptsAcks() const;

    /**
     * @internal
     * @param node The node, with a Cpu, a Layer, a SigningPolicy, an Uplink and maybe a Membership.
     * @param registry The members, this node among them.
     * @param networkOperator Where reports go.
     */
    void Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Operator> networkOperator);

    /// @internal @return The CPU's work to number and sign @p datagram, after which it is @p
    /// sealed.
    Cpu::Work Seal(Ptr<Datagram> datagram, std::function<void()> sealed);

    /// @internal @return The packet of @p flow that is @p header and @p rest; null if it is
    /// malformed.
    Ptr<Datagram> Parse(const Flow& flow, ChargingHeader header, Ptr<Packet> rest) const;

    /// @internal Queue @p datagram for its checks, after which it is @p accepted or dropped.
    void Admit(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted);

    /// @internal Take in the control or service @p message that came under @p ip and @p header.
    void HandleMessage(const Ipv4Header& ip, const ChargingHeader& header, Ptr<Packet> message);

  protected:
    /// @return How this node behaves.
    Behaviour& GetBehaviour() const;

    /// @return The path that a packet of this node for @p destination would take now.
    Path FindPath(Ipv4Address destination) const;

    /// Spend an @p operation on @p message on the CPU, apart from data, and then call @p done.
    void WorkOnControl(Operation operation,
                       const Header& message,
                       std::function<void()> done) const;

    /// Call @p next once this node holds the certificate of @p subject, or else drop @p message.
    void RequireCertificate(const Member& subject,
                            Ptr<const Packet> message,
                            std::function<void()> next);

    Usage m_billable; ///< The traffic that this node expects the operator to bill

  private:
    /// @return The number that marks the protocol's packets.
    virtual uint8_t GetNumber() const = 0;

    /// @return An empty header of the protocol.
    virtual std::unique_ptr<ProtocolHeader> CreateHeader() const = 0;

    /// The sender fills in its header of @p datagram, and may set isSigned. @return Null to send.
    virtual DropReason Originate(Datagram& datagram) = 0;

    /// Checks of @p datagram that save a verification if they fail. @return Null to go on.
    virtual DropReason Screen(const Datagram& datagram) const;

    /// A relay has accepted @p datagram and is about to forward it.
    virtual void Relay(Datagram& datagram) = 0;

    /// The destination has accepted @p datagram.
    virtual void Deliver(const Datagram& datagram) = 0;

    /// A control @p message of @p type has come from @p source. @return Null unless it is refused.
    virtual DropReason ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message);

    /// @return The input size of the keyed hash that sender and relays compute per packet, if any.
    virtual uint32_t GetHashedBytes() const;

    /// @param tolerance s, or -1 for the default.
    void SetTolerance(int32_t tolerance);

    /// @return The guard of @p flow.
    FlowGuard& GetGuard(const Flow& flow);

    /// The simulation begins.
    void Start();

    /// Give @p datagram its headers, and decide whether it is signed. @return Null to send.
    DropReason Number(Datagram& datagram);

    /// @return The CPU's work to sign @p datagram, which has its proof; then it is @p sealed.
    Cpu::Work Sign(Ptr<Datagram> datagram, std::function<void()> sealed);

    /// @return The CPU's work to check @p datagram, after which it is @p accepted or dropped.
    Cpu::Work Check(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted);

    /// @return Whether @p datagram, if it passes its checks, is known to be the sender's.
    bool IsVouchedFor(const Datagram& datagram) const;

    /// Check the signature, which took @p cost, and the proof of @p datagram. @return Null if they
    /// hold.
    DropReason Authenticate(Datagram& datagram, Time cost);

    /// Do this node's part for @p datagram, as a relay if it @p isRelay. @return Null to pass it
    /// on.
    DropReason Accept(Datagram& datagram, bool isRelay);

    /// @return The effort for one packet's keyed hash.
    Effort DrawKeyedHash();

    /// Take in @p message from @p source, which @p isFlooded or not. @return Null unless it is
    /// refused.
    DropReason ReceiveService(const Member& source, const ServiceMessage& message, bool isFlooded);

    /// The sender's side of a flow.
    struct Counter
    {
        uint32_t lastSequence{0}; ///< Of the latest packet
        uint32_t lastSigned{0};   ///< Of the latest signed one
    };

    uint32_t m_signEvery{1};          ///< l
    int32_t m_tolerance{-1};          ///< s, or -1 for the default
    uint32_t m_replayWindow{1};       ///< How far packets may be reordered
    bool m_exemptAcks{false};         ///< Whether bare TCP acknowledgements are free
    bool m_relaysVerify{true};        ///< Whether relays check signatures
    bool m_destinationVerifies{true}; ///< Whether the destination does
    Time m_reportDelay;               ///< How long reports collect

    Station m_station;                     ///< What the node's parts share
    SigningPolicy* m_policy{nullptr};      ///< Not owned: the node owns both
    Uplink* m_uplink{nullptr};             ///< Likewise
    Membership* m_membership{nullptr};     ///< Likewise; null if certificates are pre-installed
    AccessPoint m_accessPoint{&m_station}; ///< Used if this node is the one
    std::map<Flow, Counter> m_counters;    ///< Flows that start here
    std::map<Flow, FlowGuard> m_guards;    ///< Flows that pass or end here

    TracedCallback<Ptr<const Packet>, Time> m_signTrace;         ///< Data signed
    TracedCallback<Ptr<const Packet>, Time, bool> m_verifyTrace; ///< Data verified
    TracedCallback<Ptr<const Packet>, Time> m_hashTrace;         ///< Data hashed
    TracedCallback<Ptr<const Packet>, Time> m_controlWorkTrace;  ///< Control message worked on
    TracedCallback<Ptr<const Packet>> m_controlTxTrace;          ///< Control message sent
};

} // namespace ns3::charging

#endif // CHARGING_PROTOCOL_H
