// SPDX-License-Identifier: GPL-2.0-only

#include "disk-mac.h"

#include "disk-net-device.h"

#include "ns3/charging-event.h"

namespace ns3::charging
{

DiskMac::DiskMac(DiskNetDevice* device, DiskPhy* phy)
    : m_device(device),
      m_phy(phy),
      m_try(MakeQuickEvent([this] { TryToTransmit(); }))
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
DiskMac::IsBusy() const
{
    const Nanos now = NowInNanos();
    return m_isActive || m_phy->channel->IsBusyAt(m_phy->GetSpot(now), now);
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
            StartBackoff(now, m_phy->channel->IsBusyAt(m_phy->GetSpot(now), now));
        }
        AwaitBackoff(now);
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
    const uint32_t window = std::min(((timing.minWindow + 1) << std::min(m_attempts, 10U)) - 1,
                                     timing.lora ? LoraModem::MAX_WINDOW : dot11b::MAX_WINDOW);
    if (timing.lora)
    { // Listening takes the first slot.
        m_backoff.Start(now, isRandom ? 1 + random->GetInteger(0, window) : 0, timing);
        return;
    }
    m_backoff.node = m_phy->nodeId;
    m_backoff.Start(now, isRandom ? random->GetInteger(0, window) : 0, timing);
    if (m_contendingAt)
    {
        m_phy->channel->Leave(*m_contendingAt, &m_backoff);
    }
    m_contendingAt = m_phy->GetSpot(now);
    m_phy->channel->Contend(*m_contendingAt, &m_backoff, now);
}

void
DiskMac::AwaitBackoff(Nanos now)
{
    const Time wait = NanoSeconds(std::max<Nanos>(0, m_backoff.GetEnd() - now));
    Simulator::ScheduleWithContext(m_phy->nodeId, wait, GetPointer(m_try));
}

bool
DiskMac::IsClear(Nanos now)
{
    const DiskFrame& frame = *m_queue.front();
    const Nanos length = timing.lora->GetAirTime(frame.packet->GetSize() + LoraModem::HEADER_BYTES);
    const auto allowed = dutyCycle ? dutyCycle->FindStart(now, length) : now;
    if (!allowed || *allowed - frame.queuedAt > GetMaxDelay())
    {
        Dequeue(drop::DUTY_CYCLE);
    }
    else if (*allowed > now)
    {
        m_backoff.Start(*allowed, 0, timing);
    }
    else if (m_phy->channel->IsBusyAt(m_phy->GetSpot(now), now))
    {
        StartBackoff(now, true);
    }
    else
    {
        if (dutyCycle)
        {
            dutyCycle->Add(now, length);
        }
        return true;
    }
    AwaitBackoff(now);
    return false;
}

void
DiskMac::TryToTransmit()
{
    const Nanos now = NowInNanos();
    if (m_backoff.GetEnd() > now)
    {
        AwaitBackoff(now);
        return;
    }
    while (!m_queue.empty() &&
           (!m_phy->isPowered || now - m_queue.front()->queuedAt > GetMaxDelay()))
    {
        Dequeue(m_phy->isPowered ? drop::MAC_QUEUE_TIMEOUT : drop::BATTERY_EMPTY);
    }
    m_isActive = !m_queue.empty();
    if (!m_isActive || (timing.lora && !IsClear(now)))
    {
        return;
    }
    const auto frame = m_queue.front();
    const bool isGroup = frame->isGroup;
    const auto signal = m_phy->MakeSignal(m_phy->GetSpot(now),
                                          now,
                                          frame->packet->GetSize() + timing.GetFramingBytes(),
                                          isGroup ? GetBroadcastRate() : dataRate,
                                          timing);
    signal->frame = frame;
    if (!isGroup)
    {
        signal->reservedUntil +=
            timing.sifs + timing.GetAirTime(timing.GetAckBytes(), timing.GetAckRate(dataRate));
    }
    m_device->NotifyAttempt(*frame, m_attempts == 0);
    m_phy->channel->Transmit(signal, now);
    ScheduleQuickly(NanoSeconds(signal->reservedUntil - now),
                    [this, signal] { EndExchange(*signal); });
}

void
DiskMac::ReceiveUnicast(const Ptr<DiskTransmission>& signal)
{
    const Spot spot = m_phy->GetSpot(signal->end);
    if (!m_phy->isPowered || !m_phy->Receives(*signal, spot))
    {
        return;
    }
    const DiskTiming& theirs = signal->timing;
    const Nanos start = signal->end + theirs.sifs;
    const Nanos length = signal->reservedUntil - start;
    if (!dutyCycle || dutyCycle->FindStart(start, length) == start)
    {
        signal->ack = m_phy->MakeSignal(spot,
                                        start,
                                        theirs.GetAckBytes(),
                                        theirs.GetAckRate(signal->bitRate),
                                        theirs);
        m_phy->channel->Transmit(signal->ack, signal->end);
        if (dutyCycle)
        {
            dutyCycle->Add(start, length);
        }
    }
    if (!std::exchange(signal->frame->wasReceived, true))
    {
        m_device->PassUp(*signal->frame);
    }
}

void
DiskMac::EndExchange(const DiskTransmission& signal)
{
    const bool failed =
        !signal.frame->isGroup && !(signal.ack && m_phy->Receives(*signal.ack, signal.origin));
    if (!failed || ++m_attempts >= maxAttempts)
    {
        Dequeue(failed ? drop::MAC_RETRY_LIMIT : nullptr);
    }
    const Nanos now = signal.reservedUntil;
    StartBackoff(now, true);
    m_isActive = !m_queue.empty();
    if (m_isActive)
    {
        AwaitBackoff(now);
    }
}

} // namespace ns3::charging
