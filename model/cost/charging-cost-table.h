// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_TABLE_H
#define CHARGING_COST_TABLE_H

#include "ns3/ptr.h"
#include "ns3/simple-ref-count.h"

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

/// @return @p name in the form that tables use: "RSA 1024" becomes "rsa-1024".
std::string CanonicalScheme(const std::string& name);

/**
 * @ingroup charging
 * What cryptographic operations cost on one device.
 */
class CostTable : public SimpleRefCount<CostTable>
{
  public:
    /**
     * @param device The name of a built-in table, or the path of a CSV file.
     * @return The table.
     * @throws ConfigError naming the file, line and column of what is wrong.
     */
    static Ptr<const CostTable> Load(const std::string& device);

    /// @return The built-in tables of signatures. Those of other operations have a slash in their
    /// name.
    static std::vector<std::string> ListBuiltIn();

    /**
     * @param name What messages and results call the table.
     * @param rows Its rows.
     */
    CostTable(std::string name, std::vector<Cost> rows);

    /// @return The built-in name or the path.
    const std::string& GetName() const;

    /// @return The rows in the file's order.
    const std::vector<Cost>& GetRows() const;

    /// @return The row of @p scheme, or null.
    const Cost* Find(const std::string& scheme) const;

    /**
     * @param scheme A signature scheme.
     * @return Its row, which has both times.
     * @throws ConfigError if the row or a time is missing.
     */
    const Cost& GetSignatureCost(const std::string& scheme) const;

    /**
     * @return The row hmac-sha256, or null if hashing is free on this device.
     * @throws ConfigError if the row has no time.
     */
    const Cost* GetKeyedHashCost() const;

  private:
    std::string m_name;       ///< The built-in name or the path
    std::vector<Cost> m_rows; ///< The rows
};

} // namespace ns3::charging

#endif // CHARGING_COST_TABLE_H
