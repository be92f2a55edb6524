// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcast-probe.h"

#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/node-list.h"

#include <algorithm>

namespace ns3::charging
{

BroadcastProbe::BroadcastProbe(Ptr<const Stream> stream)
    : m_stream(stream)
{
}

void
BroadcastProbe::Watch(Ptr<Node> node)
{
    using Copy = const Broadcaster::Message&;
    const uint32_t id = node->GetId();
    m_senders.resize(NodeList::GetNNodes());
    const auto broadcaster = node->GetObject<Broadcaster>();
    const Time hop = Stretch(Seconds(1), GetSlowdown(*node)); // Twice a radio's MaxDelay.
    m_longestHop = std::max(m_longestHop, hop.GetNanoSeconds());
    m_stream->Emit(&Sink::OnSample, id, Quantity::BROADCASTS, 0.0, Time());

    Listen(broadcaster, "Send", [this](Copy copy, int32_t audience) {
        Add(copy.journey, audience);
    });
    Listen(broadcaster, "Hold", [this](Copy copy, int32_t change) {
        if (Record* record = Find(copy.journey))
        {
            record->holders += change;
            m_held += change;
        }
    });
    const auto radio = broadcaster->GetRadio();
    Listen(broadcaster, "Tx", [this, id, tells = IsRadio(radio)](Copy copy, int32_t bytes) {
        if (Record* record = Find(copy.journey))
        {
            m_quietFrom = (record->lastSent = NowInNanos()) + m_longestHop;
            m_stream->Emit(&Sink::OnSample, id, Quantity::PACKED, bytes, Time());
            m_stream->Emit(&Sink::OnSample, id, Quantity::PAYLOAD, record->payloadBytes, Time());
        }
        if (!tells)
        {
            OnAir(id, copy.journey, bytes, true);
        }
    });
    WatchFrames(radio, [this, id](const Frame& frame) {
        if (PlainTag<Journey> journey; frame.etherType == Broadcaster::ETHERTYPE &&
                                       frame.packet.FindFirstMatchingByteTag(journey))
        {
            OnAir(id,
                  journey,
                  frame.packet.GetSize(),
                  MessageSplitter::IsLast(PeekStart(frame.packet)));
        }
    });
    Listen(broadcaster, "Rx", [this, id](Copy copy) {
        m_quietFrom = copy.journey.ready + m_longestHop; // A user may have let frames wait longer.
        m_slowestWay = std::max(m_slowestWay, copy.journey.network);
        m_stream->Emit(&Sink::OnSample,
                       id,
                       Quantity::BROADCASTS,
                       Find(copy.journey) ? 1 : 0,
                       Time());
    });
    Listen(broadcaster, "Accept", [this, id](Copy copy) {
        copy.isDue ? OnAccept(id, copy.journey)
                   : m_stream->Emit(&Sink::OnSample, id, Quantity::STRAY_BEACON, 1, Time());
    });
    Listen(broadcaster, "Meet", [this, id] {
        m_stream->Emit(&Sink::OnSample, id, Quantity::MEETING, 1, Time());
    });
    Listen(broadcaster, "Trust", [this, id](Time wait) {
        m_stream->Emit(&Sink::OnSample, id, Quantity::TRUST, 1, wait);
    });
    if (broadcaster->SendsCertificates())
    {
        m_stream->Emit(&Sink::OnSample, id, Quantity::MEETING, 0, Time());
    }
    Listen(broadcaster, "Drop", [this, id](Copy copy, const char* reason) {
        const std::string_view text = reason;
        OnDrop(id,
               copy.journey,
               reason,
               text == drop::ABSENT || text == drop::MAC_QUEUE_TIMEOUT ? Refused::UNSENT
                                                                       : Refused::COPY);
    });
    WatchLosses(radio, [self = Ptr<BroadcastProbe>(this), id](const Loss& loss) {
        self->OnLoss(id, loss);
    });
}

void
BroadcastProbe::Add(const Journey& journey, uint32_t audience)
{
    const Nanos horizon = journey.created - HOPS_UNTIL_FINAL * std::max(m_longestHop, m_slowestWay);
    auto& [records, firstNumber] = m_senders[journey.sender];
    for (; !records.empty() && records[0].holders == 0 && records[0].lastSent < horizon;
         records.pop_front())
    {
        Report(records[0], *m_stream);
    }
    firstNumber = journey.number - records.size();
    Record& record = records.emplace_back();
    record.sent = Simulator::Now();
    record.lastSent = journey.created;
    record.payloadBytes = journey.payloadBytes;
    record.audience = audience;
    record.lastNode = journey.sender;
}

BroadcastProbe::Record*
BroadcastProbe::Find(const Journey& journey)
{
    if (journey.sender >= m_senders.size())
    {
        return nullptr;
    }
    auto& [records, firstNumber] = m_senders[journey.sender];
    const uint32_t index = journey.number - firstNumber;
    return index < records.size() ? &records[index] : nullptr;
}

void
BroadcastProbe::OnAir(uint32_t id, const Journey& journey, uint32_t bytes, bool isLastPiece)
{
    if (Record* record = Find(journey))
    {
        record->wasOnAir = true;
        const auto cargo = journey.relays > 0 ? Hop::RELAYED : Hop::OWN;
        m_stream->Emit(&Sink::OnHop,
                       Hop{id, cargo, bytes, isLastPiece, record->payloadBytes, true});
    }
}

void
BroadcastProbe::OnAccept(uint32_t id, const Journey& way)
{
    if (Record* record = Find(way))
    {
        ++record->receptions;
        record->relays = std::max(record->relays, way.relays);
        const Time now = Simulator::Now();
        const DelayParts parts{{},
                               NanoSeconds(way.cpuWait),
                               NanoSeconds(way.cpu),
                               NanoSeconds(way.network)};
        m_stream->Emit(&Sink::OnReception,
                       Reception{nullptr,
                                 id,
                                 now,
                                 now - NanoSeconds(way.created),
                                 parts,
                                 record->payloadBytes});
    }
}

void
BroadcastProbe::OnDrop(uint32_t id, const Journey& journey, DropReason reason, Refused refused)
{
    if (Record* record = Find(journey); record && !record->reason)
    {
        record->reason = reason;
    }
    const bool isOwn = journey.sender == id && journey.relays == 0;
    if (!isOwn || refused == Refused::COPY)
    {
        m_stream->Emit(&Sink::OnRefusal, id, isOwn ? Refused::PACKET : refused, reason);
    }
}

void
BroadcastProbe::OnLoss(uint32_t id, const Loss& loss)
{
    PlainTag<Journey> journey;
    Record* record = loss.packet.FindFirstMatchingByteTag(journey) ? Find(journey) : nullptr;
    if (record && std::count(record->cutAt.begin(), record->cutAt.end(), id) == 0)
    {
        record->cutAt.push_back(id);
        OnDrop(id, journey, loss.reason, Refused::UNSENT);
    }
}

bool
BroadcastProbe::IsQuiet() const
{
    return m_held == 0 && NowInNanos() >= m_quietFrom;
}

void
BroadcastProbe::Report(const Record& record, const Stream& stream) const
{
    Fate fate = record;
    fate.isInFlight =
        record.holders > 0 || (!record.reason && NowInNanos() - record.lastSent < m_longestHop);
    fate.reason = record.reason         ? record.reason
                  : !record.wasOnAir    ? nullptr
                  : record.audience > 0 ? drop::UNHEARD
                                        : drop::NO_AUDIENCE;
    stream.Emit(&Sink::OnFate, fate);
}

void
BroadcastProbe::Conclude(const Stream& stream) const
{
    for (const Sender& sender : m_senders)
    {
        for (const Record& record : sender.records)
        {
            Report(record, stream);
        }
    }
}

} // namespace ns3::charging
