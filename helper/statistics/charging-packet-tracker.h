// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PACKET_TRACKER_H
#define CHARGING_PACKET_TRACKER_H

#include "charging-loss-sources.h"
#include "charging-packet-records.h"

#include "ns3/charging-checked-header.h"
#include "ns3/charging-drop-reason.h"
#include "ns3/ipv4-header.h"
#include "ns3/ipv4.h"
#include "ns3/node.h"

#include <map>
#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The probe of flows, which follows each packet to its one fate from trace sources alone.
 */
class PacketTracker : public SimpleRefCount<PacketTracker>
{
  public:
    /// Report to @p stream.
    explicit PacketTracker(Ptr<const Stream> stream);

    /// Listen to the charging layer, IP, ARP, queues and devices of @p node.
    void Watch(Ptr<Node> node);

    /// Listen to the @p behaviour of a node that is watched.
    void WatchBehaviour(Ptr<Object> behaviour);

    PacketRecords records; ///< By the number in the packet's tag

  private:
    using Record = PacketRecords::Record; ///< What is known of one packet

    /// @return The record of @p packet while it is undelivered, else null.
    Record* Find(const Packet& packet);

    /// The layer of @p node takes @p segment, addressed as in @p header.
    void OnSent(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);

    /// A layer sends @p message about reports or certificates.
    void OnService(Ptr<const Packet> message);

    /// The @p node with @p ip sends or forwards @p packet under @p header through @p interface.
    void OnTransmitted(uint32_t node,
                       Ipv4& ip,
                       const Ipv4Header& header,
                       const Packet& packet,
                       uint32_t interface);

    /// The pieces of @p packet that wait in a queue disc @p change by so many.
    void OnQueue(const Packet& packet, int change);

    /// The radio of @p node sends @p frame.
    void OnFrame(uint32_t node, const Frame& frame);

    /// What the headers of an IP packet on the air tell.
    struct Outline
    {
        uint32_t bytes;    ///< With IP's header
        uint8_t protocol;  ///< Above IP
        bool isFirst;      ///< Whether no fragment of IP's comes before it
        bool isLast;       ///< Whether none follows
        PacketStart start; ///< Of what IP carries
    };

    /// @p node puts @p packet, which has this @p outline, on the air.
    void OnAir(uint32_t node, const Packet& packet, const Outline& outline);

    /// @return Whether what @p node sends with this @p outline is a message of the routing.
    bool IsRouting(uint32_t node, const Outline& outline);

    /// @p segment under @p header has come to its end, or to its gateway, at @p node.
    void OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);

    /// The layer of @p node drops @p packet for @p reason.
    void OnRefused(uint32_t node, const Packet& packet, const char* reason);

    /// Some node has this @p loss.
    void OnLost(const Loss& loss);

    Ptr<const Stream> m_stream;              ///< Gets the measurements
    std::map<uint32_t, bool> m_sendsRouting; ///< By node, whether its latest UDP packet was that
    std::set<std::string> m_reasons;         ///< Copies, since a user's text may not last
};

} // namespace ns3::charging

#endif // CHARGING_PACKET_TRACKER_H
