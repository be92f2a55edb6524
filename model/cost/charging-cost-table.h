// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_COST_TABLE_H
#define CHARGING_COST_TABLE_H

#include "charging-clean-file.h"
#include "charging-cost.h"

#include "ns3/ptr.h"
#include "ns3/simple-ref-count.h"

#include <map>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What cryptographic operations cost on one device.
 */
class CostTable : public SimpleRefCount<CostTable>
{
  public:
    /// @return The table of @p device, which is a built-in name or the path of a clean CSV file.
    /// @throws ConfigError naming the file and line of what is wrong.
    static Ptr<const CostTable> Load(const std::string& device);

    /// @internal
    /// @return The table in @p file, with its schemes under their canonical names.
    static Ptr<const CostTable> Parse(const CleanFile& file);

    /// @return The built-in tables of signatures. Those of other operations have a slash in their
    /// name.
    static std::vector<std::string> ListBuiltIn();

    /// Make a table of @p rows, which messages and results call by this @p name.
    CostTable(std::string name, std::vector<Cost> rows);

    /// @return The built-in name or the path.
    const std::string& GetName() const;

    /// @return The rows in the file's order.
    const std::vector<Cost>& GetRows() const;

    /// @return The row of @p scheme, which may be a hybrid A+B of two rows, or null.
    const Cost* Find(const std::string& scheme) const;

    /// @return The row of the signature @p scheme.
    /// @throws ConfigError if the row or one of its two times is missing.
    const Cost& GetSignatureCost(const std::string& scheme) const;

    /**
     * @return The row hmac-sha256, or null if hashing is free on this device.
     * @throws ConfigError if the row has no time.
     */
    const Cost* GetKeyedHashCost() const;

  private:
    std::string m_name;                            ///< The built-in name or the path
    std::vector<Cost> m_rows;                      ///< The rows
    mutable std::map<std::string, Cost> m_hybrids; ///< Those that were asked for
};

} // namespace ns3::charging

#endif // CHARGING_COST_TABLE_H
