// SPDX-License-Identifier: GPL-2.0-only

#include "charging-stale-ack-filter.h"

#include "ns3/inet-socket-address.h"
#include "ns3/ipv4-interface.h"
#include "ns3/object-ptr-container.h"
#include "ns3/tcp-header.h"
#include "ns3/tcp-l4-protocol.h"
#include "ns3/tcp-socket-base.h"
#include "ns3/tcp-tx-buffer.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(StaleAckFilter);

namespace
{

bool
IsAt(const Address& address, Ipv4Address host, uint16_t port)
{
    return InetSocketAddress::IsMatchingType(address) &&
           InetSocketAddress::ConvertFrom(address).GetIpv4() == host &&
           InetSocketAddress::ConvertFrom(address).GetPort() == port;
}

bool
IsFor(const Socket& socket, const Ipv4Header& ip, const TcpHeader& tcp)
{
    Address own;
    Address peer;
    return socket.GetSockName(own) == 0 &&
           IsAt(own, ip.GetDestination(), tcp.GetDestinationPort()) &&
           socket.GetPeerName(peer) == 0 && IsAt(peer, ip.GetSource(), tcp.GetSourcePort());
}

} // namespace

TypeId
StaleAckFilter::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::StaleAckFilter")
                            .SetParent<TransportFilter>()
                            .SetGroupName("Charging");
    return tid;
}

void
StaleAckFilter::Install(Ipv4& ipv4)
{
    if (const auto tcp = DynamicCast<TcpL4Protocol>(ipv4.GetProtocol(TcpL4Protocol::PROT_NUMBER)))
    {
        CreateObject<StaleAckFilter>(tcp)->Insert(ipv4);
    }
}

bool
StaleAckFilter::IsFatal(const Packet& segment, const Ipv4Header& ip) const
{
    TcpHeader tcp;
    segment.PeekHeader(tcp);
    if (!tcp.HasOption(TcpOption::SACK))
    {
        return false;
    }
    ObjectPtrContainerValue sockets;
    m_transport->GetAttribute("SocketList", sockets);
    return std::any_of(sockets.Begin(), sockets.End(), [&](const auto& entry) {
        const auto socket = DynamicCast<TcpSocketBase>(entry.second);
        const auto buffer = socket->GetTxBuffer();
        const bool awaitsNothing =
            buffer->BytesInFlight() == 0 && buffer->GetLost() == 0 && buffer->GetSacked() == 0;
        return awaitsNothing && IsFor(*socket, ip, tcp) &&
               tcp.GetAckNumber() < buffer->HeadSequence();
    });
}

IpL4Protocol::RxStatus
StaleAckFilter::Receive(Ptr<Packet> packet, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    return IsFatal(*packet, header) ? RX_OK : m_transport->Receive(packet, header, interface);
}

} // namespace ns3::charging
