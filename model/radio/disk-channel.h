// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_CHANNEL_H
#define DISK_CHANNEL_H

#include "disk-backoff.h"
#include "disk-transmission.h"

#include "ns3/channel.h"
#include "ns3/charging-neighbour-index.h"
#include "ns3/random-variable-stream.h"

#include <deque>
#include <memory>

namespace ns3::charging
{

class DiskNetDevice;

/**
 * @ingroup charging
 * The air between DiskNetDevices: frames are received within one radius, and sensed and
 * interfering within a larger one. Shadowing and fading blur those radii, and the links of a
 * Topology take their place.
 *
 * No listener is told of a signal. The channel keeps the recent signals by place, and a device asks
 * when it wants to send or has a frame to judge. Only devices in a backoff are told of new ones.
 */
class DiskChannel : public Channel
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    DiskChannel();
    ~DiskChannel() override;

    std::size_t GetNDevices() const override;
    Ptr<NetDevice> GetDevice(std::size_t index) const override;

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

    /// Attach @p device.
    void Add(Ptr<DiskNetDevice> device);

    /// Take note that a device's address has changed.
    void ForgetAddresses();

    /// Take note that a device's data rate has changed.
    void ForgetRates();

    /// @return Whether a device at @p spot senses a signal @p now, or is about to acknowledge one.
    bool IsBusyAt(const Spot& spot, Nanos now) const;

    /// @return The apparent squared distance of @p signal at the @p node with that id, which is at
    /// a true @p squared distance. It is the same whenever it is asked.
    double Perceive(const DiskTransmission& signal, uint32_t node, double squared) const
    {
        return m_links.IsPerfect() ? squared : Recall(signal, node, squared);
    }

    /// Pause @p backoff, of a device at @p spot, for each signal there from @p now until it runs
    /// out.
    void Contend(const Spot& spot, DiskBackoff* backoff, Nanos now);

    /// Undo Contend() with the same @p spot and @p backoff, unless it has run out.
    void Leave(const Spot& spot, DiskBackoff* backoff);

    /// Put @p signal on the air, @p now or a SIFS from now.
    /// @throws ConfigError if the devices do not all have the same slots.
    void Transmit(const Ptr<DiskTransmission>& signal, Nanos now);

    /// Signals that overlap one in time.
    using Overlap = std::vector<const DiskTransmission*>;

    /// @return The signals that overlap @p signal, and may be sensed within @p metres of @p spot.
    Overlap FindOverlap(const DiskTransmission& signal, const Spot& spot, double metres = 0) const;

    /// @return The attribute Overhearing.
    bool IsOverhearing() const
    {
        return m_overhearing;
    }

    /// @return Who hears whom.
    const LinkModel& GetLinks() const
    {
        return m_links;
    }

    /// @return A number from 0 to 1, which decides a partial collision.
    double Draw();

    /// @internal Room for the signals that disturb one frame at one device, used again and again.
    std::vector<DiskInterferer> interferers;

  private:
    /// A device, after its address as a number.
    using Addressed = std::pair<uint64_t, DiskNetDevice*>;

    void DoDispose() override;
    void NotifyConstructionCompleted() override;

    /// Refuse devices whose slots differ, since they would not share the medium by CSMA/CA.
    void CheckRates();

    /// @return Perceive() for @p signal at @p node and a @p squared distance, on links that vary.
    double Recall(const DiskTransmission& signal, uint32_t node, double squared) const;

    /// @return The true distance beyond which no signal is sensed.
    double GetSenseHorizon() const
    {
        return m_links.GetHorizon(m_links.GetSenseReach());
    }

    /// Pause @p backoff for @p signal, whose sender is at a @p squaredDistance.
    void Defer(DiskBackoff& backoff, const DiskTransmission& signal, double squaredDistance) const;

    /// @return The device with @p address, or null.
    DiskNetDevice* FindDevice(Mac48Address address);

    /// @return The devices that may hear @p spot.
    std::vector<NeighbourIndex::Neighbour> FindNeighbours(const Spot& spot);

    /// @p signal has ended: give it to all in range who take it, other than its one addressee.
    void Spread(Ptr<DiskTransmission> signal);

    LinkModel m_links;             ///< Who hears whom
    double m_shadowing{0};         ///< In dB
    double m_fading{0};            ///< Nakagami's m
    bool m_overhearing{false};     ///< Whether bystanders learn of unicast frames
    bool m_areRatesChecked{false}; ///< Whether CheckRates() has passed since the last change

    std::vector<Ptr<DiskNetDevice>> m_devices;       ///< In the order they were added
    std::vector<Addressed> m_byAddress;              ///< Ascending; filled when first needed
    std::unordered_map<uint32_t, uint32_t> m_byNode; ///< Their indices, in a topology
    std::unique_ptr<NeighbourIndex> m_neighbours;    ///< The devices by place
    Vicinity<const DiskTransmission*> m_signals;     ///< Recent signals by place
    std::deque<Ptr<DiskTransmission>> m_history;     ///< The same, oldest first
    Nanos m_longestSignal{0};                        ///< How far back an overlap can reach
    Vicinity<DiskBackoff*> m_contenders;             ///< Backoffs under way by place
    Ptr<UniformRandomVariable> m_random;             ///< Decides partial collisions

    std::deque<std::pair<DiskNetDevice*, Ptr<DiskFrame>>> m_arrivals; ///< Yet to be passed up
    Ptr<EventImpl> m_passUp; ///< Does that for the first, in its node's context
};

} // namespace ns3::charging

#endif // DISK_CHANNEL_H
