// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STOPWATCH_H
#define CHARGING_STOPWATCH_H

#include <functional>

namespace ns3::charging
{

/// How long an operation takes on the host.
struct HostTiming
{
    double
        medianMs; ///< Of the means of batches, which keeps the rare slow signatures of some schemes
    double spreadMs; ///< The standard deviation of one operation, estimated so as to ignore
                     ///< interruptions
};

/// @return The timing of @p operation by the host's clock, after a warm-up. It takes about so many
/// @p seconds, and at least nine batches. It is for making cost tables, and no simulation depends
/// on it.
HostTiming TimeOnHost(const std::function<void()>& operation, double seconds);

} // namespace ns3::charging

#endif // CHARGING_STOPWATCH_H
