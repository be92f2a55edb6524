// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost-table.h"

#include "charging-cost-reader.h"

#include "ns3/charging-error.h"

namespace ns3::charging
{

std::vector<std::string>
CostTable::ListBuiltIn()
{
    return ListBuiltInCosts();
}

Ptr<const CostTable>
CostTable::Load(const std::string& device)
{
    const auto [name, rows] = ReadCosts(device);
    return Create<CostTable>(name, rows);
}

CostTable::CostTable(std::string name, std::vector<Cost> rows)
    : m_name(std::move(name)),
      m_rows(std::move(rows))
{
}

const std::string&
CostTable::GetName() const
{
    return m_name;
}

const std::vector<Cost>&
CostTable::GetRows() const
{
    return m_rows;
}

const Cost*
CostTable::Find(const std::string& scheme) const
{
    const std::string wanted = CanonicalScheme(scheme);
    for (const auto& row : m_rows)
    {
        if (row.scheme == wanted)
        {
            return &row;
        }
    }
    return nullptr;
}

const Cost&
CostTable::GetSignatureCost(const std::string& scheme) const
{
    const Cost* row = Find(scheme);
    if (!row)
    {
        std::vector<std::string> names;
        for (const auto& other : m_rows)
        {
            names.push_back(other.scheme);
        }
        throw ConfigError("unknown scheme '" + scheme + "'; the table " + m_name + " has " +
                          JoinNames(names));
    }
    if (!row->signMs || !row->verifyMs)
    {
        throw ConfigError("the table " + m_name + " has no " +
                          (row->signMs ? "verify_ms" : "sign_ms") + " for " + row->scheme +
                          ", and a signature scheme needs both times");
    }
    return *row;
}

const Cost*
CostTable::GetKeyedHashCost() const
{
    const Cost* row = Find("hmac-sha256");
    if (row && !row->signMs)
    {
        throw ConfigError("the table " + m_name + " has no sign_ms for " + row->scheme);
    }
    return row;
}

} // namespace ns3::charging
