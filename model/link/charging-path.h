// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PATH_H
#define CHARGING_PATH_H

#include "ns3/charging-loss.h"
#include "ns3/ipv4-address.h"

#include <vector>

namespace ns3::charging
{

/// The relays on the way to a destination, or why they are not known.
struct Path
{
    std::vector<Ipv4Address> relays; ///< In order, without sender and destination
    DropReason failure{nullptr};     ///< Null if the path is whole
};

} // namespace ns3::charging

#endif // CHARGING_PATH_H
