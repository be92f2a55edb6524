// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BROADCAST_PROBE_H
#define CHARGING_BROADCAST_PROBE_H

#include "charging-sink.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-radio-traces.h"

#include <deque>
#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives each beacon or flooded message one fate, and frees its record once no copy can be left.
 */
class BroadcastProbe : public SimpleRefCount<BroadcastProbe>
{
  public:
    /// Report to @p stream.
    explicit BroadcastProbe(Ptr<const Stream> stream);

    /// Listen to the Broadcaster and the radio of @p node.
    void Watch(Ptr<Node> node);

    /// @return Whether no copy waits or is on the air.
    bool IsQuiet() const;

    /// Tell @p stream how the messages stand whose fates are not yet final.
    void Conclude(const Stream& stream) const;

  private:
    /// What is known of one message.
    struct Record : Fate
    {
        Nanos lastSent{0};           ///< When a copy was last given to a radio
        bool wasOnAir{false};        ///< Whether its sender got that far
        int32_t holders{0};          ///< Copies that wait at a node
        std::vector<uint32_t> cutAt; ///< The nodes whose radios left it or a piece unsent
    };

    /// The latest messages of one node.
    struct Sender
    {
        std::deque<Record> records; ///< By number
        uint32_t firstNumber{1};    ///< That of the first of them
    };

    /// Start the record of a new message on this @p journey, for an @p audience of so many nodes.
    void Add(const Journey& journey, uint32_t audience);

    /// @return The record of the message on this @p journey, if it has one.
    Record* Find(const Journey& journey);

    /// The node @p id sends @p bytes of a copy on this @p journey, which @p isLastPiece or not.
    void OnAir(uint32_t id, const Journey& journey, uint32_t bytes, bool isLastPiece);

    /// The node @p id accepts a copy that has come this @p way.
    void OnAccept(uint32_t id, const Journey& way);

    /// A copy on this @p journey ends at the node @p id for @p reason, as that is @p refused.
    void OnDrop(uint32_t id, const Journey& journey, DropReason reason, Refused refused);

    /// The radio of the node @p id has this @p loss.
    void OnLoss(uint32_t id, const Loss& loss);

    /// Tell @p stream how the message of @p record stands.
    void Report(const Record& record, const Stream& stream) const;

    Ptr<const Stream> m_stream;    ///< Gets the measurements
    Nanos m_longestHop{0};         ///< For which a frame may be under way
    Nanos m_slowestWay{0};         ///< The longest that a copy has been
    Nanos m_quietFrom{0};          ///< When the last frame is over at the latest
    int64_t m_held{0};             ///< Copies that wait at any node
    std::vector<Sender> m_senders; ///< By node id
};

} // namespace ns3::charging

#endif // CHARGING_BROADCAST_PROBE_H
