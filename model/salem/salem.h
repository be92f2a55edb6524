// SPDX-License-Identifier: GPL-2.0-only

#ifndef SALEM_H
#define SALEM_H

#include "ns3/charging-protocol.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The protocol of Ben Salem et al. All data goes up to the access point and down again. That shares
 * a key with each node, so keyed hashes do and nobody signs.
 */
class Salem : public Protocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override;
    bool PricesBytes() const override;
    bool UsesSignatures() const override;
    MicroCredits GetPrice(const Datagram& datagram) const override;
    std::optional<RelayPay> GetRelayPay() const override;
    bool RoutesThroughAccessPoint() const override;

  private:
    uint8_t GetNumber() const override;
    std::unique_ptr<ProtocolHeader> CreateHeader() const override;
    Hashing PlanHashing(const Datagram& datagram) const override;
    DropReason Originate(Datagram& datagram) override;
    DropReason Screen(const Datagram& datagram) const override;
    void Relay(Datagram& datagram) override;
    void Deliver(const Datagram& datagram) override;

    /// @return The end of the leg of @p datagram that is not the access point; null if neither is
    /// that.
    const Member* FindOuterEnd(const Datagram& datagram) const;

    double m_priceSend{0}; ///< Credits per byte from the initiator
    double m_reward{0};    ///< Credits per byte for each relay
};

} // namespace ns3::charging

#endif // SALEM_H
