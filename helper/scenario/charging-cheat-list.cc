// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheat-list.h"

#include "charging-abort-guard.h"

#include "ns3/string.h"

#include <cmath>
#include <sstream>

namespace ns3::charging
{

namespace
{

/// Split at each @p separator that stands alone, which leaves "ns3::Name" whole.
std::vector<std::string>
Split(const std::string& text, char separator)
{
    std::vector<std::string> parts(1);
    for (size_t i = 0; i < text.size(); ++i)
    {
        if (text[i] == separator && text[i + 1] != separator &&
            (i == 0 || text[i - 1] != separator))
        {
            parts.emplace_back();
        }
        else
        {
            parts.back() += text[i];
        }
    }
    return parts;
}

ObjectFactory
ParseBehaviour(const std::vector<std::string>& parts)
{
    ObjectFactory factory = ChargingHelper::FindBehaviour(parts[1]);
    for (size_t i = 2; i < parts.size(); ++i)
    {
        const std::string name = parts[i].substr(0, parts[i].find('='));
        const std::string value = parts[i].substr(std::min(name.size() + 1, parts[i].size()));
        TypeId::AttributeInformation info;
        if (!factory.GetTypeId().LookupAttributeByName(name, &info))
        {
            throw ConfigError("the behaviour " + parts[1] + " has no attribute '" + name + "'");
        }
        const std::string complaint = "ns-3 does not accept '" + value + "' for " + name;
        const AbortAsMistake guard(complaint);
        if (!info.checker->CreateValidValue(StringValue(value)))
        {
            throw ConfigError(complaint);
        }
        factory.Set(name, StringValue(value));
    }
    return factory;
}

} // namespace

void
InstallCheats(ChargingHelper& charging,
              const NodeContainer& nodes,
              Ptr<Node> accessPoint,
              const std::string& list,
              int64_t stream)
{
    if (list == "none")
    {
        return;
    }
    std::set<Ptr<Node>> taken;
    for (const std::string& entry : Split(list, '+'))
    {
        const auto parts = Split(entry, ':');
        std::istringstream who(parts[0]);
        double number = -1;
        std::string unit;
        who >> number;
        const bool isNumber = !who.fail() && number >= 0;
        who >> unit;
        const bool isShare = unit == "%" && number <= 100;
        if (parts.size() < 2 || !isNumber ||
            !(isShare || (unit.empty() && number == std::floor(number) && number < nodes.GetN())))
        {
            throw ConfigError("--cheat must be NODE:BEHAVIOUR with a node from 0 to " +
                              std::to_string(nodes.GetN() - 1) + " or a share such as 20%, not '" +
                              entry + "'");
        }
        NodeContainer honest;
        for (auto node = nodes.Begin(); node != nodes.End(); ++node)
        {
            if (*node != accessPoint && taken.count(*node) == 0)
            {
                honest.Add(*node);
            }
        }
        const double wanted = std::round(number / 100 * (nodes.GetN() - (accessPoint ? 1 : 0)));
        if (isShare ? wanted > honest.GetN() : taken.count(nodes.Get(number)) > 0)
        {
            throw ConfigError("--cheat " + entry + " would give a node a second behaviour");
        }
        const NodeContainer cheats =
            isShare
                ? ChargingHelper::DrawNodes(honest, wanted / std::max(1U, honest.GetN()), stream++)
                : NodeContainer(nodes.Get(number));
        charging.InstallBehaviour(cheats, ParseBehaviour(parts));
        taken.insert(cheats.Begin(), cheats.End());
    }
}

} // namespace ns3::charging
