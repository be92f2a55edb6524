// SPDX-License-Identifier: GPL-2.0-only

#include "charging-route-counter.h"

#include "charging-loss-sources.h"

#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"

namespace ns3::charging
{

namespace
{

/// The nodes that have sent a packet so far.
class VisitsTag : public Tag
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("ns3::charging::VisitsTag")
                                .SetParent<Tag>()
                                .SetGroupName("Charging")
                                .AddConstructor<VisitsTag>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return 4 + 4 * nodes.size();
    }

    void Serialize(TagBuffer buffer) const override
    {
        buffer.WriteU32(nodes.size());
        for (uint32_t node : nodes)
        {
            buffer.WriteU32(node);
        }
    }

    void Deserialize(TagBuffer buffer) override
    {
        nodes.resize(buffer.ReadU32());
        for (uint32_t& node : nodes)
        {
            node = buffer.ReadU32();
        }
    }

    void Print(std::ostream& os) const override
    {
        os << "visits=" << nodes.size();
    }

    std::vector<uint32_t> nodes;
};

NS_OBJECT_ENSURE_REGISTERED(VisitsTag);

void
Start(uint32_t node, Ptr<const Packet> segment)
{
    VisitsTag tag;
    ConstCast<Packet>(segment)->RemovePacketTag(tag);
    tag.nodes = {node};
    segment->AddPacketTag(tag);
}

/// A sender that waited for its route forwards its own packet, and is not noted twice.
void
Visit(uint32_t node, Ptr<const Packet> packet)
{
    if (VisitsTag tag; ConstCast<Packet>(packet)->RemovePacketTag(tag))
    {
        if (tag.nodes.back() != node)
        {
            tag.nodes.push_back(node);
        }
        packet->AddPacketTag(tag);
    }
}

} // namespace

void
RouteCounter::Watch(const NodeContainer& nodes)
{
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const uint32_t id = (*node)->GetId();
        const auto layer = (*node)->GetObject<Layer>();
        const auto ipv4 = (*node)->GetObject<Ipv4>();
        Connect(layer, "Tx", MakeListener([id](Ptr<const Packet> segment, const Ipv4Header&) {
                    Start(id, segment);
                }));
        Connect(layer, "Rx", MakeListener([this, id](Ptr<const Packet> segment, const Ipv4Header&) {
                    OnDelivered(id, segment);
                }));
        Connect(ipv4,
                "UnicastForward",
                MakeListener([id](const Ipv4Header&, Ptr<const Packet> packet, uint32_t) {
                    Visit(id, packet);
                }));
        Connect(
            ipv4,
            "LocalDeliver",
            MakeListener([this, id](const Ipv4Header& header, Ptr<const Packet> packet, uint32_t) {
                if (header.GetProtocol() != Layer::PROT_NUMBER) // Or the layer has yet to check it.
                {
                    OnDelivered(id, packet);
                }
            }));
    }
}

void
RouteCounter::OnDelivered(uint32_t node, Ptr<const Packet> packet)
{
    if (VisitsTag tag; packet->PeekPacketTag(tag))
    {
        tag.nodes.push_back(node);
        ++m_packets[tag.nodes];
    }
}

Json
RouteCounter::ToJson() const
{
    Json routes = Json::Array();
    for (const auto& [nodes, packets] : m_packets)
    {
        Json route;
        route["nodes"] = Json::Array();
        for (uint32_t node : nodes)
        {
            route["nodes"].Append(node);
        }
        route["packets"] = packets;
        routes.Append(route);
    }
    return routes;
}

} // namespace ns3::charging
