// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CSV_ROW_H
#define CHARGING_CSV_ROW_H

#include "charging-clean-file.h"

#include <map>
#include <optional>
#include <vector>

namespace ns3::charging
{

/// One row of a clean CSV file, by its headings.
struct CsvRow
{
    /**
     * @param file A heading, then rows with commas and decimal points. It must outlive them.
     * @param columns The headings that it may have.
     * @param required How many of the first @p columns it must have.
     * @return The rows, without blank lines and comments.
     * @throws ConfigError for anything else.
     */
    static std::vector<CsvRow> ReadAll(const CleanFile& file,
                                       const std::vector<std::string>& columns,
                                       size_t required);

    /// @return The cell in @p column, without the apostrophe that guards it from a spreadsheet.
    std::string GetText(const std::string& column) const;

    /// @return The number in @p column, from @p least to @p most, or nothing if the cell is empty.
    /// @throws ConfigError if it is anything else.
    std::optional<double> GetNumber(const std::string& column, double least, double most) const;

    const CleanFile* file;                    ///< Where it is from
    size_t line;                              ///< Its number there, from 1
    std::map<std::string, std::string> cells; ///< By heading
};

} // namespace ns3::charging

#endif // CHARGING_CSV_ROW_H
