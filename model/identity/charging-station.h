// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STATION_H
#define CHARGING_STATION_H

#include "ns3/charging-cpu.h"
#include "ns3/charging-header.h"
#include "ns3/charging-host.h"
#include "ns3/charging-service-message.h"
#include "ns3/charging-signer.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * What the parts of one node's protocol share. The node owns all that it points to.
 */
struct Station
{
    Cpu* cpu{nullptr};            ///< The processor
    const Cost* cost{nullptr};    ///< The scheme's row in this node's table
    Ptr<const Registry> registry; ///< The members
    const Member* self{nullptr};  ///< This node
    uint8_t protocolNumber{0};    ///< Marks the protocol's packets

    /// @internal
    /// Signs and verifies with those four.
    Ptr<Signer> signer;

    /// @internal
    /// Sends and drops.
    Host* host{nullptr};

    /// @internal
    /// Hears of work apart from data.
    const TracedCallback<Ptr<const Packet>, Time>* workTrace{nullptr};

    /// @internal
    /// False if nodes pay each other, and so know their funds.
    bool reportsToOperator{true};

    /// @return Whether the node reaches the operator through packets.
    bool HasRemoteOperator() const;

    /**
     * Work on something other than data.
     * @param operation What to spend.
     * @param message On what.
     * @param done Called afterwards.
     * @param urgency Whether it goes before the data that waits.
     * @param failed Called instead if the work is dropped; may be empty.
     * @return False if the CPU has no room; the message is then dropped.
     */
    bool Work(Operation operation,
              const Bytes& message,
              std::function<void()> done,
              Urgency urgency = Urgency::IN_TURN,
              std::function<void()> failed = nullptr) const;

    /// @internal
    /// Send @p message that @p way to @p destination, which may be the broadcast address.
    void Send(const ServiceMessage& message, Ipv4Address destination, Way way = Way::ROUTED) const;

    /// @internal
    /// Send @p packet, which has its ChargingHeader, that @p way to @p destination.
    void Transmit(Ptr<Packet> packet, Ipv4Address destination, Way way) const;

    /// @internal
    /// Authenticate @p message with the operator key of @p member, and send it to @p destination.
    void SendAuthentic(ServiceMessage message, const Member& member, Ipv4Address destination) const;
};

} // namespace ns3::charging

#endif // CHARGING_STATION_H
