// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_COSTS_H
#define CODING_COSTS_H

#include "coding-protection.h"

#include "ns3/charging-cost-table.h"

#include <ostream>

namespace ns3::charging::coding
{

/// BFKW's exponentiations over NSig's, as the paper measured them on its own machine.
constexpr double BFKW_RATIO = 2.43;

/// The rows of a cost table that one stream needs. Each has its time as signMs.
struct Costs
{
    Cost encode;                 ///< A combination of all m blocks
    Cost independence;           ///< The check of one block
    Cost decode;                 ///< A whole generation
    std::optional<Cost> combine; ///< The signatures of all m blocks
    std::optional<Cost> verify;  ///< One block

    /// @return Those of @p table for @p parameters, times @p slowdown.
    /// @throws ConfigError if one is missing.
    static Costs Find(const CostTable& table, const Parameters& parameters, double slowdown = 1);
};

/// Write to @p os a full table for this machine, timing each operation for about @p seconds.
void MeasureCosts(std::ostream& os, double seconds);

} // namespace ns3::charging::coding

#endif // CODING_COSTS_H
