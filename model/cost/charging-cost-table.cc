// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost-table.h"

#include "charging-cost-parser.h"
#include "charging-openssl-speed.h"
#include "charging-text-file.h"

#include "ns3/charging-build-info.h"
#include "ns3/charging-error.h"

#include <cctype>
#include <filesystem>

namespace ns3::charging
{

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
    return canonical;
}

std::vector<std::string>
CostTable::ListBuiltIn()
{
    std::vector<std::string> names;
    for (const auto& entry : GetBuiltInTables())
    {
        if (entry.first.find('/') == std::string::npos)
        {
            names.push_back(entry.first);
        }
    }
    return names;
}

Ptr<const CostTable>
CostTable::Load(const std::string& device)
{
    if (const auto builtIn = GetBuiltInTables().find(CanonicalScheme(device));
        builtIn != GetBuiltInTables().end())
    {
        return Create<CostTable>(builtIn->first, ParseCosts(builtIn->first, builtIn->second));
    }
    std::error_code error;
    if (!std::filesystem::exists(device, error) && !error)
    {
        throw ConfigError("device '" + device +
                          "' is neither a file that exists nor a built-in table (" +
                          JoinNames(ListBuiltIn()) + ")");
    }
    const std::string text = ReadTextFile(device);
    return Create<CostTable>(device,
                             (IsOpenSslSpeed(text) ? ParseOpenSslSpeed : ParseCosts)(device, text));
}

CostTable::CostTable(std::string name, std::vector<Cost> rows)
    : m_name(std::move(name)),
      m_rows(std::move(rows))
{
}

const std::string&
CostTable::GetName() const
{
    return m_name;
}

const std::vector<Cost>&
CostTable::GetRows() const
{
    return m_rows;
}

const Cost*
CostTable::Find(const std::string& scheme) const
{
    const std::string wanted = CanonicalScheme(scheme);
    for (const auto& row : m_rows)
    {
        if (row.scheme == wanted)
        {
            return &row;
        }
    }
    return nullptr;
}

const Cost&
CostTable::GetSignatureCost(const std::string& scheme) const
{
    const Cost* row = Find(scheme);
    if (!row)
    {
        std::vector<std::string> names;
        for (const auto& other : m_rows)
        {
            names.push_back(other.scheme);
        }
        throw ConfigError("unknown scheme '" + scheme + "'; the table " + m_name + " has " +
                          JoinNames(names));
    }
    if (!row->signMs || !row->verifyMs)
    {
        throw ConfigError("the table " + m_name + " has no " +
                          (row->signMs ? "verify_ms" : "sign_ms") + " for " + row->scheme);
    }
    return *row;
}

const Cost*
CostTable::GetKeyedHashCost() const
{
    const Cost* row = Find("hmac-sha256");
    if (row && !row->signMs)
    {
        throw ConfigError("the table " + m_name + " has no sign_ms for " + row->scheme);
    }
    return row;
}

} // namespace ns3::charging
