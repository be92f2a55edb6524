// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BEHAVIOUR_H
#define CHARGING_BEHAVIOUR_H

#include "ns3/charging-datagram.h"
#include "ns3/charging-drop-reason.h"
#include "ns3/charging-operator.h"
#include "ns3/node.h"
#include "ns3/traced-callback.h"

namespace ns3::charging
{

class Protocol;

/**
 * @ingroup charging
 * How a node behaves. This class is honest; a cheat overrides the hooks that it needs.
 */
class Behaviour : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @internal
    /// @param node The node, which has charging.
    void Attach(Ptr<Node> node);

    /// @return Whether the behaviour means anything under @p protocol, which is null without
    /// charging. By default it needs some protocol.
    virtual bool AppliesTo(const Protocol* protocol) const;

    /// Called once attached.
    /// @throws ConfigError if the attributes do not fit the network.
    virtual void Validate() const;

    /// Called under a protocol when the simulation starts, so after all of a script's set-up.
    /// @throws ConfigError if the node lacks something that the behaviour needs.
    virtual void RequireReady() const;

    /// @return Whether the node has its keys certified by the operator.
    virtual bool Registers() const;

    /// @return Whether it signs routing messages and broadcasts with worthless keys. By default it
    /// does unless it registers.
    virtual bool ForgesMessages() const;

    /// @return Whether it renews its certificate.
    virtual bool Renews() const;

    /// @return Whether it asks an operator in the network for its balance even with nothing to
    /// report.
    virtual bool WatchesBalance() const;

    /// @return The name under which it sends a packet of its own @p flow.
    virtual Ipv4Address ChooseSender(const Flow& flow);

    /// Its own @p datagram has its headers, and is about to be signed if it isSigned.
    virtual void Originate(Datagram& datagram);

    /// @return Whether, as a relay, it takes @p datagram up at all. That costs it nothing yet.
    virtual bool IsWorthRelaying(const Datagram& datagram);

    /// @return Whether IsWorthRelaying() may say no, and so must come before the PacketCost.
    virtual bool MayRefuse() const;

    /// As a relay it is about to check @p datagram.
    /// @return Null to go on.
    virtual DropReason Consider(Datagram& datagram);

    /// As a relay it has accepted @p datagram and done its part in the protocol.
    /// @return Null to forward it.
    virtual DropReason Relay(Datagram& datagram);

    /// @return Whether it forwards data in a network without charging.
    virtual bool RelaysUnpaid() const;

    /// @return How often it transmits each data packet, its own or another's.
    virtual uint32_t CountTransmissions() const;

    /// The protocol has made @p report, which may be changed.
    /// @return How often to upload it.
    virtual uint32_t CountUploads(Report& report);

    /// @return Whether, as a destination, it confirms what arrives, and as a debtor pays its bills.
    virtual bool Confirms() const;

    /// A control @p message of @p type has come.
    /// @return Whether the protocol is to ignore it.
    virtual bool Intercept(uint8_t type, Ptr<Packet> message);

  protected:
    /// @return The node.
    Node& GetNode() const;

    /// @return The node's protocol, which it must have.
    Protocol& GetProtocol() const;

    /// Change the last byte of the payload of @p datagram, if it has any.
    void AlterPayload(Datagram& datagram);

  private:
    Node* m_node{nullptr};                          ///< Not owned: it owns this
    TracedCallback<Ptr<const Packet>> m_alterTrace; ///< A payload is changed
};

} // namespace ns3::charging

#endif // CHARGING_BEHAVIOUR_H
