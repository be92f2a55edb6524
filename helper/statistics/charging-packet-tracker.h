// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PACKET_TRACKER_H
#define CHARGING_PACKET_TRACKER_H

#include "charging-packet-observer.h"
#include "charging-statistics.h"

#include "ns3/charging-drop-reason.h"
#include "ns3/ipv4-header.h"
#include "ns3/ipv4.h"
#include "ns3/node.h"
#include "ns3/source-route-header.h"

#include <deque>
#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives each packet one fate, from trace sources alone. Once that is final, the packet is added to
 * the sums of its flow and its record is freed.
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
    /// What is known of one packet.
    struct Record
    {
        Flow flow;                  ///< Its sender and destination
        Time sent;                  ///< When UDP or TCP handed it over
        Time lastSeen;              ///< When it was delivered, or else how far its time is known
        DelayParts parts;           ///< Of its delay so far
        DropReason reason{nullptr}; ///< Why it was dropped, if that was reported
        uint32_t lastNode{0};       ///< Which last transmitted it
        bool isAltered{false};      ///< Whether a cheat changed its payload
        uint16_t payloadBytes{0};   ///< Application bytes
        uint8_t firstTtl{0};        ///< Its TTL when it left
        uint8_t relays{0};          ///< How many it passed, once delivered
        bool isHeld{true};          ///< Whether a charging layer has it
        bool isDelivered{false};    ///< Overrides a drop: only an acknowledgement may be lost

        /// @return Whether it is still queued or on the air, if a hop takes at most @p longestHop.
        bool IsInFlight(Time longestHop) const;

        /// @return Whether nothing more can be heard of it, if a hop takes at most @p longestHop.
        bool IsFinal(Time longestHop) const;

        /// Add the time @p from one moment @p until another to @p part, as far as it is new.
        void Spend(Time& part, Time from, Time until);
    };

    /// What one node has done for the flows of others.
    struct Service
    {
        uint64_t packets{0}; ///< Passed on
        uint64_t bytes{0};   ///< Their IP bytes
        Time cpuTime;        ///< Spent on them, and on those that it then dropped
    };

    /// @return The record of the packet @p number while it is undelivered, else null.
    Record* Find(std::optional<uint64_t> number);

    /// @return The record of @p packet while it is undelivered, else null.
    Record* Find(const Packet& packet);

    /// Add the oldest packets to the sums of their flows, as far as their fates are final.
    void Retire();

    /// Add @p record to the sums of its @p flow. If it is lost for no known reason, take @p guess.
    void Count(const Record& record, TrafficStatistics& flow, DropReason guess) const;

    /// The layer of @p node takes @p segment, addressed as in @p header.
    void OnSent(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);
    /// A layer sends @p message about reports or certificates.
    void OnService(Ptr<const Packet> message);

    /// A cheat changes the payload of @p segment.
    void OnAltered(Ptr<const Packet> segment);

    /// @p segment has @p waited for a route.
    void OnRouteFound(Ptr<const Packet> segment, Time waited);

    /// The node with @p ip and @p service works on @p packet, which has @p waited, for @p duration.
    void OnWork(const Ipv4& ip, Service& service, const Packet& packet, Time waited, Time duration);

    /// The @p node with @p service and @p ip sends or forwards @p packet under @p header through @p
    /// interface.
    void OnTransmitted(uint32_t node,
                       Service& service,
                       Ipv4& ip,
                       const Ipv4Header& header,
                       const Packet& packet,
                       uint32_t interface);
    /// @return Whether @p packet under @p header is whole, or the first piece of one.
    bool IsFirstPiece(const Ipv4Header& header, const Packet& packet);
    /// Source routing sends @p frame, which IP does not see.
    void OnRequestFrame(Ptr<const Packet> frame);
    /// A layer queues @p packet for its CPU.
    void OnHeld(Ptr<const Packet> packet);
    /// @p segment under @p header has come to its end, or to its gateway, at @p node.
    void OnDelivered(uint32_t node, Ptr<const Packet> segment, const Ipv4Header& header);
    /// The layer of @p node drops @p packet for @p reason.
    void OnRefused(uint32_t node, Ptr<const Packet> packet, const char* reason);
    /// ns-3 loses @p packet for @p reason.
    void OnLost(Ptr<const Packet> packet, const char* reason);

    std::deque<Record> m_records;         ///< Of the latest packets, by the number in their tags
    uint64_t m_firstNumber{0};            ///< That of the first of them
    std::map<uint64_t, Record> m_missing; ///< Of earlier packets that may still turn up
    size_t m_reviewAt{0}; ///< The number of those at which they are next looked through
    std::map<Flow, TrafficStatistics> m_retired;  ///< The rest, with delays in the order of sending
    std::vector<Ptr<PacketObserver>> m_observers; ///< Usually none
    SourceRouteHeader m_outer;                    ///< Reused, so that reading one allocates nothing
    Time m_longestHop; ///< After that, a packet that has left a node is lost
    std::map<std::string, uint64_t> m_otherDropped; ///< Drops of packets without a record
    std::set<std::string> m_reasons;                ///< Copies, since a user's text may not last
    std::map<uint32_t, Service> m_services;         ///< By node id
    uint64_t m_dataHops{0};                         ///< Transmissions of tracked packets
    uint64_t m_payloadBytes{0};                     ///< Their application bytes
    uint64_t m_dataBytes{0};                        ///< IP bytes of tracked packets
    uint64_t m_uploadBytes{0};                      ///< Of the rest, those of uploads
    uint64_t m_certificateBytes{0};                 ///< And those of certificates
    uint64_t m_otherBytes{0};                       ///< IP bytes of the rest
};

} // namespace ns3::charging

#endif // CHARGING_PACKET_TRACKER_H
