// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CSV_H
#define CHARGING_CSV_H

#include <string>
#include <vector>

namespace ns3::charging
{

/// One record of a CSV file.
struct CsvRow
{
    size_t line{0};                 ///< Where it starts, from 1
    std::vector<std::string> cells; ///< Unquoted and trimmed
    bool hasOpenQuote{false};       ///< The last cell's quote is never closed
};

/**
 * Split CSV text, leaving out blank rows and lines that start with '#'.
 *
 * ns-3's CsvReader is not used: it cuts a cell at '#' and cannot read a cell with a line break.
 *
 * @param text The text, with LF line endings.
 * @param delimiter What separates cells.
 * @return The rows.
 */
std::vector<CsvRow> SplitCsv(const std::string& text, char delimiter);

/// Which decimal marks a file's numbers prove it to use.
struct DecimalMarks
{
    bool point{false}; ///< As in 5.7
    bool comma{false}; ///< As in 5,7

    /// Take note of @p cell, if it can be read in only one way.
    void Observe(const std::string& cell);
};

/**
 * @param cell A number with either decimal mark, and perhaps with grouped thousands.
 * @param marks The file's decimal marks, which decide what "1,234" and "1.234" mean.
 * @return Its value, which is finite and not negative.
 * @throws ConfigError otherwise, or if it is ambiguous.
 */
double ParseAmount(const std::string& cell, DecimalMarks marks);

} // namespace ns3::charging

#endif // CHARGING_CSV_H
