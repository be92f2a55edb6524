// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_EXTRA_MEASURES_H
#define CHARGING_EXTRA_MEASURES_H

#include "ns3/charging-helper.h"
#include "ns3/charging-options.h"

#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a scenario measures on request: a series over time, and the metrics of an extension.
 */
class ExtraMeasures
{
  public:
    /// Add its options to @p options.
    void AddOptions(Options& options);

    /// Let @p charging measure its @p nodes from @p start on, for at most so many @p seconds.
    /// @return The series, or null.
    Ptr<Series> Install(ChargingHelper& charging,
                        const NodeContainer& nodes,
                        Time start,
                        double seconds) const;

  private:
    std::optional<double> m_series; ///< --series
};

} // namespace ns3::charging

#endif // CHARGING_EXTRA_MEASURES_H
