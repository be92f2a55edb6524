// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scheme.h"

#include "charging-csv-row.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-error.h"

#include <algorithm>
#include <cctype>
#include <regex.h>

namespace ns3::charging
{

namespace
{

constexpr const char* DIGITS = "0123456789";

/// What schemes.csv says.
struct Catalogue
{
    std::vector<Scheme> schemes;
    std::vector<std::string> otherNames; ///< For each scheme, a regular expression or nothing
    std::map<std::string, std::string>
        spellings; ///< The schemes, by their names without separators
};

/// "ecdsa-(p-256)" becomes "ecdsap256".
std::string
WithoutSeparators(std::string name)
{
    const auto separates = [](char c) {
        return std::string_view("-/,()[]").find(c) != std::string_view::npos;
    };
    name.erase(std::remove_if(name.begin(), name.end(), separates), name.end());
    return name;
}

Catalogue
ReadCatalogue()
{
    const CleanFile file{"schemes.csv", GetSchemesTable()};
    const std::vector<std::string> columns{"scheme",
                                           "signature_bytes",
                                           "public_key_bytes",
                                           "security_bits",
                                           "algorithm",
                                           "curve",
                                           "modulus_bits",
                                           "other_names"};
    Catalogue catalogue;
    for (const CsvRow& row : CsvRow::ReadAll(file, columns, columns.size()))
    {
        const auto count = [&row](const char* column) -> std::optional<uint32_t> {
            return row.GetNumber(column, 1, UINT16_MAX);
        };
        catalogue.schemes.push_back({row.GetText("scheme"),
                                     count("signature_bytes").value_or(0),
                                     count("public_key_bytes").value_or(0),
                                     count("security_bits"),
                                     row.GetText("algorithm"),
                                     row.GetText("curve"),
                                     count("modulus_bits").value_or(0)});
        catalogue.otherNames.push_back(row.GetText("other_names"));
        for (const char* ending : {"", "bit", "bits"})
        {
            const std::string& name = catalogue.schemes.back().name;
            catalogue.spellings[WithoutSeparators(name) + ending] = name;
        }
    }
    return catalogue;
}

const Catalogue&
GetCatalogue()
{
    static const Catalogue catalogue = ReadCatalogue();
    return catalogue;
}

/// std::regex would add seconds to the build, and milliseconds to a run.
bool
Matches(const std::string& text, const std::string& expression)
{
    regex_t compiled;
    if (regcomp(&compiled, ("^(" + expression + ")$").c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    {
        throw ConfigError("schemes.csv: '" + expression + "' is no regular expression");
    }
    const bool matches = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return matches;
}

/// @return The scheme of which the dashed @p name is a spelling or another name, or else @p name.
std::string
FindUsualName(const std::string& name)
{
    const auto& [schemes, otherNames, spellings] = GetCatalogue();
    const std::string plain = WithoutSeparators(name);
    if (spellings.count(plain) > 0)
    {
        return spellings.at(plain);
    }
    // An expression has its names' first number, so few need to be compiled.
    const size_t start = std::min(plain.find_first_of(DIGITS), plain.size());
    const std::string number = plain.substr(start, plain.find_first_not_of(DIGITS, start) - start);
    for (size_t i = 0; i < schemes.size() && !number.empty(); ++i)
    {
        if (otherNames[i].find(number) != std::string::npos && Matches(plain, otherNames[i]))
        {
            return schemes[i].name;
        }
    }
    return name;
}

} // namespace

const std::vector<Scheme>&
GetKnownSchemes()
{
    return GetCatalogue().schemes;
}

std::optional<Scheme>
FindScheme(const std::string& name)
{
    if (const auto parts = SplitHybrid(name))
    {
        const auto first = FindScheme(parts->first);
        const auto second = FindScheme(parts->second);
        if (!first || !second)
        {
            return std::nullopt;
        }
        Scheme hybrid{name,
                      first->signatureBytes + second->signatureBytes,
                      first->publicKeyBytes + second->publicKeyBytes,
                      std::max(first->securityBits, second->securityBits)};
        hybrid.parts = {*first, *second};
        return hybrid;
    }
    const auto& schemes = GetKnownSchemes();
    const auto known = std::find_if(schemes.begin(), schemes.end(), [&name](const Scheme& scheme) {
        return scheme.name == name;
    });
    return known == schemes.end() ? std::nullopt : std::optional(*known);
}

std::optional<std::pair<std::string, std::string>>
SplitHybrid(const std::string& name)
{
    for (size_t at = 1; at + 1 < name.size() && name.size() <= 2 * MAX_SCHEME_BYTES + 1; ++at)
    {
        if (name[at] == '+' && std::isalnum(static_cast<unsigned char>(name[at + 1])))
        {
            return std::pair(name.substr(0, at), name.substr(at + 1));
        }
    }
    return std::nullopt;
}

std::string
JoinWithDashes(const std::string& name)
{
    std::string dashed;
    bool pendingDash = false;
    for (unsigned char c : name)
    {
        if (std::isspace(c) || c == '_' || c == '-')
        {
            pendingDash = !dashed.empty();
            continue;
        }
        if (pendingDash || (std::isdigit(c) && (dashed == "rsa" || dashed == "ecdsa")))
        {
            dashed += '-';
        }
        dashed += static_cast<char>(std::tolower(c));
        pendingDash = false;
    }
    return dashed;
}

std::string
CanonicalScheme(const std::string& name)
{
    if (const auto parts = SplitHybrid(name))
    {
        return CanonicalScheme(parts->first) + "+" + CanonicalScheme(parts->second);
    }
    return FindUsualName(JoinWithDashes(name));
}

} // namespace ns3::charging
