// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost-reader.h"

#include "charging-cost-parser.h"
#include "charging-openssl-speed.h"
#include "charging-text-file.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-error.h"

#include <filesystem>

namespace ns3::charging
{

std::vector<std::string>
ListBuiltInCosts()
{
    std::vector<std::string> names;
    for (const auto& entry : GetBuiltInTables())
    {
        if (entry.first.find('/') == std::string::npos)
        {
            names.push_back(entry.first);
        }
    }
    return names;
}

NamedCosts
ReadCosts(const std::string& device)
{
    if (const auto builtIn = GetBuiltInTables().find(CanonicalScheme(device));
        builtIn != GetBuiltInTables().end())
    {
        return {builtIn->first, ParseCosts(builtIn->first, builtIn->second)};
    }
    std::error_code error;
    if (!std::filesystem::exists(device, error) && !error)
    {
        throw ConfigError("device '" + device +
                          "' is neither a file that exists nor a built-in table (" +
                          JoinNames(ListBuiltInCosts()) + ")");
    }
    const auto [name, text] = ReadNamedText(device);
    return {name, (IsOpenSslSpeed(text) ? ParseOpenSslSpeed : ParseCosts)(name, text)};
}

} // namespace ns3::charging
