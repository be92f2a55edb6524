// SPDX-License-Identifier: GPL-2.0-only

#include "broadcast-helper.h"

#include "charging-install-checks.h"

#include "ns3/charging-error.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4.h"

namespace ns3::charging
{

BroadcastHelper::BroadcastHelper()
    : m_commons(std::make_shared<Broadcaster::Commons>())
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
    m_commons->audience.assumed.range = metres;
}

void
BroadcastHelper::Install(const NodeContainer& nodes)
{
    RequireAddresses(nodes);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const bool knowsRange =
            m_commons->audience.assumed.range > 0 || FindLinkModel(*FindFirstDevice(**node));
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
    const auto isMember = [this](const Node& node) { return m_commons->audience.Has(node); };
    RequireOneBroadcastGroup(nodes, isMember, "has another BroadcastHelper; use one for all");
    const bool signs = m_scheme != "none";
    InstallSigners(signs ? nodes : NodeContainer());
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto radio = FindFirstDevice(**node);
        const auto broadcaster = m_factory.Create<Broadcaster>();
        StretchTimeouts(*broadcaster, GetSlowdown(**node), m_factory);
        broadcaster->Attach(radio,
                            ListAddresses(**node).front(),
                            signs ? PeekPointer((*node)->GetObject<Signer>()) : nullptr,
                            m_commons);
        (*node)->AggregateObject(broadcaster);
        m_commons->audience.Add(**node, &broadcaster->isPresent, FindLinkModel(*radio));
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
