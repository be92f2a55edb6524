// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STATION_H
#define CHARGING_STATION_H

#include "charging-drop-reason.h"
#include "charging-header.h"
#include "charging-operator.h"

#include "ns3/charging-cpu.h"

namespace ns3::charging
{

class Behaviour;
class Layer;

/// A message about reports or certificates. It is the same under every protocol.
struct ServiceMessage
{
    /// What it is.
    enum Type : uint8_t
    {
        UPLOAD = 1,              ///< A batch of reports, for the access point
        UPLOAD_ACK = 2,          ///< Its answer, with the node's funds
        CERTIFICATE = 3,         ///< Flooded, or in answer to a request
        CERTIFICATE_REQUEST = 4, ///< For the receiver's certificate
        RENEWAL_REQUEST = 5      ///< To the access point, for a new certificate
    };

    Type type;           ///< What it is
    uint32_t number{0};  ///< Of the batch
    Bytes body;          ///< What follows the common header
    Bytes authenticator; ///< Between a node and the access point

    /// @return The authenticator that the message needs to or from @p member.
    Bytes Authenticate(const Member& member) const;
};

/**
 * @ingroup charging
 * @internal
 * What the parts of one node's protocol share. The node owns all that it points to.
 */
struct Station
{
    Layer* layer{nullptr};         ///< Moves packets
    Cpu* cpu{nullptr};             ///< The processor
    const Cost* cost{nullptr};     ///< The scheme's row in this node's table
    Ptr<const Registry> registry;  ///< The members
    const Member* self{nullptr};   ///< This node
    Ptr<Operator> networkOperator; ///< Checks reports and keeps the accounts
    uint8_t protocolNumber{0};     ///< Marks the protocol's packets
    const TracedCallback<Ptr<const Packet>, Time>* workTrace{nullptr}; ///< Work apart from data

    /// @return How the node behaves.
    Behaviour& GetBehaviour() const;

    /// @return Whether the node reaches the operator through packets.
    bool HasRemoteOperator() const;

    /**
     * Work on something other than data.
     * @param operation What to spend.
     * @param message On what.
     * @param done Called afterwards.
     * @return False if the CPU has no room; the message is then dropped.
     */
    bool Work(Operation operation, const Bytes& message, std::function<void()> done) const;

    /// Send @p message to @p destination, or to the neighbours if that is the broadcast address.
    void Send(const ServiceMessage& message, Ipv4Address destination) const;

    /// Authenticate @p message with the operator key of @p member, and send it to @p destination.
    void SendAuthentic(ServiceMessage message, const Member& member, Ipv4Address destination) const;
};

} // namespace ns3::charging

#endif // CHARGING_STATION_H
