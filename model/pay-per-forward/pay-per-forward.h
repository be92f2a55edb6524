// SPDX-License-Identifier: GPL-2.0-only

#ifndef PAY_PER_FORWARD_H
#define PAY_PER_FORWARD_H

#include "ns3/charging-protocol.h"
#include "ns3/random-variable-stream.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Pay-per-forward, after Althea's meshes. Each relay has its own price. It bills the neighbour that
 * hands it a packet for the whole rest of the way, and is billed by the next relay in turn. Nobody
 * proves that a packet arrived, but a neighbour that does not pay is throttled.
 */
class PayPerForward : public Protocol
{
  public:
    static constexpr uint8_t INVOICE = 1;    ///< The type of its control message, which is empty
    static constexpr double MAX_PRICE = 1e4; ///< In credits per byte

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override;
    bool PricesBytes() const override;
    bool UsesSignatures() const override;
    MicroCredits GetPrice(const Datagram& datagram) const override;
    std::optional<RelayPay> GetRelayPay() const override;
    bool ReportsToOperator() const override;
    void CloseAccounts() override;
    int64_t AssignStreams(int64_t stream) override;

    /// Ask so many @p credits for a relayed byte, whatever the attributes say.
    void SetPrice(double credits);

  private:
    struct Tab;
    struct Tabs;

    uint8_t GetNumber() const override;
    std::unique_ptr<ProtocolHeader> CreateHeader() const override;
    Hashing PlanHashing(const Datagram& datagram) const override;
    DropReason Originate(Datagram& datagram) override;
    DropReason Screen(const Datagram& datagram) const override;
    void Relay(Datagram& datagram) override;
    void Deliver(const Datagram& datagram) override;
    DropReason ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message) override;

    /// @return What the node @p debtor owes each neighbour, by that one's id.
    std::map<uint32_t, Tab>& GetTabs(uint32_t debtor) const;

    /// Pay the node @p creditor all that is on its @p tab, unless this node cheats.
    void Pay(uint32_t creditor, Tab& tab);

    double m_reward{0};         ///< The mean price, in credits per byte
    double m_spread{0};         ///< The share of that by which prices differ from it at most
    uint32_t m_paymentBytes{0}; ///< The unpaid traffic at which a neighbour is asked to pay
    Time m_invoiceInterval;     ///< The least time between two invoices to one neighbour

    mutable std::optional<MicroCredits> m_price; ///< This node's, once it is set or drawn
    Ptr<UniformRandomVariable> m_random{CreateObject<UniformRandomVariable>()}; ///< Draws it
};

} // namespace ns3::charging

#endif // PAY_PER_FORWARD_H
