// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_H
#define CHARGING_COST_H

#include "charging-scheme.h"

#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * One row of a cost table. A figure that the source did not measure is empty.
 */
struct Cost
{
    std::string scheme;                     ///< Name in canonical form, such as rsa-1024
    std::optional<double> signMs;           ///< Time to sign, or to compute a keyed hash
    std::optional<double> verifyMs;         ///< Time to verify
    std::optional<double> signSdMs;         ///< Standard deviation of signMs
    std::optional<double> verifySdMs;       ///< Standard deviation of verifyMs
    std::optional<double> perByteUs;        ///< Further time for each byte of input
    std::optional<double> signMj;           ///< Energy to sign
    std::optional<double> verifyMj;         ///< Energy to verify
    std::optional<double> signatureBytes;   ///< Length of a signature
    std::optional<double> certificateBytes; ///< Length of a certificate
    std::optional<double> securityBits;     ///< Strength
    std::string source;                     ///< Where the figures come from
};

/// A numeric column of a cost table.
struct CostColumn
{
    const char* name;                    ///< Its heading
    std::optional<double> Cost::* field; ///< Where it is stored
    double max;                          ///< The largest value allowed
    bool isCount;                        ///< Whether values are whole and at least 1
};

/// @return Every numeric column.
const std::vector<CostColumn>& GetCostColumns();

/// @return @p cost with the size and strength that the module knows, where it gives none.
Cost FillInScheme(Cost cost);

/// @return The row of a hybrid, which signs and verifies with both @p first and @p second.
Cost CombineCosts(const Cost& first, const Cost& second);

} // namespace ns3::charging

#endif // CHARGING_COST_H
