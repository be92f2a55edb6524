// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TEXT_FILE_H
#define CHARGING_TEXT_FILE_H

#include <string>

namespace ns3::charging
{

/**
 * Read a text file as editors and spreadsheets save it: UTF-8, UTF-16 or Latin-1, with or without a
 * byte-order mark, and with any line ending.
 *
 * @param path The file.
 * @param limitMib The most that it may have.
 * @return Its text in UTF-8 with LF line endings.
 * @throws ConfigError if it cannot be read, is too large or is not text.
 */
std::string ReadTextFile(const std::string& path, size_t limitMib = 1);

} // namespace ns3::charging

#endif // CHARGING_TEXT_FILE_H
