// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_PHY_H
#define DISK_PHY_H

#include "disk-channel.h"

#include "ns3/charging-locator.h"
#include "ns3/node.h"
#include "ns3/traced-callback.h"

#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The part of a DiskNetDevice that puts signals on the air, and judges which of others it receives.
 */
class DiskPhy
{
  public:
    /// Report the air times of what it sends to @p txTrace, and of what it hears to @p rxTrace.
    DiskPhy(const TracedCallback<Time>* txTrace, const TracedCallback<Time>* rxTrace);

    /// @return The node's mobility model.
    /// @throws ConfigError if it has none.
    Ptr<MobilityModel> GetMobility() const;

    /// @return Where the node is at the present time, which is @p now.
    Spot GetSpot(Nanos now);

    /// @return A signal of @p bytes at @p bitRate with some @p timing, to go on the air at
    /// @p spot and @p start.
    Ptr<DiskTransmission> MakeSignal(const Spot& spot,
                                     Nanos start,
                                     uint32_t bytes,
                                     uint64_t bitRate,
                                     const DiskTiming& timing);

    /// @return Whether it has received @p signal, which was for it and has just ended, at @p spot.
    bool Receives(const DiskTransmission& signal, const Spot& spot);

    /// @return Whether @p signal is strong enough at @p spot.
    bool Hears(const DiskTransmission& signal, const Spot& spot) const;

    /// @return Whether it gets @p signal, which it hears at @p spot, in spite of @p overlap.
    bool Survives(const DiskTransmission& signal,
                  const DiskChannel::Overlap& overlap,
                  const Spot& spot) const;

    /// @p signal, which it hears, has ended.
    void NotifyHeard(const DiskTransmission& signal);

    /// Let go of the node and the channel.
    void Dispose();

    Ptr<Node> node;           ///< The node
    uint32_t nodeId{0};       ///< Its id
    Ptr<DiskChannel> channel; ///< The air
    bool isPowered{true};     ///< Whether the radio works

  private:
    const TracedCallback<Time>* m_txTrace; ///< Transmitting
    const TracedCallback<Time>* m_rxTrace; ///< Receiving
    Nanos m_busyUntil{0};                  ///< The end of the latest signal that it sent or heard
    std::optional<Locator> m_locator;      ///< Tells where the node is, once that is asked
};

} // namespace ns3::charging

#endif // DISK_PHY_H
