// SPDX-License-Identifier: GPL-2.0-only

#include "charging-layout-file.h"

#include "ns3/charging-cost-table.h"
#include "ns3/charging-csv-row.h"
#include "ns3/charging-error.h"
#include "ns3/pay-per-forward.h"

#include <algorithm>
#include <filesystem>

namespace ns3::charging
{

std::vector<Itinerary>
ParseLayout(const CleanFile& file, const std::string& folder)
{
    const auto builtIn = CostTable::ListBuiltIn();
    std::vector<Itinerary> nodes;
    for (const CsvRow& row : CsvRow::ReadAll(file, {"x", "y", "z", "name", "device", "price"}, 2))
    {
        const auto read = [&row](const std::string& axis) {
            const auto metres = row.GetNumber(axis, -MAX_COORDINATE, MAX_COORDINATE);
            if (!metres && row.cells.count(axis) > 0)
            {
                row.file->Refuse(row.line, axis + " is empty");
            }
            return metres.value_or(0);
        };
        const std::string name = row.GetText("name");
        const std::string device = row.GetText("device");
        Itinerary& node = nodes.emplace_back();
        node.waypoints = {{0, {read("x"), read("y"), read("z")}}};
        node.label = name.empty() ? std::to_string(nodes.size() - 1) : name;
        node.price = row.GetNumber("price", 0, PayPerForward::MAX_PRICE);
        node.device =
            device.empty() || std::count(builtIn.begin(), builtIn.end(), JoinWithDashes(device)) > 0
                ? device
                : (std::filesystem::path(folder) / device).lexically_normal().string();
    }
    if (nodes.size() < 2 || nodes.size() > MAX_NODES)
    {
        throw ConfigError(file.name + " must have from 2 to " + std::to_string(MAX_NODES) +
                          " nodes, not " + std::to_string(nodes.size()));
    }
    return nodes;
}

} // namespace ns3::charging
