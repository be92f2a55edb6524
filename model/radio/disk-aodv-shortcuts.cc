// SPDX-License-Identifier: GPL-2.0-only

#include "disk-aodv-shortcuts.h"

#include "ns3/aodv-routing-protocol.h"
#include "ns3/charging-compat.h"
#include "ns3/udp-l4-protocol.h"
#include "ns3/udp-socket.h"
#include "ns3/wifi-mac-queue.h"
#include "ns3/wifi-mac.h"

#include <array>

namespace ns3::charging
{

// AODV connects its handler of lost frames to a WifiNetDevice alone, and takes messages only from a
// socket. A stand-in for such a device would also be found by captures, Config paths and
// ConfigStore, which fail on it. But an explicit instantiation may name private members, and the
// compiler then checks that each release of ns-3 has them.
struct AodvMembers
{
    using Aodv = aodv::RoutingProtocol;

    void (Aodv::*notifyTxError)(WifiMacDropReason, Ptr<const WifiFrame<>>);
    bool (Aodv::*updateRouteLifeTime)(Ipv4Address, Time);
    void (Aodv::*updateRouteToNeighbor)(Ipv4Address, Ipv4Address);
    void (Aodv::*recvRequest)(Ptr<Packet>, Ipv4Address, Ipv4Address);
};

AodvMembers GetAodvMembers();

template <auto... members>
struct AodvMembersOf
{
    friend AodvMembers GetAodvMembers()
    {
        return {members...};
    }
};

template struct AodvMembersOf<&aodv::RoutingProtocol::NotifyTxError,
                              &aodv::RoutingProtocol::UpdateRouteLifeTime,
                              &aodv::RoutingProtocol::UpdateRouteToNeighbor,
                              &aodv::RoutingProtocol::RecvRequest>;

AodvInlet::AodvInlet(const Node& node, Ipv4Address ownAddress)
    : routing(PeekPointer(node.GetObject<aodv::RoutingProtocol>())),
      address(ownAddress)
{
    if (TimeValue timeout; routing)
    {
        routing->GetAttribute("ActiveRouteTimeout", timeout);
        activeRouteTimeout = timeout.Get();
    }
    TypeId::AttributeInformation buffer;
    UdpSocket::GetTypeId().LookupAttributeByName("RcvBufSize", &buffer);
    if (std::stoul(buffer.initialValue->SerializeToString(buffer.checker)) <
        aodv::TypeHeader().GetSerializedSize() + aodv::RreqHeader().GetSerializedSize())
    {
        routing = nullptr; // Its socket has no room for a request, and must drop it.
    }
}

bool
AodvInlet::Receive(const Packet& frame) const
{
    constexpr size_t ttlAt = 8;
    constexpr size_t protocolAt = 9;
    constexpr size_t sourceAt = 12;
    constexpr size_t portAt = 22;
    constexpr size_t typeAt = 28;
    std::array<uint8_t, typeAt + 1> start{};
    frame.CopyData(start.data(), start.size());
    if (!routing || start[protocolAt] != UdpL4Protocol::PROT_NUMBER ||
        256U * start[portAt] + start[portAt + 1] != aodv::RoutingProtocol::AODV_PORT ||
        start[typeAt] != aodv::AODVTYPE_RREQ)
    {
        return false;
    }
    const Ipv4Address sender = Ipv4Address::Deserialize(&start[sourceAt]);
    const auto request = frame.Copy();
    request->RemoveAtStart(start.size());
    SocketIpTtlTag ttl;
    ttl.SetTtl(start[ttlAt]);
    request->AddPacketTag(ttl);
    const AodvMembers members = GetAodvMembers();
    (routing->*members.updateRouteLifeTime)(sender, activeRouteTimeout);
    (routing->*members.updateRouteToNeighbor)(sender, address);
    (routing->*members.recvRequest)(request, address, sender);
    return true;
}

void
TellAodvOfLoss(const Node& node, Mac48Address neighbour)
{
    if (const auto aodv = node.GetObject<aodv::RoutingProtocol>())
    {
        WifiMacHeader header(WIFI_MAC_DATA);
        header.SetAddr1(neighbour); // AODV reads nothing else.
        (*aodv.*GetAodvMembers().notifyTxError)(WIFI_MAC_DROP_REACHED_RETRY_LIMIT,
                                                Create<WifiFrame<>>(Create<Packet>(), header));
    }
}

} // namespace ns3::charging
