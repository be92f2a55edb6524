// SPDX-License-Identifier: GPL-2.0-only

#include "charging-csv-row.h"

#include "ns3/charging-error.h"
#include "ns3/csv-reader.h"

#include <algorithm>
#include <set>
#include <sstream>

namespace ns3::charging
{

namespace
{

/// @return Nothing if CsvReader would lose a part: it cuts a line at '#', and closes open quotes.
std::optional<std::vector<std::string>>
SplitLine(const std::string& line)
{
    bool isQuoted = false;
    for (char c : line)
    {
        isQuoted = isQuoted != (c == '"');
        if (!isQuoted && (c == '#' || c == '\r'))
        {
            return std::nullopt;
        }
    }
    std::istringstream in(line + ","); // It trims and counts a cell only before a comma.
    CsvReader reader(in);
    reader.FetchNextRow();
    std::vector<std::string> cells(reader.ColumnCount());
    for (size_t i = 0; i < cells.size(); ++i)
    {
        reader.GetValue(i, cells[i]);
    }
    return isQuoted ? std::nullopt : std::optional(cells);
}

bool
AreHeadings(const std::vector<std::string>& cells,
            const std::vector<std::string>& columns,
            size_t required)
{
    const std::set<std::string> given(cells.begin(), cells.end());
    const auto isGiven = [&given](const std::string& column) { return given.count(column) > 0; };
    return std::all_of(columns.data(), columns.data() + required, isGiven) &&
           std::count_if(columns.begin(), columns.end(), isGiven) ==
               static_cast<ptrdiff_t>(cells.size());
}

} // namespace

std::vector<CsvRow>
CsvRow::ReadAll(const CleanFile& file, const std::vector<std::string>& columns, size_t required)
{
    std::vector<CsvRow> rows;
    std::vector<std::string> headings;
    std::istringstream lines(file.text);
    size_t number = 0;
    for (std::string line; std::getline(lines, line);)
    {
        ++number;
        line.erase(line.find_last_not_of(" \t\r") + 1);
        // Among the rows, "#N/A" is a spreadsheet's error and no comment.
        if (line.empty() || line == "#" || line.rfind(headings.empty() ? "#" : "# ", 0) == 0)
        {
            continue;
        }
        const auto cells = SplitLine(line);
        if (headings.empty() && cells && AreHeadings(*cells, columns, required))
        {
            headings = *cells;
            continue;
        }
        if (headings.empty())
        {
            file.Refuse(
                number,
                "the headings must be " + JoinNames({columns.data(), columns.data() + required}) +
                    ", and any of " +
                    JoinNames({columns.data() + required, columns.data() + columns.size()}));
        }
        if (!cells || cells->size() != headings.size())
        {
            file.Refuse(number, "this is not a row of one cell for each heading");
        }
        CsvRow& row = rows.emplace_back(CsvRow{&file, number, {}});
        for (size_t i = 0; i < headings.size(); ++i)
        {
            row.cells[headings[i]] = (*cells)[i];
        }
    }
    if (rows.empty())
    {
        file.Refuse(std::max<size_t>(number, 1), "the file ends before its first row");
    }
    return rows;
}

std::string
CsvRow::GetText(const std::string& column) const
{
    const std::string cell = cells.count(column) > 0 ? cells.at(column) : "";
    return cell.substr(cell[0] == '\'' && cell.find_first_of("=+-@") == 1 ? 1 : 0);
}

std::optional<double>
CsvRow::GetNumber(const std::string& column, double least, double most) const
{
    const std::string cell = GetText(column);
    if (cell.empty())
    {
        return std::nullopt;
    }
    // CsvReader's own conversion would read "5 us" as 5.
    std::istringstream in(cell);
    in.imbue(std::locale::classic());
    double value = 0;
    if (!(in >> value) || !in.eof() || value < least || value > most)
    {
        std::ostringstream cause;
        cause << column << " '" << cell.substr(0, 40) << "' is not a number from " << least
              << " to " << most;
        file->Refuse(line, cause.str());
    }
    return value;
}

} // namespace ns3::charging
