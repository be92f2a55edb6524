// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HOST_H
#define CHARGING_HOST_H

#include "charging-drop-reason.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-path.h"
#include "ns3/packet.h"

namespace ns3::charging
{

struct Datagram;

/// The longest that a node holds a packet back, while it waits for a proof or a confirmation.
/// A slow link stretches it.
constexpr int MAX_HOLD_SECONDS = 30;

/// How a message travels.
enum class Way : uint8_t
{
    ROUTED, ///< As routing says
    DIRECT  ///< Over the link to a neighbour
};

/// When the CPU takes up work apart from data.
enum class Urgency : uint8_t
{
    IN_TURN, ///< In the queue of the data
    URGENT   ///< Before all data
};

/**
 * @ingroup charging
 * All that a protocol needs of the node that it runs on. Layer implements it on ns-3's IPv4 stack,
 * and a test can do so in a few lines without one. Timers are those of ns-3's Simulator.
 */
class Host
{
  public:
    virtual ~Host() = default;

    /// @return The node's processor.
    virtual Cpu& GetCpu() const = 0;

    /// Send @p message, which starts with a ChargingHeader, uncharged to the node @p destination. A
    /// ServiceMessage may go to the broadcast address, for the neighbours.
    virtual void SendMessage(Ptr<Packet> message, Ipv4Address destination) = 0;

    /// Send @p message uncharged over the link to @p neighbour, whatever routing says.
    virtual void SendToNeighbour(Ptr<Packet> message, Ipv4Address neighbour);

    /// @return The path that a packet of this node for @p destination would take now.
    virtual Path FindPath(Ipv4Address destination) = 0;

    /// Report that @p packet is dropped for @p reason.
    virtual void Drop(Ptr<const Packet> packet, DropReason reason) = 0;

    /// @return Whether the node is in the network at this time.
    virtual bool IsPresent() const;

    /// @return How many times as long as usual the node waits for others, since its link is slow.
    virtual double GetSlowdown() const;

    /// @return The energy of handling @p datagram and of sending it on once, as it has come.
    virtual double ExpectPassingJoules(const Datagram& datagram) const;

    /// @return Whether the node is present and has energy; @p packet has been dropped if not.
    bool IsRunning(Ptr<const Packet> packet);

    /// Queue @p job for the CPU.
    /// @return Whether there was room; @p packet has been dropped if not.
    bool Submit(Ptr<const Packet> packet, Cpu::Job job);

    /// Spend @p effort on @p packet with this @p urgency. @p done then gets whether the node did;
    /// if not, the packet has been dropped.
    /// @return Whether there was room.
    bool Spend(Ptr<const Packet> packet,
               const Effort& effort,
               Urgency urgency,
               const std::function<void(bool)>& done);
};

} // namespace ns3::charging

#endif // CHARGING_HOST_H
