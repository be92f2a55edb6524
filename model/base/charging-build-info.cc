// SPDX-License-Identifier: GPL-2.0-only

#include "charging-build-info.h"

// Written by CMake or waf. The tables are compiled in, so a program runs from any folder.
#include "ns3/charging-generated.h"
#include "ns3/charging-source-digest.h"

namespace ns3::charging
{

std::string
GetModuleVersion()
{
    return NS3_CHARGING_MODULE_VERSION;
}

std::string
GetSourceDigest()
{
    return NS3_CHARGING_SOURCE_DIGEST;
}

std::string
GetNs3Version()
{
    return NS3_CHARGING_NS3_VERSION;
}

const std::map<std::string, std::string>&
GetBuiltInTables()
{
    return NS3_CHARGING_TABLES;
}

std::string
GetSchemesTable()
{
    return NS3_CHARGING_SCHEMES;
}

} // namespace ns3::charging
