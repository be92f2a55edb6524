// SPDX-License-Identifier: GPL-2.0-only

#include "charging-layout-file.h"

#include "ns3/charging-cost-table.h"
#include "ns3/charging-csv.h"
#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <utility>

namespace ns3::charging
{

namespace
{

/// @return The letters and digits of @p cell, in lower case.
std::string
KeepLetters(const std::string& cell)
{
    std::string letters;
    for (unsigned char c : cell)
    {
        letters += std::isalnum(c) ? std::string(1, static_cast<char>(std::tolower(c))) : "";
    }
    return letters;
}

/// @return The metres in the unit that has these @p letters.
std::optional<double>
FindMetres(const std::string& letters)
{
    static const std::map<std::string, double> units{{"m", 1},
                                                     {"metres", 1},
                                                     {"meters", 1},
                                                     {"km", 1000},
                                                     {"cm", 0.01},
                                                     {"mm", 0.001},
                                                     {"ft", 0.3048},
                                                     {"feet", 0.3048}};
    return units.count(letters) > 0 ? std::optional(units.at(letters)) : std::nullopt;
}

struct LayoutColumn
{
    size_t index;
    std::optional<double> metres; ///< In its unit, if the file states one
};

/// @return The columns of a heading @p row, by name; "X (km)" and "x_m" are "x", and "id" is
/// "node".
std::multimap<std::string, LayoutColumn>
FindColumns(const CsvRow& row)
{
    static const std::pair<std::string, const char*> names[] = {{"x", "x"},
                                                                {"y", "y"},
                                                                {"z", "z"},
                                                                {"height", "z"},
                                                                {"node", "node"},
                                                                {"id", "node"},
                                                                {"nodeid", "node"},
                                                                {"device", "device"}};
    std::multimap<std::string, LayoutColumn> columns;
    for (size_t i = 0; i < row.cells.size(); ++i)
    {
        const std::string letters = KeepLetters(row.cells[i]);
        for (const auto& [word, name] : names)
        {
            if (letters == word ||
                (letters.rfind(word, 0) == 0 && FindMetres(letters.substr(word.size()))))
            {
                columns.emplace(name, LayoutColumn{i, FindMetres(letters.substr(word.size()))});
            }
        }
    }
    return columns;
}

/// Turns the rows under one heading into nodes.
class LayoutReader
{
  public:
    LayoutReader(std::string file, const CsvRow& heading)
        : m_file(std::move(file)),
          m_heading(heading)
    {
        auto unknown = heading.cells;
        for (const auto& [name, column] : FindColumns(heading))
        {
            if (name == "device" ? std::exchange(m_deviceColumn, column).has_value()
                                 : !m_columns.emplace(name, column).second)
            {
                Fail(heading, ": the column " + name + " is there twice");
            }
            unknown[column.index].clear();
        }
        unknown.erase(std::remove(unknown.begin(), unknown.end(), ""), unknown.end());
        for (const std::string name : {"x", "y"})
        {
            if (m_columns.count(name) == 0)
            {
                Fail(heading,
                     ": the column " + name +
                         " is missing; a layout needs x and y, in m, km, cm, mm or ft");
            }
        }
        if (!unknown.empty())
        {
            std::cerr << "warning: " << m_file << ": ignoring the unknown column "
                      << JoinNames(unknown) << "\n";
        }
    }

    std::vector<Itinerary> Read(std::vector<CsvRow> rows, char delimiter)
    {
        rows.erase(
            std::remove_if(rows.begin(),
                           rows.end(),
                           [this](const CsvRow& row) { return TakeUnits(row) || IsNoNode(row); }),
            rows.end());
        if (const auto x = m_columns.at("x").metres, y = m_columns.at("y").metres;
            !(x && y) && x.value_or(1) != y.value_or(1))
        {
            Fail(m_heading, ": only one of x and y has a unit; give both theirs");
        }
        if (rows.size() < 2 || rows.size() > MAX_NODES)
        {
            throw ConfigError(m_file + " must have from 2 to " + std::to_string(MAX_NODES) +
                              " nodes, not " + std::to_string(rows.size()));
        }
        for (const CsvRow& row : rows)
        {
            for (const auto& entry : m_columns)
            {
                m_marks.Observe(Split(row, entry.second).amount);
            }
        }
        m_marks.point = m_marks.point || (delimiter != ';' && !m_marks.comma);

        std::map<uint32_t, Itinerary> places;
        for (const CsvRow& row : rows)
        {
            if (row.hasOpenQuote || row.cells.size() > m_heading.cells.size())
            {
                Fail(row,
                     row.hasOpenQuote ? " has a quote that is never closed"
                                      : " has more cells than there are headings");
            }
            const double node = ReadCell(row, "node").value_or(places.size());
            const Vector place{*ReadCell(row, "x"),
                               *ReadCell(row, "y"),
                               ReadCell(row, "z").value_or(0)};
            if (node < 0 || node != std::floor(node) || places.count(node) > 0)
            {
                Fail(row, ", column node: each node needs a whole number of its own, from 0 up");
            }
            Itinerary& itinerary = places[node];
            itinerary.waypoints = {{0, place}};
            itinerary.device = ReadDevice(row);
        }
        std::vector<Itinerary> nodes;
        for (const auto& [number, itinerary] : places)
        {
            nodes.emplace_back(itinerary).label = std::to_string(number);
        }
        WarnOfDegrees(nodes);
        return nodes;
    }

  private:
    void WarnOfDegrees(const std::vector<Itinerary>& nodes) const
    {
        const Vector first = nodes[0].waypoints[0].place;
        double span = 0;
        for (const Itinerary& node : nodes)
        {
            const Vector& place = node.waypoints[0].place;
            span = std::max(span, std::hypot(place.x - first.x, place.y - first.y));
        }
        if (span > 0 && span < 1 && !m_columns.at("x").metres)
        {
            std::cerr << "warning: " << m_file
                      << ": all nodes are within 1 m of the first; if x and y are longitudes and "
                         "latitudes, project them to metres\n";
        }
    }

    /// A cell such as "-1.5 km", taken apart.
    struct Length
    {
        double factor; ///< With the sign and the unit
        std::string amount;
    };

    [[noreturn]] void Fail(const CsvRow& row, const std::string& cause) const
    {
        throw ConfigError(m_file + ", line " + std::to_string(row.line) + cause);
    }

    static std::string GetCell(const CsvRow& row, const LayoutColumn& column)
    {
        return column.index < row.cells.size() ? row.cells[column.index] : "";
    }

    static Length Split(const CsvRow& row, const LayoutColumn& column)
    {
        const std::string cell = GetCell(row, column);
        const size_t start = cell.rfind('-', 0) == 0 ? 1 : 0;
        const size_t end = cell.find_last_of("0123456789") + 1;
        const auto metres = end > 0 ? FindMetres(KeepLetters(cell.substr(end))) : std::nullopt;
        return {(start > 0 ? -1 : 1) * metres.value_or(column.metres.value_or(1)),
                cell.substr(0, metres ? end : cell.size()).substr(start)};
    }

    /// @return Whether @p row has units, which then hold for their columns.
    bool TakeUnits(const CsvRow& row)
    {
        const auto unitOf = [&](const LayoutColumn& column) {
            return FindMetres(KeepLetters(GetCell(row, column)));
        };
        if (!unitOf(m_columns.at("x")) || !unitOf(m_columns.at("y")))
        {
            return false;
        }
        for (auto& [name, column] : m_columns)
        {
            const auto unit = unitOf(column);
            if (name != "node" &&
                (unit ? column.metres.value_or(*unit) != *unit : !GetCell(row, column).empty()))
            {
                Fail(row,
                     ", column " + name + ": its unit is unknown, or is not that of its heading");
            }
            column.metres = unit ? unit : column.metres;
        }
        return true;
    }

    /// @return Whether @p row is a note, a fence or rule of Markdown, a total or the heading again.
    bool IsNoNode(const CsvRow& row) const
    {
        const std::string first = KeepLetters(row.cells.front());
        const auto isRule = [](const std::string& cell) {
            return cell.find_first_not_of("-:= ") == std::string::npos;
        };
        const bool isNote = row.cells.size() == 1 && !row.hasOpenQuote &&
                            !std::isdigit(static_cast<unsigned char>(row.cells[0].back()));
        return isNote || row.cells == m_heading.cells ||
               std::all_of(row.cells.begin(), row.cells.end(), isRule) || first == "total" ||
               first == "sum" || first == "average";
    }

    /// @return Nothing if the file has no column of that @p name.
    std::optional<double> ReadCell(const CsvRow& row, const std::string& name) const
    {
        if (m_columns.count(name) == 0)
        {
            return std::nullopt;
        }
        const Length length = Split(row, m_columns.at(name));
        double value = 0;
        try
        {
            value = length.factor * ParseAmount(length.amount, m_marks);
        }
        catch (const ConfigError& error)
        {
            Fail(row,
                 ", column " + name + ": " +
                     (length.amount.empty() ? "it is empty" : error.what()));
        }
        if (std::abs(value) > MAX_COORDINATE)
        {
            Fail(row, ", column " + name + ": it is beyond the limit of 1e8");
        }
        return value;
    }

    /// @return The name of a built-in table, or the path of a file; empty for the default.
    std::string ReadDevice(const CsvRow& row)
    {
        const std::string cell = m_deviceColumn ? GetCell(row, *m_deviceColumn) : "";
        auto [known, isNew] = m_devices.try_emplace(cell);
        if (isNew && !cell.empty())
        {
            const auto builtIn = CostTable::ListBuiltIn();
            const bool isBuiltIn =
                std::count(builtIn.begin(), builtIn.end(), CanonicalScheme(cell)) > 0;
            const auto beside = std::filesystem::path(m_file).parent_path() / cell;
            try
            {
                known->second =
                    CostTable::Load(isBuiltIn ? cell : beside.lexically_normal().string())
                        ->GetName();
            }
            catch (const ConfigError& error)
            {
                Fail(row, std::string(", column device: ") + error.what());
            }
        }
        return known->second;
    }

    std::string m_file;
    CsvRow m_heading;
    std::map<std::string, LayoutColumn> m_columns;
    std::optional<LayoutColumn> m_deviceColumn;
    std::map<std::string, std::string> m_devices; ///< The tables' names, by their cells
    DecimalMarks m_marks;
};

/// A row that starts with one would pass for a comment, and its node would be lost.
void
RefuseSpreadsheetErrors(const std::string& file, const std::string& text)
{
    for (const std::string error :
         {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
    {
        if (const size_t at = text.find("\n" + error); at != std::string::npos)
        {
            const auto line = 2 + std::count(text.data(), text.data() + at, '\n');
            throw ConfigError(file + ", line " + std::to_string(line) + ": '" + error +
                              "' is not a number");
        }
    }
}

} // namespace

std::vector<Itinerary>
ParseLayout(const std::string& file, const std::string& text)
{
    RefuseSpreadsheetErrors(file, text);
    for (size_t axes : {2, 1}) // With one, the reader says which is missing.
    {
        for (char delimiter : {',', ';', '\t', '|'})
        {
            const auto rows = SplitCsv(text, delimiter);
            const auto heading = std::find_if(rows.begin(), rows.end(), [axes](const CsvRow& row) {
                const auto columns = FindColumns(row);
                return columns.count("x") + columns.count("y") >= axes;
            });
            if (heading != rows.end())
            {
                return LayoutReader(file, *heading).Read({heading + 1, rows.end()}, delimiter);
            }
        }
    }
    throw ConfigError(file + " has no header row; a layout starts with x,y");
}

} // namespace ns3::charging
