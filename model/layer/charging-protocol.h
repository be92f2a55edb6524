// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PROTOCOL_H
#define CHARGING_PROTOCOL_H

#include "charging-datagram.h"
#include "charging-flow-guard.h"
#include "charging-operator.h"
#include "charging-path.h"

#include "ns3/charging-cpu.h"
#include "ns3/node.h"

#include <map>

namespace ns3::charging
{

class Layer;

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
    /// What a control message costs the CPU.
    enum class Operation
    {
        SIGN,
        VERIFY,
        KEYED_HASH
    };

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

    /// @return Whether nothing is left that the operator should still hear of by way of packets.
    virtual bool IsIdle() const;

    /**
     * @param node The node, to which a Cpu and a Layer are aggregated.
     * @param registry The members, this node among them.
     * @param networkOperator Where reports go.
     */
    void Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Operator> networkOperator);

    /// Hand the operator the reports that wait. This happens out of band: no packet is sent.
    void UploadReports();

    /// @return The traffic that this node expects the operator to bill.
    Usage GetBillable() const;

    /// @return Whether bare TCP acknowledgements travel uncharged.
    bool ExemptsAcks() const;

    /// @return The CPU's work to number and sign @p datagram, after which it is @p sealed.
    Cpu::Work Seal(Ptr<Datagram> datagram, std::function<void()> sealed);

    /// @return The packet of @p flow that is @p header and then @p rest; null if it is malformed.
    Ptr<Datagram> Parse(const Flow& flow, ChargingHeader header, Ptr<Packet> rest) const;

    /// @return The CPU's work to check @p datagram, after which it is @p accepted or dropped.
    Cpu::Work Check(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted);

    /// Take in the control @p message that came from @p source under @p header.
    void HandleControl(Ipv4Address source, const ChargingHeader& header, Ptr<Packet> message);

  protected:
    void DoDispose() override;

    /// @return This node.
    const Member& GetSelf() const;

    /// @return The members.
    const Registry& GetRegistry() const;

    /// @return Whether @p address is one of this node's.
    bool IsOwn(Ipv4Address address) const;

    /// @return The path that a packet of @p flow would take now.
    Path FindPath(const Flow& flow);

    /// Store @p report for the next upload.
    void File(Ptr<const Report> report);

    /// Send the uncharged @p message of the protocol's own @p type to @p destination.
    void SendControl(Ipv4Address destination, uint8_t type, const Header& message);

    /// Spend an @p operation on @p message on the CPU, apart from data, and then call @p done.
    void WorkOnControl(Operation operation, const Header& message, std::function<void()> done);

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

    /// @return The tolerance s in effect.
    int32_t GetTolerance() const;

    /// @param tolerance s, or -1 for the default.
    void SetTolerance(int32_t tolerance);

    /// @return The guard of @p flow.
    FlowGuard& GetGuard(const Flow& flow);

    /// @return The time for one packet's keyed hash.
    Time DrawHashTime();

    /// @return Whether @p datagram is unsigned or its signature, checked in @p cost, is good.
    bool IsAuthentic(Datagram& datagram, Time cost);

    /// The sender's side of a flow.
    struct Counter
    {
        uint32_t lastSequence{0};  ///< Of the latest packet
        uint32_t nextSignature{1}; ///< The packet that is due to be signed
    };

    uint32_t m_signEvery{1};    ///< l
    int32_t m_tolerance{-1};    ///< s, or -1 for the default
    uint32_t m_replayWindow{1}; ///< How far packets may be reordered
    bool m_exemptAcks{false};   ///< Whether bare TCP acknowledgements are free
    Time m_reportDelay;         ///< How long reports collect

    Layer* m_layer{nullptr};                 ///< Not owned: the node owns both
    Cpu* m_cpu{nullptr};                     ///< Likewise
    const Cost* m_cost{nullptr};             ///< The scheme's row in this node's table
    Ptr<const Registry> m_registry;          ///< The members
    const Member* m_self{nullptr};           ///< This node
    Ptr<Operator> m_operator;                ///< Where reports go
    std::map<Flow, Counter> m_counters;      ///< Flows that start here
    std::map<Flow, FlowGuard> m_guards;      ///< Flows that pass or end here
    std::vector<Ptr<const Report>> m_outbox; ///< Not yet uploaded
    EventId m_upload;                        ///< The next upload

    TracedCallback<Ptr<const Packet>, Time> m_signTrace;         ///< Data signed
    TracedCallback<Ptr<const Packet>, Time, bool> m_verifyTrace; ///< Data verified
    TracedCallback<Ptr<const Packet>, Time> m_hashTrace;         ///< Data hashed
    TracedCallback<Ptr<const Packet>, Time> m_controlWorkTrace;  ///< Control message worked on
    TracedCallback<Ptr<const Packet>> m_controlTxTrace;          ///< Control message sent
};

} // namespace ns3::charging

#endif // CHARGING_PROTOCOL_H
