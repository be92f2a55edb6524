// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost-table.h"

#include "charging-csv-row.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace ns3::charging
{

namespace
{

constexpr size_t MAX_ROWS = 500;

/// @return The rows of @p file, with the names as they are written.
std::vector<Cost>
ReadCosts(const CleanFile& file)
{
    std::vector<std::string> headings{"scheme"};
    for (const CostColumn& column : GetCostColumns())
    {
        headings.emplace_back(column.name);
    }
    headings.emplace_back("source");
    std::vector<Cost> costs;
    for (const CsvRow& row : CsvRow::ReadAll(file, headings, 3))
    {
        Cost& cost = costs.emplace_back();
        cost.scheme = row.GetText("scheme");
        cost.source = row.GetText("source");
        if (cost.scheme.empty() || cost.scheme.size() > MAX_SCHEME_BYTES || costs.size() > MAX_ROWS)
        {
            file.Refuse(row.line, "a table has up to 500 rows, each with a name of 1 to 100 bytes");
        }
        for (const CostColumn& column : GetCostColumns())
        {
            const auto value = row.GetNumber(column.name, column.isCount ? 1 : 0, column.max);
            if (column.isCount && value && *value != std::floor(*value))
            {
                file.Refuse(row.line, std::string(column.name) + " is not a whole number");
            }
            cost.*column.field = value;
        }
    }
    return costs;
}

const Cost*
FindRow(const std::vector<Cost>& rows, const std::string& scheme)
{
    const auto row = std::find_if(rows.begin(), rows.end(), [&scheme](const Cost& cost) {
        return cost.scheme == scheme;
    });
    return row == rows.end() ? nullptr : &*row;
}

} // namespace

std::vector<std::string>
CostTable::ListBuiltIn()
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

Ptr<const CostTable>
CostTable::Load(const std::string& device)
{
    if (const auto builtIn = GetBuiltInTables().find(JoinWithDashes(device));
        builtIn != GetBuiltInTables().end())
    {
        return Create<CostTable>(builtIn->first, ReadCosts({builtIn->first, builtIn->second}));
    }
    if (std::error_code error; !std::filesystem::exists(device, error) && !error)
    {
        throw ConfigError("device '" + device +
                          "' is neither a file that exists nor a built-in table (" +
                          JoinNames(ListBuiltIn()) + ")");
    }
    return Parse(CleanFile::Read(device));
}

Ptr<const CostTable>
CostTable::Parse(const CleanFile& file)
{
    std::vector<Cost> rows;
    for (Cost cost : ReadCosts(file))
    {
        cost.scheme = CanonicalScheme(cost.scheme);
        if (FindRow(rows, cost.scheme))
        {
            throw ConfigError(file.name + " has two rows for " + cost.scheme);
        }
        rows.push_back(cost);
    }
    return Create<CostTable>(file.name, rows);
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
    if (const Cost* row = FindRow(m_rows, scheme))
    {
        return row;
    }
    const std::string wanted = CanonicalScheme(scheme);
    const Cost* row = FindRow(m_rows, wanted);
    const auto parts = SplitHybrid(wanted);
    if (row || !parts)
    {
        return row;
    }
    const Cost* first = FindRow(m_rows, parts->first);
    const Cost* second = FindRow(m_rows, parts->second);
    return first && second && first != second
               ? &m_hybrids.try_emplace(wanted, CombineCosts(*first, *second)).first->second
               : nullptr;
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
                          JoinNames(names) + ", and any two of them as A+B");
    }
    if (!row->signMs || !row->verifyMs)
    {
        throw ConfigError("the table " + m_name + " has no " +
                          (row->signMs ? "verify_ms" : "sign_ms") + " for " + row->scheme +
                          ", and a signature scheme needs both times");
    }
    if (row->signatureBytes > MAX_SIGNATURE_BYTES)
    {
        throw ConfigError(row->scheme + " has signatures above the limit of 60,000 bytes");
    }
    return *row;
}

const Cost*
CostTable::GetKeyedHashCost() const
{
    const Cost* row = FindRow(m_rows, "hmac-sha256");
    if (row && !row->signMs)
    {
        throw ConfigError("the table " + m_name + " has no sign_ms for " + row->scheme);
    }
    return row;
}

} // namespace ns3::charging
