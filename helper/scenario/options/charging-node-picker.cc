// SPDX-License-Identifier: GPL-2.0-only

#include "charging-node-picker.h"

#include "ns3/charging-helper.h"

#include <cmath>
#include <sstream>

namespace ns3::charging
{

namespace
{

/// @return The number in @p who, or -1, and what follows it.
std::pair<double, std::string>
SplitWho(const std::string& who)
{
    std::istringstream in(who);
    double number = 0;
    std::string unit;
    const bool isNumber = static_cast<bool>(in >> number);
    in >> unit;
    return {isNumber ? number : -1, unit};
}

} // namespace

NodePicker::NodePicker(const NodeContainer& nodes, Ptr<Node> accessPoint, int64_t stream)
    : m_nodes(nodes),
      m_accessPoint(accessPoint),
      m_stream(stream)
{
}

bool
NodePicker::IsValid(const std::string& who) const
{
    const auto [number, unit] = SplitWho(who);
    return number >= 0 &&
           (unit == "%" ? number <= 100
                        : unit.empty() && number == std::floor(number) && number < m_nodes.GetN());
}

std::optional<NodeContainer>
NodePicker::Pick(const std::string& who)
{
    const auto [number, unit] = SplitWho(who);
    NodeContainer left;
    for (auto node = m_nodes.Begin(); node != m_nodes.End(); ++node)
    {
        if (*node != m_accessPoint && m_taken.count(*node) == 0)
        {
            left.Add(*node);
        }
    }
    const bool isShare = !unit.empty();
    const double wanted = std::round(number / 100 * (m_nodes.GetN() - (m_accessPoint ? 1 : 0)));
    if (isShare ? wanted > left.GetN() : m_taken.count(m_nodes.Get(number)) > 0)
    {
        return std::nullopt;
    }
    NodeContainer picked =
        isShare ? ChargingHelper::DrawNodes(left, wanted / std::max(1U, left.GetN()), m_stream++)
                : NodeContainer(m_nodes.Get(number));
    m_taken.insert(picked.Begin(), picked.End());
    return picked;
}

std::string
NodePicker::DescribeChoices() const
{
    return "a node from 0 to " + std::to_string(m_nodes.GetN() - 1) + " or a share such as 20%";
}

} // namespace ns3::charging
