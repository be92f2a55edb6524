// SPDX-License-Identifier: GPL-2.0-only

#include "charging-transport-filter.h"

#include "ns3/ipv4-interface.h"
#include "ns3/ipv6-interface.h"
#include "ns3/packet.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(TransportFilter);

TypeId
TransportFilter::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::TransportFilter").SetParent<IpL4Protocol>().SetGroupName("Charging");
    return tid;
}

TransportFilter::TransportFilter(Ptr<IpL4Protocol> transport)
    : m_transport(transport)
{
}

void
TransportFilter::Insert(Ipv4& ipv4)
{
    for (int32_t interface = 0; interface < static_cast<int32_t>(ipv4.GetNInterfaces());
         ++interface)
    {
        if (ipv4.GetProtocol(GetProtocolNumber(), interface) == m_transport)
        {
            ipv4.Insert(this, interface);
        }
    }
}

IpL4Protocol::RxStatus
TransportFilter::Receive(Ptr<Packet> packet, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    return m_transport->Receive(packet, header, interface);
}

IpL4Protocol::RxStatus
TransportFilter::Receive(Ptr<Packet> packet, const Ipv6Header& header, Ptr<Ipv6Interface> interface)
{
    return m_transport->Receive(packet, header, interface);
}

int
TransportFilter::GetProtocolNumber() const
{
    return m_transport->GetProtocolNumber();
}

void
TransportFilter::SetDownTarget(DownTargetCallback target)
{
    m_transport->SetDownTarget(target);
}

void
TransportFilter::SetDownTarget6(DownTargetCallback6 target)
{
    m_transport->SetDownTarget6(target);
}

IpL4Protocol::DownTargetCallback
TransportFilter::GetDownTarget() const
{
    return m_transport->GetDownTarget();
}

IpL4Protocol::DownTargetCallback6
TransportFilter::GetDownTarget6() const
{
    return m_transport->GetDownTarget6();
}

} // namespace ns3::charging
