// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LOSS_SOURCES_H
#define CHARGING_LOSS_SOURCES_H

#include "ns3/node.h"
#include "ns3/nstime.h"
#include "ns3/packet.h"

namespace ns3::charging
{

/// Gets a lost packet and the reason.
using LossCallback = Callback<void, Ptr<const Packet>, const char*>;

/// Connect @p lost to each place in @p node where ns-3 reports the loss of a packet.
void WatchLosses(Ptr<Node> node, const LossCallback& lost);

/// @return Whether a radio reported the loss for @p reason, and so may only have missed an answer.
bool IsReportedByMac(const char* reason);

/// Connect @p transmitted to each wifi or disk radio of @p node; it gets each signal's air time.
void WatchAirTime(Ptr<Node> node, const Callback<void, Time>& transmitted);

/// Connect @p callback to the trace @p source of @p object, which must have it.
void Connect(Ptr<Object> object, const std::string& source, const CallbackBase& callback);

} // namespace ns3::charging

#endif // CHARGING_LOSS_SOURCES_H
