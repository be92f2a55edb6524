// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_AODV_SHORTCUTS_H
#define DISK_AODV_SHORTCUTS_H

#include "ns3/ipv4-address.h"
#include "ns3/mac48-address.h"
#include "ns3/node.h"
#include "ns3/nstime.h"

namespace ns3::aodv
{
class RoutingProtocol;
}

namespace ns3::charging
{

/// Tell the AODV of @p node, if it has one, that a frame for @p neighbour was given up, as wifi
/// does.
void TellAodvOfLoss(const Node& node, Mac48Address neighbour);

/// A way to one node's AODV for route requests, which are most of what it hears.
struct AodvInlet
{
    /// Find the AODV of @p node, which has this @p ownAddress.
    AodvInlet(const Node& node, Ipv4Address ownAddress);

    /// Do with the IP packet @p frame, a broadcast, what IP, UDP and AODV's socket would.
    /// @return False, with nothing done, unless it is a request and the node has AODV.
    bool Receive(const Packet& frame) const;

    aodv::RoutingProtocol* routing; ///< Or null
    Ipv4Address address;            ///< The node's
    Time activeRouteTimeout;        ///< That attribute of AODV
};

} // namespace ns3::charging

#endif // DISK_AODV_SHORTCUTS_H
