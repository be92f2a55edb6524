// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PROTOCOL_H
#define CHARGING_PROTOCOL_H

#include "charging-behaviour.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-authenticator.h"
#include "ns3/charging-datagram.h"
#include "ns3/charging-operator.h"
#include "ns3/charging-path.h"
#include "ns3/charging-services.h"
#include "ns3/ipv4-header.h"
#include "ns3/node.h"

#include <memory>

namespace ns3::charging
{

/// What a relay earns for a packet that arrives.
struct RelayPay
{
    MicroCredits perPacket{0}; ///< Whatever its size
    MicroCredits perByte{0};   ///< Of application payload
};

/// The keyed hashes that a node computes for one packet.
struct Hashing
{
    uint32_t count{0}; ///< How many
    uint32_t bytes{0}; ///< The input of all of them
};

/**
 * @ingroup charging
 * One node's side of a charging protocol.
 *
 * A protocol adds its header and its operator, and says what the sender, a relay and the
 * destination do with a packet. The virtual functions are its hooks, and the others are what it may
 * call. Signatures, replay protection, the CPU and uploads are taken care of.
 */
class Protocol : public Object
{
  public:
    /// Signature of the Sign, Hash and ControlWork trace sources: the CPU time @p cost has just
    /// been spent on @p packet, which is a segment or a control message.
    typedef void (*WorkTracedCallback)(Ptr<const Packet> packet, Time cost);

    /// Signature of the Verify trace source: the CPU time @p cost has just been spent on
    /// @p segment, whose signature is @p valid or not.
    typedef void (*VerifyTracedCallback)(Ptr<const Packet> segment, Time cost, bool valid);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @return The network's operator, with this instance's prices, for @p registry and @p ledger.
    /// It is asked for at Install, and again when the simulation starts if an attribute of the
    /// subclass has changed since. Declare the attributes that it reads with
    /// MakeNetworkWideAccessor().
    virtual Ptr<Operator> CreateOperator(Ptr<const Registry> registry,
                                         Ptr<Ledger> ledger) const = 0;

    /// @throws ConfigError if the attributes contradict each other.
    virtual void Validate() const;

    /// @return Whether prices are per byte, not per packet.
    virtual bool PricesBytes() const;

    /// @return What the sender pays for @p datagram, as far as a relay can tell.
    virtual MicroCredits GetPrice(const Datagram& datagram) const = 0;

    /// @return What this node earns as a relay. Rational nodes and routing by price need that.
    virtual std::optional<RelayPay> GetRelayPay() const;

    /// @return The joules that this node expects to spend on checking @p datagram and sending it
    /// on.
    double ExpectRelayJoules(const Datagram& datagram) const;

    /// @return Whether senders sign. If not, Screen() alone must refuse what is not authentic.
    virtual bool UsesSignatures() const;

    /// @return Whether nodes are paid through reports. If not, they pay each other and upload
    /// nothing.
    virtual bool ReportsToOperator() const;

    /// @return Whether all data goes through the access point. The hooks then see two flows, one to
    /// it and one from it, and ChargingHeader::ends has the true ends.
    virtual bool RoutesThroughAccessPoint() const;

    /// The accounts are being brought up to date. Pay what is still owed.
    virtual void CloseAccounts();

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    virtual int64_t AssignStreams(int64_t stream);

    /// @return Whether nothing is left that should still be confirmed.
    virtual bool IsIdle() const;

    /// A relay is about to send @p datagram, which has no fixed path, to @p nextHop.
    /// @return Null to go on.
    virtual DropReason ScreenHop(const Datagram& datagram, Ipv4Address nextHop);

    /// ScreenHop() has refused @p datagram, for the first time at @p since.
    /// @return Whether the protocol holds it, to have @p retry route and screen it anew. If not, it
    /// is dropped.
    virtual bool Detain(const Datagram& datagram, Time since, std::function<void()> retry);

    /// This node's own stack or radio has given up on @p packet, which may be any packet at all.
    virtual void NotifyLoss(const Packet& packet);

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

    /// Store @p report for the next upload.
    /// @return False if there is no room.
    bool File(Ptr<Report> report);

    /// Send the uncharged @p message of the protocol's own @p type to @p destination, that
    /// @p way.
    void SendControl(Ipv4Address destination,
                     uint8_t type,
                     Ptr<Packet> message,
                     Way way = Way::ROUTED);

    /// @return The traffic that this node expects the operator to bill.
    Usage GetBillable() const;

    /// @return Whether bare TCP acknowledgements travel uncharged.
    bool ExemptsAcks() const;

    /// @internal
    /// What a protocol works with. The node owns all that is not counted by a Ptr.
    struct Parts
    {
        Host* host;                    ///< The node
        uint32_t nodeId;               ///< Its number in the registry
        Ptr<const Registry> registry;  ///< The members
        Ptr<Operator> networkOperator; ///< Where reports go
        SigningPolicy* policy;         ///< How one signature serves l packets
        Uplink* uplink;                ///< The line to the operator
        Membership* membership;        ///< Null if certificates are installed beforehand
    };

    /// @internal
    /// Work with @p parts, from the next event on.
    void Attach(const Parts& parts);

    /// @internal
    /// @param networkOperator Takes the place of the one that was attached.
    void SetOperator(Ptr<Operator> networkOperator);

    /// @internal
    /// @param behaviour How the node behaves from now on.
    void SetBehaviour(Ptr<Behaviour> behaviour);

  protected:
    /// @return The operator that CreateOperator() has made for the network.
    Operator& GetOperator() const;

    /// @return How this node behaves.
    Behaviour& GetBehaviour() const;

    /// @return The path that a packet of this node for @p destination would take now.
    Path FindPath(Ipv4Address destination) const;

    /// @return How many times as long as at 1 Mb/s a frame takes on a slow link; otherwise 1.
    double GetSlowdown() const;

    /// Spend an @p operation on @p message on the CPU, before all data, and then call @p done.
    void WorkOnControl(Operation operation,
                       const Header& message,
                       std::function<void()> done) const;

    /// Call @p next once this node holds the certificate of @p subject, or else drop @p message.
    void RequireCertificate(const Member& subject,
                            Ptr<const Packet> message,
                            std::function<void()> next);

    Usage m_billable; ///< The traffic that this node expects the operator to bill

  private:
    friend class Pipeline; // It calls the hooks.

    /// @return The number that marks the protocol's packets.
    virtual uint8_t GetNumber() const = 0;

    /// @return An empty header of the protocol.
    virtual std::unique_ptr<ProtocolHeader> CreateHeader() const = 0;

    /// The sender fills in its header of @p datagram, and may set isSigned.
    /// @return Null to send.
    virtual DropReason Originate(Datagram& datagram) = 0;

    /// Checks of @p datagram that save a verification if they fail.
    /// @return Null to go on.
    virtual DropReason Screen(const Datagram& datagram) const;

    /// A relay has accepted @p datagram and is about to forward it.
    virtual void Relay(Datagram& datagram) = 0;

    /// The destination has accepted @p datagram.
    virtual void Deliver(const Datagram& datagram) = 0;

    /// A node fetches the signatures that it missed only if this tells it whom to ask. The default
    /// does not, since a protocol that bills signed packets must also override AcceptSignature().
    /// @return The neighbour that handed @p datagram to this node.
    virtual std::optional<Ipv4Address> FindPreviousHop(const Datagram& datagram) const;

    /// The node has fetched the signed @p stub of a packet that it missed, and will pass others for
    /// it. Screen() has accepted it.
    virtual void AcceptSignature(const Datagram& stub);

    /// A control @p message of @p type has come from @p source.
    /// @return Null unless it is refused.
    virtual DropReason ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message);

    /// @return The input size of the keyed hash that sender and relays compute per packet, if any.
    virtual uint32_t GetHashedBytes() const;

    /// @return This node's keyed hashes for @p datagram; by default the one of GetHashedBytes().
    virtual Hashing PlanHashing(const Datagram& datagram) const;

    /// @param signEvery l.
    void SetSignEvery(uint32_t signEvery);

    /// @return What the authenticator is asked to do for @p datagram.
    Authenticator::Demands GetDemands(const Datagram& datagram) const;

    /// @param tolerance s, or -1 for the default.
    void SetTolerance(int32_t tolerance);

    /// The simulation begins.
    void Start();

    Authenticator::Settings m_signing; ///< Shared with the authenticator
    bool m_exemptAcks{false};          ///< Whether bare TCP acknowledgements are free
    Time m_reportDelay;                ///< How long reports collect; shared with the uplink

    Station m_station;                                     ///< What the node's parts share
    Ptr<Operator> m_operator;                              ///< The network's
    Uplink* m_uplink{nullptr};                             ///< Not owned: the node owns it
    Ptr<Behaviour> m_behaviour{CreateObject<Behaviour>()}; ///< Honest unless it is set
    std::unique_ptr<Authenticator> m_authenticator;        ///< Signs and verifies
    std::unique_ptr<Services> m_services;                  ///< Reports and certificates

    TracedCallback<Ptr<const Packet>, Time> m_signTrace;         ///< Data signed
    TracedCallback<Ptr<const Packet>, Time, bool> m_verifyTrace; ///< Data verified
    TracedCallback<Ptr<const Packet>, Time> m_hashTrace;         ///< Data hashed
    TracedCallback<Ptr<const Packet>, Time> m_controlWorkTrace;  ///< Control message worked on
    TracedCallback<Ptr<const Packet>> m_controlTxTrace;          ///< Control message sent
};

} // namespace ns3::charging

#endif // CHARGING_PROTOCOL_H
