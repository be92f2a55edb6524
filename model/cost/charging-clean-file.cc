// SPDX-License-Identifier: GPL-2.0-only

#include "charging-clean-file.h"

#include "ns3/charging-error.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

namespace ns3::charging
{

namespace
{

std::set<std::string>&
GetInputs()
{
    static std::set<std::string> paths;
    return paths;
}

std::string
ReadBytes(const std::string& path, size_t limitMib)
{
    std::ifstream file(path, std::ios::binary);
    std::error_code noSize; // A pipe has none, and is read up to the limit.
    const auto size = std::filesystem::file_size(path, noSize);
    bool isTooLarge = size > limitMib << 20 && !noSize;
    std::string bytes;
    bytes.reserve(noSize || isTooLarge ? 0 : size);
    std::array<char, 1 << 16> block{};
    while (file && !isTooLarge)
    {
        bytes.append(block.data(), file.read(block.data(), block.size()).gcount());
        isTooLarge = bytes.size() > limitMib << 20;
    }
    if (isTooLarge)
    {
        throw ConfigError(path + " is larger than the limit of " + std::to_string(limitMib) +
                          " MiB");
    }
    if (!file.eof())
    {
        throw ConfigError("cannot read " + path + ": " + std::strerror(errno));
    }
    return bytes;
}

std::string
QuoteForShell(const std::string& word)
{
    std::string quoted = "'";
    for (char c : word)
    {
        quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return quoted + "'";
}

} // namespace

CleanFile
CleanFile::Read(const std::string& path, size_t limitMib)
{
    CleanFile file{"", ReadBytes(path, limitMib)};
    std::string& text = file.text;
    text.erase(0, text.rfind("\uFEFF", 0) == 0 ? std::strlen("\uFEFF") : 0);
    file.name = TakeName(text, path);
    file.isConverted = file.name != path;
    NoteInput(path);
    NoteInput(file.name);
    if (const size_t valid = std::min(CountValidUtf8(text), text.find('\0')); valid < text.size())
    {
        file.Refuse(1 + std::count(text.data(), text.data() + valid, '\n'),
                    "this is not text in UTF-8");
    }
    return file;
}

void
CleanFile::Refuse(size_t line, const std::string& cause) const
{
    const std::string advice = ". A C++ program reads only clean files; make one with: "
                               "adhoc-charging convert " +
                               QuoteForShell(name) + " --out CLEAN";
    throw ConfigError(name + ", line " + std::to_string(line) + ": " + cause +
                      (isConverted ? "" : advice));
}

std::string
TakeName(std::string& text, const std::string& path)
{
    const std::string mark = "# converted from: ";
    const size_t end = text.rfind(mark, 0) == 0 ? text.find('\n') : std::string::npos;
    const std::string stem = std::filesystem::path(path).stem();
    if (end == std::string::npos || stem.size() != 12 ||
        stem.find_first_not_of("0123456789abcdef") != std::string::npos)
    {
        return path;
    }
    std::string name = text.substr(mark.size(), text.find_first_of("\r\n") - mark.size());
    text.erase(0, end + 1);
    return name;
}

size_t
CountValidUtf8(std::string_view text)
{
    const auto* const bytes = reinterpret_cast<const unsigned char*>(text.data());
    const size_t size = text.size();
    for (size_t at = 0; at < size; ++at)
    {
        const unsigned lead = bytes[at];
        if (lead < 0x80)
        {
            continue;
        }
        // RFC 3629 narrows the second byte's range, against long forms and surrogates.
        const size_t more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
        const unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
        const unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
        if (lead < 0xC2 || lead > 0xF4 || at + more >= size || bytes[at + 1] < least ||
            bytes[at + 1] > most ||
            !std::all_of(bytes + at + 1, bytes + at + 1 + more, [](auto c) { return c >> 6 == 2; }))
        {
            return at;
        }
        at += more;
    }
    return size;
}

void
NoteInput(const std::string& path)
{
    GetInputs().insert(path);
}

void
RequireNoInput(const std::string& path)
{
    const auto read = std::find_if(GetInputs().begin(), GetInputs().end(), [&](const auto& input) {
        std::error_code noFile;
        return std::filesystem::is_regular_file(path, noFile) &&
               std::filesystem::equivalent(input, path, noFile);
    });
    if (read != GetInputs().end())
    {
        throw ConfigError(path + " would overwrite " + *read +
                          ", which this program reads; choose another name");
    }
}

} // namespace ns3::charging
