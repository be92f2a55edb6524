// SPDX-License-Identifier: GPL-2.0-only

#include "charging-csv.h"

#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>

namespace ns3::charging
{

namespace
{

/// Longer cells are no numbers, and std::regex would recurse once per character.
constexpr size_t MAX_NUMBER_LENGTH = 40;

/// Word processors and spreadsheets put typographic spaces and dashes where plain ones are meant.
std::string
Tidy(const std::string& cell)
{
    static const std::pair<std::string, std::string> plainForms[] = {{"\u00A0", " "},
                                                                     {"\u202F", " "},
                                                                     {"\u200B", ""},
                                                                     {"\u2011", "-"},
                                                                     {"\u2013", "-"},
                                                                     {"\u2014", "-"},
                                                                     {"\u2212", "-"},
                                                                     {"\u2019", "'"}};
    std::string plain;
    for (size_t i = 0; i < cell.size();)
    {
        const auto* form =
            std::find_if(std::begin(plainForms), std::end(plainForms), [&](const auto& f) {
                return cell.compare(i, f.first.size(), f.first) == 0;
            });
        const bool found = form != std::end(plainForms);
        plain += found ? form->second : cell.substr(i, 1);
        i += found ? form->first.size() : 1;
    }
    const size_t first = plain.find_first_not_of(" \t\n");
    return first == std::string::npos
               ? ""
               : plain.substr(first, plain.find_last_not_of(" \t\n") - first + 1);
}

/// Read one row, leaving @p at behind it and @p line at the next line's number.
CsvRow
ReadRow(const std::string& text, char delimiter, size_t& at, size_t& line)
{
    CsvRow row;
    row.line = line;
    std::string cell;
    bool quoted = false;
    bool started = false;
    for (; at < text.size() && (quoted || text[at] != '\n'); ++at)
    {
        const char c = text[at];
        line += c == '\n';
        if (c == '"' && quoted && text[at + 1] == '"')
        {
            cell += text[++at];
        }
        else if (c == '"' && (quoted || !started))
        {
            quoted = !quoted;
            started = true;
        }
        else if (c == delimiter && !quoted)
        {
            row.cells.push_back(Tidy(cell));
            cell.clear();
            started = false;
        }
        else
        {
            cell += c;
            started = started || c != ' ';
        }
    }
    row.cells.push_back(Tidy(cell));
    row.hasOpenQuote = quoted;
    ++at;
    ++line;
    return row;
}

bool
Matches(const std::string& cell, const std::regex& pattern)
{
    return cell.size() <= MAX_NUMBER_LENGTH && std::regex_match(cell, pattern);
}

bool
FitsPoint(const std::string& cell)
{
    static const std::regex pattern(
        R"(\+?((\d+|[1-9]\d{0,2}([, ']\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?)");
    return Matches(cell, pattern);
}

bool
FitsComma(const std::string& cell)
{
    static const std::regex pattern(
        R"(\+?((\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d*)?|,\d+)([eE][-+]?\d+)?)");
    return Matches(cell, pattern);
}

double
ValueWith(char decimalMark, const std::string& cell)
{
    std::string plain;
    for (char c : cell)
    {
        if (c == decimalMark)
        {
            plain += '.';
        }
        else if (std::string(",. '").find(c) == std::string::npos)
        {
            plain += c;
        }
    }
    std::istringstream in(plain);
    in.imbue(std::locale::classic());
    double value = 0;
    if (!(in >> value) || !std::isfinite(value))
    {
        throw ConfigError("'" + cell + "' is not a finite number");
    }
    return value;
}

} // namespace

std::vector<CsvRow>
SplitCsv(const std::string& text, char delimiter)
{
    std::vector<CsvRow> rows;
    size_t line = 1;
    for (size_t at = 0; at < text.size();)
    {
        if (text[at] == '#')
        { // Skipped unread, since a comment may hold a lone quote.
            at = std::min(text.find('\n', at), text.size()) + 1;
            ++line;
            continue;
        }
        CsvRow row = ReadRow(text, delimiter, at, line);
        while (!row.cells.empty() && row.cells.back().empty())
        {
            row.cells.pop_back();
        }
        if (!row.cells.empty() && row.cells.front()[0] != '#')
        {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

void
DecimalMarks::Observe(const std::string& cell)
{
    const bool fitsPoint = FitsPoint(cell);
    const bool fitsComma = FitsComma(cell);
    point = point || (fitsPoint && !fitsComma);
    comma = comma || (fitsComma && !fitsPoint);
}

double
ParseAmount(const std::string& cell, DecimalMarks marks)
{
    const bool fitsPoint = FitsPoint(cell);
    const bool fitsComma = FitsComma(cell);
    if (!fitsPoint && !fitsComma)
    {
        const bool negative =
            cell[0] == '-' && (FitsPoint(cell.substr(1)) || FitsComma(cell.substr(1)));
        throw ConfigError("'" + cell.substr(0, MAX_NUMBER_LENGTH) +
                          (negative ? "' is negative" : "' is not a finite number"));
    }
    const size_t mark = cell.find_first_of(".,");
    if (fitsPoint != fitsComma || mark == std::string::npos)
    {
        return ValueWith(fitsPoint ? '.' : ',', cell);
    }
    if (marks.point == marks.comma || marks.point != (cell[mark] == '.'))
    {
        throw ConfigError(
            "'" + cell + "' is ambiguous: its '" + cell[mark] +
            "' may mark decimals or thousands; add a fourth decimal, or remove the mark");
    }
    return ValueWith(cell[mark], cell);
}

} // namespace ns3::charging
