// SPDX-License-Identifier: GPL-2.0-only

#include "broadcast-helper.h"

#include "charging-install-checks.h"

#include "ns3/charging-error.h"
#include "ns3/charging-neighbour-index.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4.h"

namespace ns3::charging
{

struct BroadcastHelper::Audience
{
    /// @return For how many nodes a message of this @p kind is, if it is sent on @p radio now.
    uint32_t Count(Broadcaster::Kind kind, const NetDevice& radio)
    {
        if (kind == Broadcaster::FLOOD)
        {
            return std::count_if(members.begin(),
                                 members.end(),
                                 [](const Broadcaster* member) { return member->isPresent; }) -
                   1;
        }
        const auto disk = DynamicCast<DiskChannel>(radio.GetChannel());
        const auto near = places.Find(radio.GetNode()->GetObject<MobilityModel>()->GetPosition(),
                                      disk ? disk->GetLinks() : links);
        return std::count_if(near.begin(),
                             near.end(),
                             [this](const auto& node) { return members[node.index]->isPresent; }) -
               1;
    }

    LinkModel links;                         ///< Of radios that have none
    NeighbourIndex places;                   ///< The members by place
    std::vector<const Broadcaster*> members; ///< In the same order
};

BroadcastHelper::BroadcastHelper()
    : m_audience(std::make_shared<Audience>())
{
}

void
BroadcastHelper::Set(const std::string& name, const AttributeValue& value)
{
    m_factory.Set(name, value);
}

void
BroadcastHelper::SetRange(double metres)
{
    m_audience->links.range = metres;
}

void
BroadcastHelper::Install(const NodeContainer& nodes)
{
    RequireAddresses(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const bool knowsRange =
            m_audience->links.range > 0 || DynamicCast<DiskNetDevice>(FindFirstDevice(**node));
        const char* obstacle =
            (*node)->GetObject<Broadcaster>()      ? " has a Broadcaster already"
            : !(*node)->GetObject<MobilityModel>() ? " has no mobility model; install that first"
            : !knowsRange ? " has no disk radio; call SetRange to say how far its own reaches"
                          : nullptr;
        if (obstacle)
        {
            throw ConfigError("node " + std::to_string((*node)->GetId()) + obstacle);
        }
    }
    const auto isMember = [&members = m_audience->members](const Node& node) {
        return std::count(members.begin(),
                          members.end(),
                          PeekPointer(node.GetObject<Broadcaster>())) > 0;
    };
    RequireOneBroadcastGroup(nodes, isMember, "has another BroadcastHelper; use one for all");
    const bool signs = m_scheme != "none";
    InstallSigners(signs ? nodes : NodeContainer());
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto radio = FindFirstDevice(**node);
        const auto broadcaster = m_factory.Create<Broadcaster>();
        StretchTimeouts(*broadcaster, GetSlowdown(**node), m_factory);
        broadcaster->Attach(
            radio,
            ListAddresses(**node).front(),
            signs ? PeekPointer((*node)->GetObject<Signer>()) : nullptr,
            [audience = m_audience, radio](auto kind) { return audience->Count(kind, *radio); });
        (*node)->AggregateObject(broadcaster);
        m_audience->members.push_back(PeekPointer(broadcaster));
        m_audience->places.Add((*node)->GetObject<MobilityModel>());
        m_hasInstalled = true;
    }
}

int64_t
BroadcastHelper::AssignStreams(const NodeContainer& nodes, int64_t stream)
{
    int64_t used = 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto broadcaster = (*node)->GetObject<Broadcaster>())
        {
            broadcaster->random->SetStream(stream + used++);
        }
    }
    return used;
}

} // namespace ns3::charging
