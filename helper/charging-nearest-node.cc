// SPDX-License-Identifier: GPL-2.0-only

#include "charging-nearest-node.h"

#include "ns3/charging-error.h"
#include "ns3/charging-topology.h"
#include "ns3/mobility-model.h"
#include "ns3/node-list.h"
#include "ns3/radio-routing.h"

#include <algorithm>

namespace ns3::charging
{

NearestNode::NearestNode(std::vector<uint32_t> targets)
    : m_targets(std::move(targets))
{
}

uint32_t
NearestNode::Find(uint32_t node)
{
    if (const auto topology = Topology::Of(*NodeList::GetNode(node)))
    {
        if (m_nearest.empty())
        {
            const auto routing = NodeList::GetNode(node)->GetObject<RadioRouting>();
            m_nearest =
                topology->FindNearest(m_targets,
                                      routing && routing->GetMetric() == RadioRouting::Metric::ETX);
        }
        return m_nearest[topology->GetIndex(node)];
    }
    const auto locate = [](uint32_t id) {
        const auto mobility = NodeList::GetNode(id)->GetObject<MobilityModel>();
        if (!mobility)
        {
            throw ConfigError("to find the nearest access point, node " + std::to_string(id) +
                              " needs a mobility model");
        }
        return mobility;
    };
    return *std::min_element(m_targets.begin(), m_targets.end(), [&](uint32_t a, uint32_t b) {
        return locate(a)->GetDistanceFrom(locate(node)) < locate(b)->GetDistanceFrom(locate(node));
    });
}

} // namespace ns3::charging
