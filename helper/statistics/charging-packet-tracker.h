// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PACKET_TRACKER_H
#define CHARGING_PACKET_TRACKER_H

#include "charging-loss-sources.h"
#include "charging-packet-observer.h"
#include "charging-packet-records.h"

#include "ns3/charging-drop-reason.h"
#include "ns3/ipv4-header.h"
#include "ns3/ipv4.h"
#include "ns3/node.h"

#include <set>

namespace ns3::charging
{

class Layer;

/**
 * @ingroup charging
 * Gives each packet one fate, from trace sources alone.
 */
class PacketTracker : public SimpleRefCount<PacketTracker>
{
  public:
    /// Listen to the charging layer, IP, ARP, queues and devices of @p node.
    void Watch(Ptr<Node> node);

    /// Listen to the @p behaviour of a node that is watched.
    void WatchBehaviour(Ptr<Object> behaviour);

    /// Tell @p observer of every packet from now on.
    void AddObserver(Ptr<PacketObserver> observer);

    /// @return Whether a charging layer has the packet @p number.
    bool IsHeld(uint64_t number);

    /// @return Whether any packet is still queued or on the air.
    bool HasPacketsInFlight() const;

    /// Fill in the figures on packets and bytes in @p statistics, whose nodes are filled in.
    void Summarize(Statistics& statistics) const;

  private:
    using Record = PacketRecords::Record; ///< What is known of one packet

    /// What one node has done for the flows of others.
    struct Service
    {
        uint64_t packets{0}; ///< Passed on
        uint64_t bytes{0};   ///< Their IP bytes
        Time cpuTime;        ///< Spent on them, and on those that it then dropped
    };

    /// @return The record of @p packet while it is undelivered, else null.
    Record* Find(const Packet& packet);

    /// The layer of @p node takes @p segment, addressed as in @p header.
    void OnSent(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);
    /// A layer sends @p message about reports or certificates.
    void OnService(Ptr<const Packet> message);

    /// A cheat changes the payload of @p segment.
    void OnAltered(Ptr<const Packet> segment);

    /// @p segment has @p waited for a route.
    void OnRouteFound(Ptr<const Packet> segment, Time waited);

    /// The node with @p layer and @p service works on @p packet, which has @p waited, for @p
    /// duration.
    void OnWork(const Layer& layer,
                Service& service,
                const Packet& packet,
                Time waited,
                Time duration);

    /// The @p node with @p service and @p ip sends or forwards @p packet under @p header through @p
    /// interface.
    void OnTransmitted(uint32_t node,
                       Service& service,
                       Ipv4& ip,
                       const Ipv4Header& header,
                       const Packet& packet,
                       uint32_t interface);
    /// @return Whether @p packet under @p header is whole, or the first piece of one.
    static bool IsFirstPiece(const Ipv4Header& header, const Packet& packet);
    /// Source routing sends @p frame, which IP does not see.
    void OnRequestFrame(Ptr<const Packet> frame);
    /// A layer queues @p packet for its CPU.
    void OnHeld(Ptr<const Packet> packet);
    /// @p segment under @p header has come to its end, or to its gateway, at @p node.
    void OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);
    /// The layer of @p node drops @p packet for @p reason.
    void OnRefused(uint32_t node, Ptr<const Packet> packet, const char* reason);
    /// ns-3 loses @p packet for @p reason.
    void OnLost(const Packet& packet, const char* reason);

    /// Take back what @p node has given to its radio, if that is the @p loss.
    void OnUnsent(uint32_t node, const Loss& loss);

    PacketRecords m_records;                        ///< By the number in the packet's tag
    std::vector<Ptr<PacketObserver>> m_observers;   ///< Usually none
    std::map<std::string, uint64_t> m_otherDropped; ///< Drops of packets without a record
    std::set<std::string> m_reasons;                ///< Copies, since a user's text may not last
    std::map<uint32_t, Service> m_services;         ///< By node id
    Usage m_overhead;                               ///< Of tracked packets
    uint64_t m_dataHops{0};                         ///< Transmissions of tracked packets
    uint64_t m_payloadBytes{0};                     ///< Their application bytes
    uint64_t m_dataBytes{0};                        ///< IP bytes of tracked packets
    uint64_t m_uploadBytes{0};                      ///< Of the rest, those of uploads
    uint64_t m_certificateBytes{0};                 ///< And those of certificates
    uint64_t m_otherBytes{0};                       ///< IP bytes of the rest
};

} // namespace ns3::charging

#endif // CHARGING_PACKET_TRACKER_H
