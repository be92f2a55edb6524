// SPDX-License-Identifier: GPL-2.0-only

#include "charging-flow-tag.h"

#include "ns3/charging-compat.h"
#include "ns3/charging-layer.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/ipv4-route.h"

namespace ns3::charging
{

namespace
{

constexpr const char* FLOW_TAG_NAME = "ns3::Ipv4FlowProbeTag";

} // namespace

bool
FlowTag::Exists()
{
    // This is asked for every packet, and the answer changes only if ns-3 has learnt of a type.
    static uint16_t types = 0;
    static bool exists = false;
    if (TypeId type; types != TypeId::GetRegisteredN())
    {
        types = TypeId::GetRegisteredN();
        exists = TypeId::LookupByNameFailSafe(FLOW_TAG_NAME, &type);
    }
    return exists;
}

void
FlowTag::Provoke(Ptr<Ipv4> ipv4)
{
    const auto loopback = ipv4->GetObject<Ipv4L3Protocol>()->GetInterface(LOOPBACK_INTERFACE);
    const Ipv4Address address = Ipv4Address::GetLoopback();
    const auto route = Create<Ipv4Route>();
    route->SetGateway(address);
    route->SetOutputDevice(loopback->GetDevice());
    loopback->SetDown(); // Unlike IP's own SetDown, this tells no routing protocol.
    ipv4->Send(Create<Packet>(), address, address, Layer::PROT_NUMBER, route);
    loopback->SetUp();
}

std::optional<FlowTag>
FlowTag::Find(const Packet& packet)
{
    FlowTag tag;
    return Exists() && packet.FindFirstMatchingByteTag(tag) ? std::optional(tag) : std::nullopt;
}

void
FlowTag::PutOn(Ptr<const Packet> packet) const
{
    if (Find(*packet))
    {
        // A byte tag cannot be removed alone. But those of the first byte are found first.
        const auto marked = packet->CreateFragment(0, 1);
        marked->RemoveAllByteTags();
        marked->AddByteTag(*this);
        marked->AddAtEnd(packet->CreateFragment(1, packet->GetSize() - 1));
        *ConstCast<Packet>(packet) = *marked;
    }
    else if (Exists())
    {
        packet->AddByteTag(*this, 0, 1);
    }
}

TypeId
FlowTag::GetInstanceTypeId() const
{
    static const TypeId type = TypeId::LookupByName(FLOW_TAG_NAME);
    return type;
}

uint32_t
FlowTag::GetSerializedSize() const
{
    return 20;
}

void
FlowTag::Serialize(TagBuffer buffer) const
{
    buffer.WriteU32(flowId);
    buffer.WriteU32(packetId);
    buffer.WriteU32(bytes);
    uint8_t addresses[8];
    source.Serialize(addresses);
    destination.Serialize(addresses + 4);
    buffer.Write(addresses, sizeof(addresses));
}

void
FlowTag::Deserialize(TagBuffer buffer)
{
    flowId = buffer.ReadU32();
    packetId = buffer.ReadU32();
    bytes = buffer.ReadU32();
    uint8_t addresses[8];
    buffer.Read(addresses, sizeof(addresses));
    source = Ipv4Address::Deserialize(addresses);
    destination = Ipv4Address::Deserialize(addresses + 4);
}

void
FlowTag::Print(std::ostream& os) const
{
    os << "flow=" << flowId << " packet=" << packetId;
}

} // namespace ns3::charging
