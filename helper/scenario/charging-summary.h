// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SUMMARY_H
#define CHARGING_SUMMARY_H

#include "ns3/charging-service-quality.h"
#include "ns3/charging-statistics.h"

#include <ostream>

namespace ns3::charging
{

/// Print @p statistics and @p quality to @p os for a person to read.
void PrintSummary(std::ostream& os, const Statistics& statistics, const ServiceQuality& quality);

} // namespace ns3::charging

#endif // CHARGING_SUMMARY_H
