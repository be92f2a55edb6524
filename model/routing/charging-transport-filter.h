// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRANSPORT_FILTER_H
#define CHARGING_TRANSPORT_FILTER_H

#include "ns3/ip-l4-protocol.h"
#include "ns3/ipv4.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Stands before a node's UDP or TCP, which IP asks only where an interface has none of its own. A
 * subclass overrides how IPv4 packets are received.
 */
class TransportFilter : public IpL4Protocol
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Stand before @p transport.
    explicit TransportFilter(Ptr<IpL4Protocol> transport);

    /// Filter on each interface of @p ipv4 that uses that transport.
    void Insert(Ipv4& ipv4);

    int GetProtocolNumber() const override;
    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv4Header& header,
                     Ptr<Ipv4Interface> interface) override;
    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv6Header& header,
                     Ptr<Ipv6Interface> interface) override;
    void SetDownTarget(DownTargetCallback target) override;
    void SetDownTarget6(DownTargetCallback6 target) override;
    DownTargetCallback GetDownTarget() const override;
    DownTargetCallback6 GetDownTarget6() const override;

  protected:
    Ptr<IpL4Protocol> m_transport; ///< What it stands before
};

} // namespace ns3::charging

#endif // CHARGING_TRANSPORT_FILTER_H
