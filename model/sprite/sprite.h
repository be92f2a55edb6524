// SPDX-License-Identifier: GPL-2.0-only

#ifndef SPRITE_H
#define SPRITE_H

#include "sprite-receipt.h"

#include "ns3/charging-protocol.h"

#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Sprite: the sender signs the path, and each node on it keeps a receipt that the Credit
 * Clearance Service pays for out of the sender's account.
 */
class Sprite : public Protocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override;
    void Validate() const override;
    MicroCredits GetPrice(const Datagram& datagram) const override;
    std::optional<RelayPay> GetRelayPay() const override;

  private:
    uint8_t GetNumber() const override;
    std::unique_ptr<ProtocolHeader> CreateHeader() const override;
    DropReason Originate(Datagram& datagram) override;
    DropReason Screen(const Datagram& datagram) const override;
    void Relay(Datagram& datagram) override;
    void Deliver(const Datagram& datagram) override;
    DropReason ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message) override;
    std::optional<Ipv4Address> FindPreviousHop(const Datagram& datagram) const override;
    void AcceptSignature(const Datagram& stub) override;

    /// @return This node's index among the relays of @p datagram, or their count if it is none.
    size_t FindOwnPosition(const Datagram& datagram) const;

    /// File a receipt for @p datagram, or count it towards the next one if it is unsigned.
    void Witness(const Datagram& datagram);

    /// @return The receipt for the signature of @p datagram, with the unsigned packets that it
    /// covers.
    Ptr<SpriteReceipt> MakeReceipt(const Datagram& datagram);

    /// The packets that a sender's next signature will stand for.
    struct Range
    {
        std::vector<Ipv4Address> relays; ///< Their path
        uint32_t first{1};               ///< The first one's sequence number
    };

    double m_alpha{0};      ///< Credits for a relay that provably forwarded
    double m_beta{0};       ///< Credits for the last node that reported
    double m_gamma{0};      ///< Scales both if the destination did not report
    Time m_receiptDeadline; ///< How long the service takes late receipts

    std::map<Flow, Range> m_ranges;                 ///< Flows that start here
    std::map<Flow, std::set<uint32_t>> m_uncovered; ///< Unsigned packets seen, with no receipt yet

    /// By flow and sequence number, the receipts for fetched signatures that cover no packet seen.
    std::map<Flow, std::map<uint32_t, Ptr<SpriteReceipt>>> m_emptyReceipts;
};

} // namespace ns3::charging

#endif // SPRITE_H
