// SPDX-License-Identifier: GPL-2.0-only

// Prints cost tables as JSON. The analysis package reads tables through this program, so it cannot
// understand a file differently from the simulator.

#include "ns3/charging-cost-json.h"
#include "ns3/charging-options.h"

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

    ReadCostsAsJson(options.WasGiven("device") ? std::optional(device) : std::nullopt)
        .Write(std::cout);
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(PrintTables, argc, argv);
}
