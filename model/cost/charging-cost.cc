// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost.h"

#include "charging-scheme.h"

#include <cctype>
#include <map>
#include <string_view>

namespace ns3::charging
{

namespace
{

/// "ecdsa-(p-256)" becomes "ecdsap256".
std::string
WithoutSeparators(const std::string& name)
{
    std::string letters;
    for (char c : name)
    {
        if (std::string_view("-/()[]").find(c) == std::string_view::npos)
        {
            letters += c;
        }
    }
    return letters;
}

/// @return The names of an ECDSA scheme's own curve. Another curve of its size is another scheme.
std::vector<std::string>
ListCurveNames(const Scheme& scheme)
{
    const std::string bits = scheme.name.substr(scheme.name.find('-') + 1);
    if (bits == "192" || bits == "224" || bits == "256" || bits == "384" || bits == "521")
    {
        return {scheme.curve, "secp" + bits + "r1", "p" + bits, "nistp" + bits};
    }
    if (bits == "233")
    {
        return {scheme.curve, "b233", "nistb233"};
    }
    return {scheme.curve};
}

/// @return The schemes by their usual names, which are in lower case and without separators.
std::map<std::string, std::string>
ListUsualNames()
{
    std::map<std::string, std::string> names{{"es256", "ecdsa-256"},
                                             {"es384", "ecdsa-384"},
                                             {"es512", "ecdsa-521"},
                                             {"eddsa25519", "ed25519"},
                                             {"eddsaed25519", "ed25519"},
                                             {"ed25519eddsa", "ed25519"},
                                             {"eddsacurve25519", "ed25519"},
                                             {"edwards25519", "ed25519"},
                                             {"sshed25519", "ed25519"},
                                             {"falcon512", "fn-dsa-512"},
                                             {"falcon1024", "fn-dsa-1024"}};
    for (const char* name : {"dilithium2", "dilithium3", "dilithium5"})
    {
        names[name] = names[std::string("crystals") + name] = name;
    }
    for (const Scheme& scheme : GetKnownSchemes())
    {
        const std::string plain = WithoutSeparators(scheme.name);
        names[plain] = scheme.name;
        if (scheme.modulusBits > 0)
        {
            names[plain + "bit"] = names[plain + "bits"] = scheme.name;
        }
        if (scheme.curve.empty())
        {
            continue;
        }
        for (const std::string& curve : ListCurveNames(scheme))
        {
            for (const char* family : {"", "ec", "ecc", "ecdsa", "ecdsasha2"})
            {
                for (const char* suffix : {"", "ecdsa", "sha256", "sha384", "sha512"})
                {
                    names[family + curve + suffix] = scheme.name;
                }
            }
        }
    }
    return names;
}

} // namespace

const std::vector<CostColumn>&
GetCostColumns()
{
    constexpr double hourMs = 3.6e6;
    static const std::vector<CostColumn> columns{
        {"sign_ms", &Cost::signMs, hourMs, false},
        {"verify_ms", &Cost::verifyMs, hourMs, false},
        {"sign_sd_ms", &Cost::signSdMs, hourMs, false},
        {"verify_sd_ms", &Cost::verifySdMs, hourMs, false},
        {"per_byte_us", &Cost::perByteUs, 1e6, false},
        {"sign_mj", &Cost::signMj, 1e9, false},
        {"verify_mj", &Cost::verifyMj, 1e9, false},
        {"signature_bytes", &Cost::signatureBytes, 60000, true},
        {"certificate_bytes", &Cost::certificateBytes, 1e6, true},
        {"security_bits", &Cost::securityBits, 1024, true},
    };
    return columns;
}

std::string
CanonicalScheme(const std::string& name)
{
    std::string canonical;
    bool pendingDash = false;
    for (unsigned char c : name)
    {
        if (std::isspace(c) || c == '_' || c == '-')
        {
            pendingDash = !canonical.empty();
            continue;
        }
        if (pendingDash || (std::isdigit(c) && (canonical == "rsa" || canonical == "ecdsa")))
        {
            canonical += '-';
        }
        canonical += static_cast<char>(std::tolower(c));
        pendingDash = false;
    }
    static const auto usualNames = ListUsualNames();
    const auto usual = usualNames.find(WithoutSeparators(canonical));
    return usual == usualNames.end() ? canonical : usual->second;
}

} // namespace ns3::charging
