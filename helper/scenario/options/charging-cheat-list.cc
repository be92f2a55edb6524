// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheat-list.h"

#include "charging-abort-guard.h"
#include "charging-node-picker.h"

#include "ns3/string.h"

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
    ObjectFactory factory = ChargingHelper::FindBehaviour(parts[0]);
    for (size_t i = 1; i < parts.size(); ++i)
    {
        const std::string name = parts[i].substr(0, parts[i].find('='));
        const std::string value = parts[i].substr(std::min(name.size() + 1, parts[i].size()));
        TypeId::AttributeInformation info;
        if (!factory.GetTypeId().LookupAttributeByName(name, &info))
        {
            throw ConfigError("the behaviour " + parts[0] + " has no attribute '" + name + "'");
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
              const NodeContainer* accessPoints,
              const std::string& list,
              int64_t stream)
{
    if (list == "none")
    {
        return;
    }
    NodePicker picker(nodes, accessPoints ? *accessPoints : NodeContainer(), stream);
    for (const std::string& entry : Split(list, '+'))
    {
        const auto cheats =
            picker.Pick(entry,
                        "--cheat must be NODE:BEHAVIOUR",
                        "--cheat " + entry + " would give a node a second behaviour");
        if (cheats.GetN() == 0 && std::stod(entry) > 0)
        {
            throw ConfigError("--cheat " + entry +
                              " is less than half a node, so nobody would cheat; raise the share, "
                              "or name a node");
        }
        charging.InstallBehaviour(cheats,
                                  ParseBehaviour(Split(entry.substr(entry.find(':') + 1), ':')));
    }
}

} // namespace ns3::charging
