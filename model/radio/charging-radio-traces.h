// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RADIO_TRACES_H
#define CHARGING_RADIO_TRACES_H

#include "ns3/charging-loss.h"
#include "ns3/net-device.h"

#include <functional>

namespace ns3::charging
{

/// A packet that ns-3 has lost at some node.
struct Loss
{
    const Packet& packet;    ///< With whichever headers it had there
    DropReason reason;       ///< Why
    uint32_t unsentBytes{0}; ///< Those above the link layer, if it waited for the air in vain
    uint16_t etherType{0};   ///< Of what is above the link layer, if that is known
    uint32_t linkBytes{0};   ///< What precedes that in the packet
};

/// Gets each loss.
using LossCallback = std::function<void(const Loss&)>;

/// Give @p lost each frame that @p device gives up, as far as it is of a kind that tells.
void WatchLosses(Ptr<NetDevice> device, const LossCallback& lost);

/// Give @p spent the air time of each signal that the wifi or disk radio @p device @p sends, or
/// else receives.
void WatchAirTime(Ptr<NetDevice> device, bool sends, const std::function<void(Time)>& spent);

} // namespace ns3::charging

#endif // CHARGING_RADIO_TRACES_H
