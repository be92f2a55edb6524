// SPDX-License-Identifier: GPL-2.0-only

#include "charging-goodput.h"

#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

Goodput::Goodput(Time start, Time span)
    : m_start(std::move(start)),
      m_span(std::move(span))
{
}

void
Goodput::Add(uint32_t bytes)
{
    const Time now = Simulator::Now();
    const Time shortest = Max(m_span / 4, Seconds(1));
    const Time stretch = now - m_stretchStart;
    m_firstArrival = m_bytes > 0 ? m_firstArrival : now;
    // Once the senders fall silent, the relays have the channel to themselves and are faster.
    if (m_bytes > 0 && now <= m_firstArrival + m_span)
    {
        m_stretchBytes += bytes;
        m_bestRate = std::max(m_bestRate, m_stretchBytes / Max(stretch, shortest).GetSeconds());
    }
    if (m_bytes == 0 || stretch >= shortest)
    {
        m_stretchStart = now;
        m_stretchBytes = 0;
    }
    m_bytes += bytes;
    m_bytesInSpan += now <= m_start + m_span ? bytes : 0;
    m_lastArrival = now;
    m_bestRate = std::max(m_bestRate, m_bytes / Max(m_span, now - m_start).GetSeconds());
}

uint64_t
Goodput::GetBytes() const
{
    return m_bytes;
}

Time
Goodput::GetSpan() const
{
    return m_span;
}

double
Goodput::GetDatagramRate() const
{
    return std::min(m_bestRate, m_bytes / m_span.GetSeconds());
}

double
Goodput::GetTransferRate(uint64_t total) const
{
    const Time end = m_bytes >= total ? m_lastArrival : Simulator::Now();
    return std::max(m_bytesInSpan / m_span.GetSeconds(),
                    m_bytes / Max(m_span, end - m_start).GetSeconds());
}

} // namespace ns3::charging
