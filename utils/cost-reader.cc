// SPDX-License-Identifier: GPL-2.0-only

// What the example charging-costs prints, from the same sources but without ns-3, so that a first
// answer need not wait for it. Usage: cost-reader MODEL_FOLDER [--device=NAME]

#include "ns3/charging-build-info.h"
#include "ns3/charging-cost-json.h"
#include "ns3/charging-error.h"
#include "ns3/charging-text-file.h"

#include <filesystem>
#include <iostream>

namespace
{

std::map<std::string, std::string> g_tables;

} // namespace

// The module's own versions of these two need ns-3 and its build.

ns3::charging::ConfigError::ConfigError(const std::string& message)
    : std::runtime_error(message)
{
}

const std::map<std::string, std::string>&
ns3::charging::GetBuiltInTables()
{
    return g_tables;
}

int
main(int argc, char* argv[])
{
    using namespace ns3::charging;
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    try
    {
        for (const auto& [part, prefix] : {std::pair("cost", ""), std::pair("coding", "coding/")})
        {
            const auto folder = std::filesystem::path(arguments.at(0)) / part / "tables";
            for (const std::filesystem::path& table : std::filesystem::directory_iterator(folder))
            {
                if (table.extension() == ".csv")
                {
                    g_tables[prefix + table.stem().string()] = ReadTextFile(table);
                }
            }
        }
        std::optional<std::string> device;
        if (arguments.size() > 1)
        {
            device = arguments[1].substr(arguments[1].find('=') + 1);
        }
        ReadCostsAsJson(device).Write(std::cout);
    }
    catch (const std::exception& error)
    {
        std::cerr << "error: " << error.what() << "\n";
        return 2;
    }
}
