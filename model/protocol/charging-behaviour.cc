// SPDX-License-Identifier: GPL-2.0-only

#include "charging-behaviour.h"

#include "charging-protocol.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Behaviour);

TypeId
Behaviour::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::Behaviour")
                            .SetParent<Object>()
                            .SetGroupName("Charging")
                            .AddConstructor<Behaviour>()
                            .AddTraceSource("Alter",
                                            "The node changes the payload of a packet.",
                                            MakeTraceSourceAccessor(&Behaviour::m_alterTrace),
                                            "ns3::Packet::TracedCallback");
    return tid;
}

void
Behaviour::Attach(Ptr<Node> node)
{
    m_node = PeekPointer(node);
}

Node&
Behaviour::GetNode() const
{
    return *m_node;
}

Protocol&
Behaviour::GetProtocol() const
{
    return *m_node->GetObject<Protocol>();
}

void
Behaviour::AlterPayload(Datagram& datagram)
{
    if (datagram.payloadBytes > 0)
    {
        const uint8_t altered = ~datagram.ReadSegment().back();
        datagram.segment->RemoveAtEnd(1); // A new packet would lack the tags.
        datagram.segment->AddAtEnd(Create<Packet>(&altered, 1));
        m_alterTrace(datagram.segment);
    }
}

bool
Behaviour::AppliesTo(const Protocol* protocol) const
{
    return protocol != nullptr;
}

void
Behaviour::Validate() const
{
}

bool
Behaviour::Registers() const
{
    return true;
}

bool
Behaviour::ForgesMessages() const
{
    return !Registers();
}

bool
Behaviour::Renews() const
{
    return true;
}

bool
Behaviour::WatchesBalance() const
{
    return false;
}

Ipv4Address
Behaviour::ChooseSender(const Flow& flow)
{
    return flow.source;
}

void
Behaviour::Originate(Datagram& /* datagram */)
{
}

DropReason
Behaviour::Consider(Datagram& /* datagram */)
{
    return nullptr;
}

DropReason
Behaviour::Relay(Datagram& /* datagram */)
{
    return nullptr;
}

bool
Behaviour::RelaysUnpaid() const
{
    return true;
}

uint32_t
Behaviour::CountTransmissions() const
{
    return 1;
}

uint32_t
Behaviour::CountUploads(Report& /* report */)
{
    return 1;
}

bool
Behaviour::Confirms() const
{
    return true;
}

bool
Behaviour::Intercept(uint8_t /* type */, Ptr<Packet> /* message */)
{
    return false;
}

void
Behaviour::RequireReady() const
{
}

bool
Behaviour::MayRefuse() const
{
    return false;
}

bool
Behaviour::IsWorthRelaying(const Datagram& /* datagram */)
{
    return true;
}

} // namespace ns3::charging
