// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STALE_ACK_FILTER_H
#define CHARGING_STALE_ACK_FILTER_H

#include "ns3/charging-transport-filter.h"

namespace ns3::charging
{

/**
 * Stands before a node's TCP, and withholds the one kind of segment that crashes it.
 *
 * A change of route lets acknowledgements overtake each other. ns-3's TCP ignores an old one only
 * until either end closes. After that, if the segment has a SACK option and all that was sent is
 * acknowledged, an assertion in TcpTxBuffer::Update reads from an empty list (ns-3.35 to ns-3.48).
 */
class StaleAckFilter : public TransportFilter
{
  public:
    /// @return The type's ID.
    static TypeId GetTypeId();

    using TransportFilter::Receive;
    using TransportFilter::TransportFilter;

    /// Filter on each interface of @p ipv4 that has no TCP of its own.
    static void Install(Ipv4& ipv4);

    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv4Header& header,
                     Ptr<Ipv4Interface> interface) override;

  private:
    bool IsFatal(const Packet& segment, const Ipv4Header& ip) const;
};

} // namespace ns3::charging

#endif // CHARGING_STALE_ACK_FILTER_H
