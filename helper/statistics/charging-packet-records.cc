// SPDX-License-Identifier: GPL-2.0-only

#include "charging-packet-records.h"

#include "ns3/charging-drop-reason.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cstring>

namespace ns3::charging
{

bool
PacketRecords::Record::IsInFlight(Time longestHop) const
{
    return !isDelivered && !reason &&
           (isHeld || queued > 0 || Simulator::Now() - lastSeen < longestHop);
}

bool
PacketRecords::Record::IsFinal(Time longestHop) const
{
    // That a copy was refused as a replay says nothing of the original.
    return isDelivered || (reason && Simulator::Now() - lastSeen > HOPS_UNTIL_FINAL * longestHop &&
                           std::strcmp(reason, drop::REPLAY) != 0);
}

void
PacketRecords::Record::Spend(Part part, Time until)
{
    // Fragments and copies of one packet can be in several places at once.
    if (until > lastSeen)
    {
        parts.*part += until - std::exchange(lastSeen, until);
    }
}

void
PacketRecords::AllowFor(Time hop)
{
    m_longestHop = Max(m_longestHop, hop);
}

uint64_t
PacketRecords::Add(const Record& record, const Stream& stream)
{
    Retire(stream);
    m_records.push_back(record);
    return m_firstNumber + m_records.size() - 1;
}

bool
PacketRecords::IsHeld(uint64_t number)
{
    const Record* record = Find(number);
    return record && record->isHeld && record->IsInFlight(m_longestHop);
}

PacketRecords::Record*
PacketRecords::Find(std::optional<uint64_t> number)
{
    Record* record = nullptr;
    if (number && *number - m_firstNumber < m_records.size())
    {
        record = &m_records[*number - m_firstNumber];
    }
    else if (const auto entry = number ? m_missing.find(*number) : m_missing.end();
             entry != m_missing.end())
    {
        record = &entry->second;
    }
    return record && !record->isDelivered ? record : nullptr;
}

void
PacketRecords::Retire(const Stream& stream)
{
    // In the order of sending, which the jitter needs.
    for (; !m_records.empty(); m_records.pop_front(), ++m_firstNumber)
    {
        const Record& record = m_records.front();
        if (record.IsFinal(m_longestHop))
        {
            Report(record, stream);
        }
        else if (!record.IsInFlight(HOPS_UNTIL_FINAL * m_longestHop) &&
                 Simulator::Now() - record.lastSeen > HOPS_UNTIL_FINAL * m_longestHop)
        {
            m_missing.emplace(m_firstNumber, record);
        }
        else
        {
            break;
        }
    }
    if (m_missing.size() > m_reviewAt)
    {
        for (auto next = m_missing.begin(); next != m_missing.end();)
        {
            const Record& record = next->second;
            const bool isFinal = record.IsFinal(m_longestHop);
            if (isFinal)
            {
                Report(record, stream);
            }
            next = isFinal ? m_missing.erase(next) : std::next(next);
        }
        m_reviewAt = 2 * m_missing.size();
    }
}

void
PacketRecords::Report(const Record& record, const Stream& stream) const
{
    stream.Emit(&Sink::OnFate,
                Fate{&record.flow,
                     record.sent,
                     record.payloadBytes,
                     1,
                     record.isDelivered ? 1U : 0U,
                     record.relays,
                     record.isAltered,
                     record.IsInFlight(m_longestHop),
                     record.reason,
                     record.lastNode});
    if (record.isDelivered)
    {
        const Time delay = record.lastSeen - record.sent;
        stream.Emit(&Sink::OnReception,
                    Reception{&record.flow,
                              record.lastNode,
                              record.lastSeen,
                              delay,
                              record.parts,
                              record.payloadBytes});
    }
}

void
PacketRecords::Strand(uint32_t node)
{
    for (Record& record : m_records)
    {
        if (record.queued > 0 && record.lastNode == node && !record.reason)
        {
            record.reason = drop::BATTERY_EMPTY;
        }
    }
}

bool
PacketRecords::HasPacketsInFlight() const
{
    const auto isInFlight = [this](const Record& record) {
        return record.IsInFlight(m_longestHop);
    };
    return std::any_of(m_records.begin(), m_records.end(), isInFlight) ||
           std::any_of(m_missing.begin(), m_missing.end(), [&](const auto& entry) {
               return isInFlight(entry.second);
           });
}

void
PacketRecords::Conclude(const Stream& stream) const
{
    for (const auto& entry : m_missing)
    {
        Report(entry.second, stream);
    }
    for (const Record& record : m_records)
    {
        Report(record, stream);
    }
}

} // namespace ns3::charging
