// SPDX-License-Identifier: GPL-2.0-only

#ifndef NUGLETS_H
#define NUGLETS_H

#include "ns3/charging-protocol.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The packet purse of Nuglets. The sender loads a packet with credits, and each relay takes its
 * share. Tamper-proof hardware in each node keeps its counter, so nobody reports or signs. What is
 * in a purse stands on the operator's account, and stays there if no relay gets it.
 */
class Nuglets : public Protocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override;
    bool PricesBytes() const override;
    bool UsesSignatures() const override;
    MicroCredits GetPrice(const Datagram& datagram) const override;
    std::optional<RelayPay> GetRelayPay() const override;
    bool ReportsToOperator() const override;

    /// Take all that is left in the purse of the relayed @p datagram, as only broken hardware can.
    void EmptyPurse(Datagram& datagram);

  private:
    uint8_t GetNumber() const override;
    std::unique_ptr<ProtocolHeader> CreateHeader() const override;
    Hashing PlanHashing(const Datagram& datagram) const override;
    DropReason Originate(Datagram& datagram) override;
    DropReason Screen(const Datagram& datagram) const override;
    void Relay(Datagram& datagram) override;
    void Deliver(const Datagram& datagram) override;

    /// @return What a relay takes from @p datagram.
    MicroCredits GetShare(const Datagram& datagram) const;

    /// Acknowledge @p datagram to the node that it came from, which thereby gets its share.
    void Acknowledge(const Datagram& datagram);

    double m_reward{0};       ///< Credits per byte for each relay
    int32_t m_spareRelays{0}; ///< How many more the sender loads the purse for than it expects
};

} // namespace ns3::charging

#endif // NUGLETS_H
