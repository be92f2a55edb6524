// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BENCH_H
#define CHARGING_BENCH_H

#include "ns3/charging-helper.h"
#include "ns3/charging-network-builder.h"
#include "ns3/charging-service-quality.h"
#include "ns3/vector.h"

namespace ns3::charging
{

/// Simulate for @p span.
void RunFor(Time span);

/// Go on for at most @p limit, until @p applications have finished and @p charging is drained.
void Drain(const ChargingHelper& charging, const Traffic& applications, Time limit);

/**
 * @ingroup charging
 * A network of nodes that stand still, for programs that compare several short runs. One bench
 * exists at a time: it ends the simulation when it goes out of scope, and the next starts afresh.
 */
class Bench
{
  public:
    /// What one transfer came to.
    struct Outcome
    {
        Statistics statistics;  ///< After settling
        ServiceQuality quality; ///< As the applications saw it
    };

    /// Put a node at each of the @p places, with the radio and routing of @p settings.
    Bench(const std::vector<Vector>& places, const NetworkSettings& settings);
    ~Bench();
    Bench(const Bench&) = delete;
    Bench& operator=(const Bench&) = delete;

    /// @return Places for @p count nodes in a row, @p metres apart.
    static std::vector<Vector> Row(uint32_t count, double metres);

    /// Send @p messages of @p traffic from the first node to the node @p destination, and settle.
    Outcome Transfer(const TrafficSettings& traffic, uint32_t destination, uint64_t messages);

    NodeContainer nodes;               ///< The nodes
    Ipv4InterfaceContainer interfaces; ///< Their addresses
    ChargingHelper charging;           ///< To be set up and installed before the transfer
};

} // namespace ns3::charging

#endif // CHARGING_BENCH_H
