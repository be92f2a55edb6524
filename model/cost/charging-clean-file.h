// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CLEAN_FILE_H
#define CHARGING_CLEAN_FILE_H

#include <string>
#include <string_view>

namespace ns3::charging
{

/// A file in UTF-8, as the command "adhoc-charging convert" writes it.
struct CleanFile
{
    /// @return The name and text of the file at @p path.
    /// @throws ConfigError if it cannot be read, has more than @p limitMib or is not in UTF-8.
    static CleanFile Read(const std::string& path, size_t limitMib = 1);

    /// Throw a ConfigError with the @p line, the @p cause and the command that converts the file.
    [[noreturn]] void Refuse(size_t line, const std::string& cause) const;

    std::string name;        ///< What messages and results call it
    std::string text;        ///< Without the line that gave it that name
    bool isConverted{false}; ///< Whether it stands in for the file of that name
};

/**
 * A copy that is named by its digest starts with `# converted from: NAME`. Take that off its
 * @p text, so that the other lines keep the numbers of the original's.
 * @return NAME, or @p path if the file is no such copy.
 */
std::string TakeName(std::string& text, const std::string& path);

/// @return How many bytes at the start of @p text are valid UTF-8.
size_t CountValidUtf8(std::string_view text);

/// Remember that this program reads the file @p path.
void NoteInput(const std::string& path);

/// @throws ConfigError if @p path is a file that this program has read.
void RequireNoInput(const std::string& path);

} // namespace ns3::charging

#endif // CHARGING_CLEAN_FILE_H
