// SPDX-License-Identifier: GPL-2.0-only

#include "charging-relay-queue.h"

#include "ns3/charging-event.h"
#include "ns3/charging-radio-traces.h"

#include <algorithm>

namespace ns3::charging
{

RelayQueue::RelayQueue(const NetDevice* radio, Ptr<UniformRandomVariable> random)
    : m_radio(radio),
      m_random(random)
{
}

RelayQueue::~RelayQueue()
{
    if (EventImpl* event = m_wait.PeekEventImpl()) // The simulator may be gone.
    {
        event->Cancel();
    }
}

void
RelayQueue::Add(Ptr<const Claim> copy, double marginDb, Time slot, Time longest, Done done)
{
    // As in Meshtastic, the window doubles with each 6 dB, from 8 slots to 256.
    const uint32_t window = 8U << static_cast<int>(std::clamp(marginDb / 6, 0.0, 5.0));
    m_entries.push_back({copy, window, slot, Simulator::Now() + longest, std::move(done)});
    if (m_entries.size() == 1)
    {
        Wait();
    }
}

void
RelayQueue::Cancel(const Claim& duplicate)
{
    const auto entry = std::find_if(m_entries.begin(), m_entries.end(), [&](const Entry& own) {
        return own.copy->message == duplicate.message && own.copy->signature == duplicate.signature;
    });
    if (entry == m_entries.end())
    {
        return;
    }
    const bool isFirst = entry == m_entries.begin();
    const Done done = std::move(entry->done);
    m_entries.erase(entry);
    if (isFirst)
    {
        m_wait.Cancel();
        Wait();
    }
    done(false, nullptr);
}

void
RelayQueue::Wait()
{
    if (!m_entries.empty())
    {
        const Entry& first = m_entries.front();
        m_wait = ScheduleQuickly(first.slot * m_random->GetInteger(1, first.window),
                                 [this] { Listen(); });
    }
}

void
RelayQueue::Listen()
{
    const bool isLate = Simulator::Now() > m_entries.front().deadline;
    if (!isLate && IsBusy(*m_radio))
    {
        Wait();
        return;
    }
    const Done done = std::move(m_entries.front().done);
    m_entries.pop_front();
    Wait();
    done(!isLate, isLate ? drop::MAC_QUEUE_TIMEOUT : nullptr);
}

} // namespace ns3::charging
