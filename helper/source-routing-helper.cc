// SPDX-License-Identifier: GPL-2.0-only

#include "source-routing-helper.h"

#include "ns3/source-routing.h"

namespace ns3::charging
{

SourceRoutingHelper*
SourceRoutingHelper::Copy() const
{
    return new SourceRoutingHelper(*this);
}

Ptr<Ipv4RoutingProtocol>
SourceRoutingHelper::Create(Ptr<Node> node) const
{
    const auto routing = m_factory.Create<Ipv4RoutingProtocol>();
    if (const auto own = DynamicCast<RadioRouting>(routing))
    {
        own->maker = m_factory;
    }
    node->AggregateObject(routing);
    return routing;
}

void
SourceRoutingHelper::Set(const std::string& name, const AttributeValue& value)
{
    m_factory.Set(name, value);
}

int64_t
SourceRoutingHelper::AssignStreams(const NodeContainer& nodes, int64_t stream)
{
    int64_t used = 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto routing = (*node)->GetObject<RadioRouting>())
        {
            used += routing->AssignStreams(stream + used);
        }
    }
    return used;
}

} // namespace ns3::charging
