// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost-json.h"

#include "ns3/charging-cost-reader.h"
#include "ns3/charging-scheme.h"

namespace ns3::charging
{

Json
CostsToJson(const std::vector<Cost>& costs)
{
    Json rows = Json::Array();
    for (Cost cost : costs)
    {
        if (const auto known = FindScheme(cost.scheme))
        {
            cost.signatureBytes = cost.signatureBytes.value_or(known->signatureBytes);
            if (!cost.securityBits)
            {
                cost.securityBits = known->securityBits;
            }
        }
        Json row;
        row["scheme"] = cost.scheme;
        for (const auto& column : GetCostColumns())
        {
            if (cost.*column.field)
            {
                row[column.name] = cost.*column.field;
            }
        }
        if (!cost.source.empty())
        {
            row["source"] = cost.source;
        }
        rows.Append(row);
    }
    return rows;
}

Json
ReadCostsAsJson(const std::optional<std::string>& device)
{
    Json tables;
    for (const auto& wanted : device ? std::vector{*device} : ListBuiltInCosts())
    {
        const auto [name, rows] = ReadCosts(wanted);
        tables[name] = CostsToJson(rows);
    }
    return tables;
}

} // namespace ns3::charging
