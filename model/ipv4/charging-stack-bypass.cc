// SPDX-License-Identifier: GPL-2.0-only

#include "charging-stack-bypass.h"

#include "charging-layer.h"

#include "ns3/charging-drop-reason.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-loss.h"
#include "ns3/charging-route-signer.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-route.h"
#include "ns3/node.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(StackBypass);

TypeId
StackBypass::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::StackBypass")
                            .SetParent<Object>()
                            .SetGroupName("Charging")
                            .AddTraceSource("UnicastForward",
                                            "A packet is passed on.",
                                            MakeTraceSourceAccessor(&StackBypass::m_forwardTrace),
                                            "ns3::Ipv4L3Protocol::SentTracedCallback")
                            .AddTraceSource("Drop",
                                            "Routing refuses a packet.",
                                            MakeTraceSourceAccessor(&StackBypass::m_dropTrace),
                                            "ns3::charging::Layer::DropTracedCallback");
    return tid;
}

const Address*
StackBypass::Directory::Find(uint32_t address) const
{
    return address - first < linkAddresses.size() ? &linkAddresses[address - first] : nullptr;
}

void
StackBypass::Install(const Ipv4InterfaceContainer& interfaces)
{
    const auto directory = std::make_shared<Directory>();
    for (uint32_t i = 0; i < interfaces.GetN(); ++i)
    {
        const auto bypass = CreateObject<StackBypass>();
        StackBypass* self = PeekPointer(bypass);
        std::tie(self->m_ipv4, self->m_index) = interfaces.Get(i);
        self->m_directory = directory;
        self->m_interface = DynamicCast<Ipv4L3Protocol>(self->m_ipv4)->GetInterface(self->m_index);
        self->m_radio = self->m_interface->GetDevice();
        self->m_address = interfaces.GetAddress(i).Get();
        self->m_forward = MakeListener(&StackBypass::Forward, self);
        self->m_error =
            MakeListener([self](Ptr<const Packet> packet, const Ipv4Header&, Socket::SocketErrno) {
                self->m_dropTrace(packet, drop::NO_ROUTE);
            });
        directory->first = self->m_address - i;
        directory->linkAddresses.push_back(self->m_radio->GetAddress());
        DynamicCast<DiskNetDevice>(self->m_radio)->SetBypass([self](const DiskFrame& frame) {
            return frame.protocol == Ipv4L3Protocol::PROT_NUMBER &&
                   (frame.isGroup ? self->ReceiveBroadcast(*frame.packet)
                                  : self->Receive(*frame.packet));
        });
        self->m_radio->GetNode()->AggregateObject(bypass);
    }
}

void
StackBypass::DoDispose()
{
    m_ipv4 = nullptr;
    m_routing = nullptr;
    m_radio = nullptr;
    m_interface = nullptr;
    Object::DoDispose();
}

bool
StackBypass::Receive(const Packet& frame)
{
    constexpr size_t ttlAt = 8;
    constexpr size_t destinationAt = 16;
    const PacketStart start = PeekStart(frame);
    const uint32_t destination = ReadU32(start, destinationAt);
    if (destination == m_address || !m_directory->Find(destination) || start[ttlAt] <= 1 ||
        !m_interface->IsUp())
    {
        return false;
    }
    if (!m_routing)
    { // Not in Install: charging wraps it later.
        m_routing = m_ipv4->GetRoutingProtocol();
    }
    const auto packet = frame.Copy();
    Ipv4Header header;
    packet->RemoveHeader(header);
    if (!m_routing->RouteInput(packet, header, m_radio, m_forward, {}, {}, m_error))
    {
        m_dropTrace(packet, drop::NO_ROUTE);
    }
    return true;
}

bool
StackBypass::ReceiveBroadcast(const Packet& frame)
{
    if (!m_aodv)
    { // Not in Install: charging and signed routing come later.
        m_layer = PeekPointer(GetObject<Layer>());
        m_aodv.emplace(*m_radio->GetNode(), Ipv4Address(m_address));
        m_aodv->routing = GetObject<RouteSigner>() ? nullptr : m_aodv->routing;
    }
    return (!m_layer || m_layer->IsPresent()) && m_interface->IsUp() && m_aodv->Receive(frame);
}

void
StackBypass::Forward(Ptr<Ipv4Route> route, Ptr<const Packet> packet, const Ipv4Header& header)
{
    Ipv4Header next = header;
    next.SetTtl(header.GetTtl() - 1);
    m_forwardTrace(next, packet, m_index);
    const auto frame = packet->Copy();
    const Address* neighbour = m_directory->Find(route->GetGateway().Get());
    if (neighbour && m_interface->IsUp() &&
        frame->GetSize() + next.GetSerializedSize() <= m_radio->GetMtu())
    {
        frame->AddHeader(next);
        m_radio->Send(frame, *neighbour, Ipv4L3Protocol::PROT_NUMBER);
    }
    else
    {
        m_ipv4->SendWithHeader(frame, next, route); // For fragments, and the other rare cases.
    }
}

} // namespace ns3::charging
