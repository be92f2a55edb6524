// SPDX-License-Identifier: GPL-2.0-only

#include "charging-json.h"

#include "ns3/charging-clean-file.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

namespace ns3::charging
{

namespace
{

std::string
Quote(const std::string& text)
{
    const char* const hexDigits = "0123456789abcdef";
    std::string quoted = "\"";
    for (size_t at = 0, valid = 0; at < text.size(); ++at)
    {
        valid = at < valid ? valid : at + CountValidUtf8(std::string_view(text).substr(at));
        const auto c = static_cast<unsigned char>(text[at]);
        if (at == valid) // A file's name may have any bytes.
        {
            quoted += "\uFFFD";
        }
        else if (c < ' ')
        {
            quoted += {'\\', 'u', '0', '0', hexDigits[c / 16], hexDigits[c % 16]};
        }
        else if (c == '"' || c == '\\')
        {
            quoted += {'\\', static_cast<char>(c)};
        }
        else
        {
            quoted += static_cast<char>(c);
        }
    }
    return quoted + '"';
}

} // namespace

Json::Json(bool value)
    : m_literal(value ? "true" : "false")
{
}

Json::Json(double value)
{
    if (std::isfinite(value))
    {
        char text[32];
        m_literal.assign(
            text,
            std::to_chars(text, std::end(text), value, std::chars_format::general, 15).ptr);
    }
}

Json::Json(const std::string& text)
    : m_literal(Quote(text))
{
}

Json::Json(const char* text)
    : m_literal(Quote(text))
{
}

bool
Json::operator==(const Json& other) const
{
    return m_literal == other.m_literal && m_keys == other.m_keys && m_children == other.m_children;
}

bool
Json::operator!=(const Json& other) const
{
    return !(*this == other);
}

Json
Json::Object()
{
    Json object;
    object.m_literal = "{}";
    return object;
}

Json
Json::Array()
{
    Json array;
    array.m_literal = "[]";
    return array;
}

Json
Json::Millionths(int64_t millionths)
{
    constexpr int64_t million = 1000000;
    const int64_t size = std::abs(millionths);
    std::string fraction = std::to_string(million + size % million).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    Json number;
    number.m_literal = (millionths < 0 ? "-" : "") + std::to_string(size / million) +
                       (fraction.empty() ? "" : "." + fraction);
    return number;
}

Json&
Json::operator[](const std::string& key)
{
    const size_t index = std::find(m_keys.begin(), m_keys.end(), key) - m_keys.begin();
    if (index == m_keys.size())
    {
        m_literal = "{}";
        m_keys.push_back(key);
        m_children.emplace_back();
    }
    return m_children[index];
}

Json&
Json::At(size_t index)
{
    return m_children.at(index);
}

void
Json::Append(Json element)
{
    m_children.push_back(std::move(element));
}

void
Json::Merge(Json other)
{
    for (size_t i = 0; i < other.m_keys.size(); ++i)
    {
        (*this)[other.m_keys[i]] = std::move(other.m_children[i]);
    }
}

void
Json::Write(std::ostream& os) const
{
    Write(os, 0);
    os << "\n";
}

void
Json::Write(std::ostream& os, size_t depth) const
{
    if (m_children.empty())
    {
        os << m_literal;
        return;
    }
    const bool linePerChild =
        depth == 0 || (depth == 1 && m_keys.empty() && !m_children[0].m_children.empty());
    const std::string lineBreak = "\n" + std::string(2 * depth, ' ');
    os << m_literal[0];
    for (size_t i = 0; i < m_children.size(); ++i)
    {
        os << (i > 0 ? "," : "")
           << (linePerChild ? lineBreak + "  "
               : i > 0      ? " "
                            : "")
           << (m_keys.empty() ? "" : Quote(m_keys[i]) + ": ");
        m_children[i].Write(os, depth + 1);
    }
    os << (linePerChild ? lineBreak : "") << m_literal[1];
}

} // namespace ns3::charging
