// SPDX-License-Identifier: GPL-2.0-only

// Prints cost tables as JSON. The analysis package reads tables through this program, so it cannot
// understand a file differently from the simulator.

#include "ns3/charging-options.h"
#include "ns3/charging-result.h"

#include <iostream>

using namespace ns3::charging;

namespace
{

void
PrintTables(int argc, char* argv[])
{
    std::string device;
    Options options(__FILE__, "Print cost tables as JSON.");
    options.AddFile("device",
                    "A built-in table or a CSV file; by default, all built-in ones",
                    device);
    options.Parse(argc, argv);

    Json tables;
    const auto add = [&tables](const std::string& name) {
        const auto table = CostTable::Load(name);
        tables[table->GetName()] = CostTableToJson(*table);
    };
    if (options.WasGiven("device"))
    {
        add(device);
    }
    else
    {
        for (const auto& name : CostTable::ListBuiltIn())
        {
            add(name);
        }
    }
    tables.Write(std::cout);
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(PrintTables, argc, argv);
}
