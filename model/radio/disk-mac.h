// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_MAC_H
#define DISK_MAC_H

#include "disk-phy.h"
#include "lora-duty-cycle.h"

#include "ns3/charging-loss.h"

#include <deque>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The medium access of a DiskNetDevice: its queue, and CSMA/CA with acknowledgements and retries.
 * A LoRa radio cannot watch the medium while it counts, and listens when its backoff is over.
 */
class DiskMac
{
  public:
    /// Send for @p device through @p phy.
    DiskMac(DiskNetDevice* device, DiskPhy* phy);

    /// Queue @p frame.
    /// @return Whether there was room.
    bool Enqueue(const Ptr<DiskFrame>& frame);

    /// Acknowledge and pass up @p signal, which is for this device and has ended, if it has
    /// arrived.
    void ReceiveUnicast(const Ptr<DiskTransmission>& signal);

    /// @return Whether a frame would have to wait now, for the queue or the medium.
    bool IsBusy() const;

    /// @return The rate of broadcasts that is in force, in bit/s.
    uint64_t GetBroadcastRate() const;

    /// @return How long a frame may stay in the queue.
    Nanos GetMaxDelay() const;

    uint64_t dataRate{0};               ///< For unicast, in bit/s
    DiskTiming timing;                  ///< Follows from that
    uint64_t broadcastRate{0};          ///< The user's, or zero
    Nanos maxDelay{0};                  ///< Likewise
    uint32_t maxAttempts{1};            ///< Transmissions of one frame
    uint32_t queueLimit{1};             ///< Frames in the queue
    std::optional<DutyCycle> dutyCycle; ///< Where time on air is limited
    Ptr<UniformRandomVariable> random{CreateObject<UniformRandomVariable>()}; ///< Draws backoffs

  private:
    /// Begin a backoff @p now: of a random length if @p isRandom, else of a DIFS alone.
    void StartBackoff(Nanos now, bool isRandom);

    /// Try to transmit when the backoff, as it stands @p now, is over.
    void AwaitBackoff(Nanos now);

    /// Let a LoRa radio listen, and ask its duty cycle, before it sends the first frame @p now.
    /// @return Whether it may. If not, it has put the frame off or given it up.
    bool IsClear(Nanos now);

    /// Transmit the first frame of the queue if the backoff is over, or else wait on.
    void TryToTransmit();

    /// @p signal and the time for its acknowledgement are over.
    void EndExchange(const DiskTransmission& signal);

    /// Take the first frame from the queue, and give it up if there is a @p failure.
    void Dequeue(DropReason failure);

    DiskNetDevice* m_device;            ///< It owns this
    DiskPhy* m_phy;                     ///< And that
    const Ptr<EventImpl> m_try;         ///< Calls TryToTransmit()
    std::deque<Ptr<DiskFrame>> m_queue; ///< The first one is being sent
    uint32_t m_attempts{0};             ///< Failed transmissions of that one
    DiskBackoff m_backoff;              ///< The countdown
    std::optional<Spot> m_contendingAt; ///< Where the channel has the countdown, if anywhere
    bool m_isActive{false};             ///< Whether an event for the queue is pending
};

} // namespace ns3::charging

#endif // DISK_MAC_H
