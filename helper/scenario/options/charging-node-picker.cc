// SPDX-License-Identifier: GPL-2.0-only

#include "charging-node-picker.h"

#include "ns3/charging-error.h"
#include "ns3/charging-helper.h"

#include <cmath>
#include <sstream>

namespace ns3::charging
{

NodePicker::NodePicker(const NodeContainer& nodes,
                       const NodeContainer& accessPoints,
                       int64_t stream)
    : m_nodes(nodes),
      m_accessPoints(accessPoints.Begin(), accessPoints.End()),
      m_stream(stream)
{
}

NodeContainer
NodePicker::Pick(const std::string& entry, const std::string& form, const std::string& ifTaken)
{
    std::istringstream who(entry.substr(0, entry.find(':')));
    double number = 0;
    std::string unit;
    const bool isNumber = who >> number && number >= 0;
    who >> unit;
    const bool isShare = unit == "%";
    if (!isNumber || entry.find(':') == std::string::npos ||
        (isShare ? number > 100
                 : !unit.empty() || number != std::floor(number) || number >= m_nodes.GetN()))
    {
        throw ConfigError(form + " with a node from 0 to " + std::to_string(m_nodes.GetN() - 1) +
                          " or a share such as 20%, not '" + entry + "'");
    }
    NodeContainer left;
    for (auto node = m_nodes.Begin(); node != m_nodes.End(); ++node)
    {
        if (m_accessPoints.count(*node) == 0 && m_taken.count(*node) == 0)
        {
            left.Add(*node);
        }
    }
    const double wanted = std::round(number / 100 * (m_nodes.GetN() - m_accessPoints.size()));
    if (isShare ? wanted > left.GetN() : m_taken.count(m_nodes.Get(number)) > 0)
    {
        throw ConfigError(ifTaken);
    }
    NodeContainer picked =
        isShare ? ChargingHelper::DrawNodes(left, wanted / std::max(1U, left.GetN()), m_stream++)
                : NodeContainer(m_nodes.Get(number));
    m_taken.insert(picked.Begin(), picked.End());
    return picked;
}

} // namespace ns3::charging
