// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_H
#define SCP_H

#include "scp-confirmer.h"
#include "scp-creditor.h"

#include "ns3/charging-protocol.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The Secured Charging Protocol: relays prove their part with a keyed hash chain, the destination
 * confirms what arrived, and the operator bills both ends and rewards each relay.
 */
class Scp : public Protocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override;
    bool PricesBytes() const override;
    bool IsIdle() const override;
    MicroCredits GetPrice(const Datagram& datagram) const override;
    std::optional<RelayPay> GetRelayPay() const override;
    DropReason ScreenHop(const Datagram& datagram, Ipv4Address nextHop) override;
    bool Detain(const Datagram& datagram, Time since, std::function<void()> retry) override;
    void NotifyLoss(const Packet& packet) override;

  private:
    void DoDispose() override;
    uint8_t GetNumber() const override;
    std::unique_ptr<ProtocolHeader> CreateHeader() const override;
    DropReason Originate(Datagram& datagram) override;
    DropReason Screen(const Datagram& datagram) const override;
    void Relay(Datagram& datagram) override;
    void Deliver(const Datagram& datagram) override;
    DropReason ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message) override;
    uint32_t GetHashedBytes() const override;
    std::optional<Ipv4Address> FindPreviousHop(const Datagram& datagram) const override;

    /// As the destination, authenticate and send @p confirmation that @p way.
    void SendConfirmation(ScpConfirmation confirmation, Way way);

    /// Send @p message, which is of the type @p Message, that @p way to @p destination.
    template <typename Message>
    void Send(Ipv4Address destination, const Message& message, Way way = Way::ROUTED);

    /// As the last relay, take @p confirmation from @p source.
    /// @return Null unless it is refused.
    DropReason ReceiveConfirmation(Ipv4Address source, const ScpConfirmation& confirmation);

    /// Report and acknowledge @p confirmation, if there is room to store it.
    void Acknowledge(const ScpConfirmation& confirmation);

    double m_priceSend{0};           ///< Credits per byte from the sender
    double m_priceReceive{0};        ///< Credits per byte from the destination
    double m_reward{0};              ///< Credits per byte for each relay
    ScpConfirmer::Timing m_timing;   ///< Shared with the confirmer
    uint32_t m_overduePackets{0};    ///< What a last relay forwards while a confirmation is overdue
    Time m_forgetDebtsAfter;         ///< The pause after which it tries again
    bool m_signConfirmations{false}; ///< Signature instead of keyed hash

    ScpCreditor m_creditor;                    ///< Knows who does not confirm
    std::unique_ptr<ScpConfirmer> m_confirmer; ///< Made when the first packet ends here
};

} // namespace ns3::charging

#endif // SCP_H
