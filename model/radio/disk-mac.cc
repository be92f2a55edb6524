// SPDX-License-Identifier: GPL-2.0-only

#include "disk-mac.h"

#include "disk-net-device.h"

#include "ns3/charging-event.h"

namespace ns3::charging
{

DiskMac::DiskMac(DiskNetDevice* device, DiskPhy* phy)
    : m_device(device),
      m_phy(phy)
{
}

uint64_t
DiskMac::GetBroadcastRate() const
{
    return broadcastRate > 0 ? broadcastRate : timing.GetLowestRate();
}

Nanos
DiskMac::GetMaxDelay() const
{
    constexpr Nanos wifiMaxDelay = 500000000;
    return maxDelay > 0 ? maxDelay : timing.Stretch(wifiMaxDelay);
}

bool
DiskMac::Enqueue(const Ptr<DiskFrame>& frame)
{
    if (m_queue.size() >= queueLimit)
    {
        m_device->NotifyDrop(*frame, drop::MAC_QUEUE_FULL);
        return false;
    }
    const Nanos now = frame->queuedAt = NowInNanos();
    m_queue.push_back(frame);
    if (!std::exchange(m_isActive, true))
    {
        if (m_backoff.GetEnd() <= now) // Or the one that followed the last frame is still running.
        {
            StartBackoff(now, m_phy->channel->IsBusyAt(m_phy->GetPlace(now), now));
        }
        ScheduleQuickly(m_phy->nodeId, NanoSeconds(m_backoff.GetEnd() - now), [this] {
            TryToTransmit();
        });
    }
    return true;
}

void
DiskMac::Dequeue(DropReason failure)
{
    const auto frame = m_queue.front();
    m_queue.pop_front();
    m_attempts = 0;
    if (failure)
    {
        m_device->NotifyDrop(*frame, failure);
    }
}

void
DiskMac::StartBackoff(Nanos now, bool isRandom)
{
    const uint32_t window =
        std::min(((timing.minWindow + 1) << std::min(m_attempts, 10U)) - 1, dot11b::MAX_WINDOW);
    m_backoff.Start(now, isRandom ? random->GetInteger(0, window) : 0, timing);
    if (m_contendingAt)
    {
        m_phy->channel->Leave(*m_contendingAt, &m_backoff);
    }
    m_contendingAt = m_phy->GetPlace(now);
    m_phy->channel->Contend(*m_contendingAt, &m_backoff, now);
}

void
DiskMac::TryToTransmit()
{
    const Nanos now = NowInNanos();
    if (m_backoff.GetEnd() > now)
    {
        ScheduleQuickly(NanoSeconds(m_backoff.GetEnd() - now), [this] { TryToTransmit(); });
        return;
    }
    while (!m_queue.empty() &&
           (!m_phy->isPowered || now - m_queue.front()->queuedAt > GetMaxDelay()))
    {
        Dequeue(m_phy->isPowered ? drop::MAC_QUEUE_TIMEOUT : drop::BATTERY_EMPTY);
    }
    m_isActive = !m_queue.empty();
    if (!m_isActive)
    {
        return;
    }
    const auto frame = m_queue.front();
    const bool isGroup = frame->to.IsGroup();
    const auto signal = m_phy->MakeSignal(m_phy->GetPlace(now),
                                          now,
                                          frame->packet->GetSize() + dot11b::FRAMING_BYTES,
                                          isGroup ? GetBroadcastRate() : dataRate,
                                          timing);
    signal->frame = frame;
    if (!isGroup)
    {
        signal->reservedUntil +=
            timing.sifs + timing.GetAirTime(dot11b::ACK_BYTES, timing.GetAckRate(dataRate));
    }
    m_device->NotifyAttempt(*frame, m_attempts == 0);
    m_phy->channel->Transmit(signal, now);
    ScheduleQuickly(NanoSeconds(signal->reservedUntil - now),
                    [this, signal] { EndExchange(*signal); });
}

void
DiskMac::ReceiveUnicast(const Ptr<DiskTransmission>& signal)
{
    if (!m_phy->isPowered)
    {
        return;
    }
    if (const Vector place = m_phy->GetPlace(signal->end); m_phy->Receives(*signal, place))
    {
        const DiskTiming& theirs = signal->timing;
        signal->ack = m_phy->MakeSignal(place,
                                        signal->end + theirs.sifs,
                                        dot11b::ACK_BYTES,
                                        theirs.GetAckRate(signal->bitRate),
                                        theirs);
        m_phy->channel->Transmit(signal->ack, signal->end);
        if (!std::exchange(signal->frame->wasReceived, true))
        {
            m_device->PassUp(*signal->frame);
        }
    }
}

void
DiskMac::EndExchange(const DiskTransmission& signal)
{
    const bool failed =
        !signal.frame->to.IsGroup() && !(signal.ack && m_phy->Receives(*signal.ack, signal.origin));
    if (!failed || ++m_attempts >= maxAttempts)
    {
        Dequeue(failed ? drop::MAC_RETRY_LIMIT : nullptr);
    }
    const Nanos now = signal.reservedUntil;
    StartBackoff(now, true);
    m_isActive = !m_queue.empty();
    if (m_isActive)
    {
        ScheduleQuickly(NanoSeconds(m_backoff.GetEnd() - now), [this] { TryToTransmit(); });
    }
}

} // namespace ns3::charging
