// SPDX-License-Identifier: GPL-2.0-only

#include "disk-aodv-feedback.h"

#include "ns3/aodv-routing-protocol.h"
#include "ns3/charging-compat.h"
#include "ns3/wifi-mac-queue.h"
#include "ns3/wifi-mac.h"

namespace ns3::charging
{

// AODV connects its handler of lost frames to a WifiNetDevice alone, and keeps it private. A
// stand-in for such a device would also be found by captures, Config paths and ConfigStore, which
// fail on it. But an explicit instantiation may name a private member, and the compiler then checks
// that each release of ns-3 has it.
using AodvLossHandler = void (aodv::RoutingProtocol::*)(WifiMacDropReason, Ptr<const WifiFrame<>>);

AodvLossHandler GetAodvLossHandler();

template <AodvLossHandler handler>
struct AodvLossHandlerOf
{
    friend AodvLossHandler GetAodvLossHandler()
    {
        return handler;
    }
};

template struct AodvLossHandlerOf<&aodv::RoutingProtocol::NotifyTxError>;

void
TellAodvOfLoss(const Node& node, Mac48Address neighbour)
{
    if (const auto aodv = node.GetObject<aodv::RoutingProtocol>())
    {
        WifiMacHeader header(WIFI_MAC_DATA);
        header.SetAddr1(neighbour); // AODV reads nothing else.
        (*aodv.*GetAodvLossHandler())(WIFI_MAC_DROP_REACHED_RETRY_LIMIT,
                                      Create<WifiFrame<>>(Create<Packet>(), header));
    }
}

} // namespace ns3::charging
