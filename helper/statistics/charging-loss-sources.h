// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LOSS_SOURCES_H
#define CHARGING_LOSS_SOURCES_H

#include "ns3/charging-loss.h"
#include "ns3/node.h"
#include "ns3/nstime.h"
#include "ns3/packet.h"

#include <functional>

namespace ns3::charging
{

/// A packet that ns-3 has lost at some node.
struct Loss
{
    const Packet& packet;    ///< With whichever headers it had there
    DropReason reason;       ///< Why
    uint32_t unsentBytes{0}; ///< Those above the link layer, if it waited for the air in vain
    uint16_t etherType{0};   ///< Of those bytes
};

/// Gets each loss.
using LossCallback = std::function<void(const Loss&)>;

/// Connect @p lost to each place in @p node where ns-3 reports the loss of a packet.
void WatchLosses(Ptr<Node> node, const LossCallback& lost);

/// @return Whether a radio reported the loss for @p reason, and so may only have missed an answer.
bool IsReportedByMac(const char* reason);

/// Connect @p transmitted to each wifi or disk radio of @p node; it gets each signal's air time.
void WatchAirTime(Ptr<Node> node, const Callback<void, Time>& transmitted);

} // namespace ns3::charging

#endif // CHARGING_LOSS_SOURCES_H
