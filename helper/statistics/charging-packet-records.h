// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PACKET_RECORDS_H
#define CHARGING_PACKET_RECORDS_H

#include "charging-sink.h"

#include <deque>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Keeps what is known of each packet. Once a packet's fate is final, it is reported and its record
 * is freed.
 */
class PacketRecords
{
  public:
    /// One of the parts of a delay.
    using Part = Time DelayParts::*;

    /// What is known of one packet.
    struct Record
    {
        Flow flow;        ///< Its sender and destination
        Time sent;        ///< When UDP or TCP handed it over
        Time lastSeen;    ///< When it was delivered, or else how far its time is known
        DelayParts parts; ///< Of its delay so far
        Part stage{&DelayParts::cpuWait}; ///< Where its time goes until it is next seen
        DropReason reason{nullptr};       ///< Why it was dropped, if that was reported
        uint32_t firstNode{0};            ///< Where it started, or entered the network
        uint32_t wholeAt{0};      ///< The last node whose charging layer had it in one piece
        uint32_t packedBytes{0};  ///< Of all the pieces that that node made of it
        uint32_t lastNode{0};     ///< Which last transmitted it, or has received it
        bool isAltered{false};    ///< Whether a cheat changed its payload
        uint16_t payloadBytes{0}; ///< Application bytes
        uint8_t firstTtl{0};      ///< Its TTL when it left
        uint8_t relays{0};        ///< How many it passed, once delivered
        uint16_t queued{0};       ///< Its pieces in queue discs, which keep them for any time
        bool isHeld{true};        ///< Whether a charging layer has it
        bool isDelivered{false};  ///< Overrides a drop: only an acknowledgement may be lost

        /// @return Whether it is still queued or on the air, if a hop takes at most @p longestHop.
        bool IsInFlight(Time longestHop) const;

        /// @return Whether nothing more can be heard of it, if a hop takes at most @p longestHop.
        bool IsFinal(Time longestHop) const;

        /// Add the time since it was last seen, @p until a later one, to @p part.
        void Spend(Part part, Time until);
    };

    /// Give a packet at least the time @p hop to show up at its next node.
    void AllowFor(Time hop);

    /// Keep the @p record of a packet that has just been sent, and tell @p stream the final fates.
    /// @return The packet's number.
    uint64_t Add(const Record& record, const Stream& stream);

    /// @return The record of the packet @p number while it is undelivered, else null.
    Record* Find(std::optional<uint64_t> number);

    /// @return Whether a charging layer has the packet @p number.
    bool IsHeld(uint64_t number);

    /// The packets in the queue discs of @p node will never leave, since its battery is empty.
    void Strand(uint32_t node);

    /// @return Whether any packet is still queued or on the air.
    bool HasPacketsInFlight() const;

    /// Tell @p stream how the packets stand whose fates are not yet final.
    void Conclude(const Stream& stream) const;

  private:
    /// Tell @p stream of the oldest packets, as far as their fates are final.
    void Retire(const Stream& stream);

    /// Tell @p stream how the packet of @p record stands.
    void Report(const Record& record, const Stream& stream) const;

    std::deque<Record> m_records;         ///< Of the latest packets, by the number in their tags
    uint64_t m_firstNumber{0};            ///< That of the first of them
    std::map<uint64_t, Record> m_missing; ///< Of earlier packets that may still turn up
    size_t m_reviewAt{0}; ///< The number of those at which they are next looked through
    Time m_longestHop;    ///< After that, a packet that has left a node is lost
};

} // namespace ns3::charging

#endif // CHARGING_PACKET_RECORDS_H
