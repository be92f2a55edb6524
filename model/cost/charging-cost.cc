// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cost.h"

#include <algorithm>
#include <cmath>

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
        {"signature_bytes", &Cost::signatureBytes, MAX_SIGNATURE_BYTES, true},
        {"certificate_bytes", &Cost::certificateBytes, 1e6, true},
        {"security_bits", &Cost::securityBits, 1024, true},
    };
    return columns;
}

Cost
FillInScheme(Cost cost)
{
    if (const auto known = FindScheme(cost.scheme))
    {
        cost.signatureBytes = cost.signatureBytes.value_or(known->signatureBytes);
        if (!cost.securityBits)
        {
            cost.securityBits = known->securityBits;
        }
    }
    return cost;
}

Cost
CombineCosts(const Cost& first, const Cost& second)
{
    const Cost a = FillInScheme(first);
    const Cost b = FillInScheme(second);
    Cost both;
    both.scheme = a.scheme + "+" + b.scheme;
    for (const auto field :
         {&Cost::signMs, &Cost::verifyMs, &Cost::signMj, &Cost::verifyMj, &Cost::signatureBytes})
    {
        const auto x = a.*field;
        const auto y = b.*field;
        both.*field = x && y ? std::optional(*x + *y) : std::nullopt;
    }
    for (const auto field : {&Cost::signSdMs, &Cost::verifySdMs})
    {
        if (a.*field || b.*field)
        {
            both.*field = std::hypot((a.*field).value_or(0), (b.*field).value_or(0));
        }
    }
    if (a.perByteUs || b.perByteUs)
    {
        both.perByteUs = a.perByteUs.value_or(0) + b.perByteUs.value_or(0);
    }
    const auto certify = [](const Cost& part) {
        const auto known = FindScheme(part.scheme);
        return part.certificateBytes || !known
                   ? part.certificateBytes
                   : known->publicKeyBytes + part.signatureBytes.value_or(0);
    };
    if (const auto x = certify(a), y = certify(b);
        x && y && (a.certificateBytes || b.certificateBytes))
    {
        both.certificateBytes = *x + *y;
    }
    both.securityBits = std::max(a.securityBits, b.securityBits);
    return both;
}

} // namespace ns3::charging
