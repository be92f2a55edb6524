// SPDX-License-Identifier: GPL-2.0-only

#include "charging-layout-file.h"

#include "ns3/charging-csv.h"
#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ns3::charging
{

namespace
{

/// @return The columns of a heading @p row, by name; "X (m)" and "x_m" are "x", and "id" is "node".
std::multimap<std::string, size_t>
FindColumns(const CsvRow& row)
{
    static const std::map<std::string, std::string> names{{"x", "x"},
                                                          {"xm", "x"},
                                                          {"y", "y"},
                                                          {"ym", "y"},
                                                          {"z", "z"},
                                                          {"zm", "z"},
                                                          {"node", "node"},
                                                          {"id", "node"},
                                                          {"nodeid", "node"}};
    std::multimap<std::string, size_t> columns;
    for (size_t i = 0; i < row.cells.size(); ++i)
    {
        std::string letters;
        for (unsigned char c : row.cells[i])
        {
            letters += std::isalnum(c) ? std::string(1, static_cast<char>(std::tolower(c))) : "";
        }
        if (names.count(letters) > 0)
        {
            columns.emplace(names.at(letters), i);
        }
    }
    return columns;
}

/// Take a leading hyphen or minus sign off @p cell.
/// @return -1 if there was one, else 1.
double
TakeSign(std::string& cell)
{
    for (const std::string sign : {"-", "\xE2\x88\x92"})
    {
        if (cell.rfind(sign, 0) == 0)
        {
            cell.erase(0, sign.size());
            return -1;
        }
    }
    return 1;
}

std::vector<Vector>
ReadRows(const std::string& file,
         const CsvRow& heading,
         const std::vector<CsvRow>& rows,
         char delimiter)
{
    const auto columns = FindColumns(heading);
    DecimalMarks marks;
    for (const auto& [name, column] : columns)
    {
        if (columns.count(name) > 1)
        {
            throw ConfigError(file + ", line " + std::to_string(heading.line) + ": the column " +
                              name + " is there twice");
        }
        for (const CsvRow& row : rows)
        {
            std::string cell = column < row.cells.size() ? row.cells[column] : "";
            TakeSign(cell);
            marks.Observe(cell);
        }
    }
    marks.point = marks.point || (delimiter != ';' && !marks.comma);

    std::map<size_t, Vector> places;
    for (const CsvRow& row : rows)
    {
        const std::string line = file + ", line " + std::to_string(row.line);
        if (row.hasOpenQuote ||
            std::any_of(row.cells.begin() + static_cast<ptrdiff_t>(
                                                std::min(row.cells.size(), heading.cells.size())),
                        row.cells.end(),
                        [](const std::string& cell) { return !cell.empty(); }))
        {
            throw ConfigError(line + (row.hasOpenQuote
                                          ? " has a quote that is never closed"
                                          : " has more cells than there are headings"));
        }
        std::map<std::string, double> values{{"node", places.size()}};
        for (const auto& [name, column] : columns)
        {
            std::string cell = column < row.cells.size() ? row.cells[column] : "";
            try
            {
                const double sign = TakeSign(cell);
                values[name] = sign * ParseAmount(cell, marks);
            }
            catch (const ConfigError& error)
            {
                throw ConfigError(line + ", column " + name + ": " +
                                  (cell.empty() ? "it is empty" : error.what()));
            }
            if (std::abs(values[name]) > MAX_COORDINATE)
            {
                throw ConfigError(line + ", column " + name + ": it is beyond the limit of 1e8");
            }
        }
        const double node = values["node"];
        if (node < 0 || node >= rows.size() || node != std::floor(node) ||
            !places.emplace(node, Vector(values["x"], values["y"], values["z"])).second)
        {
            throw ConfigError(line + ", column node: the numbers must be 0 to " +
                              std::to_string(rows.size() - 1) + ", each once");
        }
    }
    std::vector<Vector> inOrder;
    for (const auto& entry : places)
    {
        inOrder.push_back(entry.second);
    }
    return inOrder;
}

} // namespace

std::vector<Vector>
ParseLayout(const std::string& file, const std::string& text)
{
    for (char delimiter : {',', ';', '\t', '|'})
    {
        const auto rows = SplitCsv(text, delimiter);
        const auto heading = std::find_if(rows.begin(), rows.end(), [](const CsvRow& row) {
            const auto columns = FindColumns(row);
            return columns.count("x") > 0 && columns.count("y") > 0;
        });
        if (heading == rows.end())
        {
            continue;
        }
        if (const auto count = rows.end() - heading - 1; count < 2 || count > MAX_NODES)
        {
            throw ConfigError(file + " must have from 2 to " + std::to_string(MAX_NODES) +
                              " nodes, not " + std::to_string(count));
        }
        return ReadRows(file, *heading, {heading + 1, rows.end()}, delimiter);
    }
    throw ConfigError(file + " has no header row; a layout starts with x,y");
}

} // namespace ns3::charging
