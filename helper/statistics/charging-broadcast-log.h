// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCAST_LOG_H
#define CHARGING_BROADCAST_LOG_H

#include "charging-loss-sources.h"
#include "charging-statistics.h"

#include "ns3/charging-broadcaster.h"

#include <deque>
#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives each beacon or flooded message one fate, and counts who accepted it and when.
 */
class BroadcastLog
{
  public:
    /// @param longestHop After this, a frame that was given to a radio and not heard is lost.
    explicit BroadcastLog(Time longestHop);

    /// Note a new message of @p payloadBytes that is meant for an @p audience of so many nodes.
    /// @return Its number.
    uint32_t Add(uint32_t payloadBytes, uint32_t audience);

    /// The copy with this @p journey takes a @p step at @p node, which puts @p bytes on the air.
    void Note(uint32_t node, Broadcaster::Step step, const Journey& journey, uint32_t bytes);

    /// The copy with this @p journey is lost for @p reason, at its sender if it @p isOwn.
    void NoteDrop(const Journey& journey, DropReason reason, bool isOwn);

    /// The radio of @p node has this @p loss.
    void NoteUnsent(uint32_t node, const Loss& loss);

    /// @return Whether no copy waits or is on the air.
    bool IsQuiet() const;

    /// Fill in the total, the bytes on air and the receptions in @p statistics.
    void Summarize(Statistics& statistics) const;

  private:
    /// What is known of one message.
    struct Record
    {
        Time created;                ///< When its sender made it
        Time lastSent;               ///< When a copy was last given to a radio
        DropReason reason{nullptr};  ///< Why a copy was lost; its sender's counts first
        uint32_t payloadBytes{0};    ///< Application bytes
        uint32_t audience{0};        ///< The nodes that it is for
        uint32_t receptions{0};      ///< The nodes that have accepted it
        uint32_t relays{0};          ///< On the way to the furthest of them
        uint32_t holders{0};         ///< Copies that wait at a node
        std::vector<uint32_t> cutAt; ///< The nodes whose radios left it or a piece unsent
    };

    /// @return The record of the message with this @p journey, or a spare one if that is freed.
    Record& Find(const Journey& journey);

    /// Add the fate of @p record to @p total and @p broadcast.
    void Count(const Record& record,
               TrafficStatistics& total,
               BroadcastStatistics& broadcast) const;

    Time m_longestHop;                             ///< How long a frame may be under way
    Time m_quietFrom;                              ///< When the last frame is over at the latest
    uint64_t m_held{0};                            ///< Copies that wait at any node
    std::deque<Record> m_records;                  ///< Of the latest messages, by number
    uint32_t m_firstNumber{0};                     ///< That of the first of them
    Record m_spare;                                ///< For stragglers
    Nanos m_slowestHop{0};                         ///< So far
    TrafficStatistics m_receptions;                ///< The delays, in the order of arrival
    BroadcastStatistics m_counts;                  ///< Without the audience
    std::map<uint32_t, uint64_t> m_acceptedBy;     ///< By node id
    std::map<uint32_t, uint64_t> m_relayedBy;      ///< Likewise
    std::map<uint32_t, uint64_t> m_relayedBytesBy; ///< Likewise, the applications'
    Usage m_overhead;                              ///< Of all that was given to radios
    uint64_t m_bytesOnAir{0};                      ///< Of all frames
    uint64_t m_payloadBytesOnAir{0};               ///< Of those, the applications'
};

} // namespace ns3::charging

#endif // CHARGING_BROADCAST_LOG_H
