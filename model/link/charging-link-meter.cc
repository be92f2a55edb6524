// SPDX-License-Identifier: GPL-2.0-only

#include "charging-link-meter.h"

#include "charging-place-grid.h"

#include "ns3/node-list.h"

#include <cmath>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(LinkMeter);

TypeId
LinkMeter::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::LinkMeter").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

void
LinkMeter::Add(Ipv4Address address, uint32_t node)
{
    m_nodes[address.Get()] = node;
}

double
LinkMeter::GetEtx(const LinkModel& links, Ipv4Address a, Ipv4Address b) const
{
    const auto from = m_nodes.find(a.Get());
    const auto to = m_nodes.find(b.Get());
    if (from == m_nodes.end() || to == m_nodes.end())
    {
        return INFINITY;
    }
    const auto locate = [](uint32_t id) {
        return NodeList::GetNode(id)->GetObject<MobilityModel>()->GetPosition();
    };
    return links.GetEtx(from->second,
                        to->second,
                        links.topology ? 0
                                       : SquaredDistance(locate(from->second), locate(to->second)));
}

} // namespace ns3::charging
