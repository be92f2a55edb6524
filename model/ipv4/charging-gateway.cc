// SPDX-License-Identifier: GPL-2.0-only

#include "charging-gateway.h"

#include "ns3/channel.h"
#include "ns3/charging-router.h"
#include "ns3/ipv4-header.h"
#include "ns3/node.h"

namespace ns3::charging
{

Gateway::Gateway(Ptr<Ipv4> ipv4, const Registry* registry)
    : m_ipv4(ipv4),
      m_registry(registry)
{
}

bool
Gateway::IsOutsider(Ipv4Address address) const
{
    if (m_registry->Find(address) || address.IsAny() || address.IsLocalhost())
    {
        return false;
    }
    for (uint32_t interface = 0; interface < m_ipv4->GetNInterfaces(); ++interface)
    {
        if (m_ipv4->IsDestinationAddress(address, interface))
        {
            return false; // Also a broadcast or a multicast.
        }
    }
    return true;
}

Ptr<Ipv4Route>
Gateway::FindRoute(Ipv4Address destination) const
{
    Ipv4Header header;
    header.SetDestination(destination);
    return LookUpRoute(*m_ipv4, header);
}

bool
Gateway::Serves(Ipv4Address address) const
{
    const auto route = IsOutsider(address) ? FindRoute(address) : nullptr;
    return route && !m_registry->Find(GetNextHop(*route, address));
}

bool
Gateway::HasMembers(const NetDevice& device) const
{
    const auto channel = device.GetChannel();
    for (size_t i = 0; channel && i < channel->GetNDevices(); ++i)
    {
        const auto other = channel->GetDevice(i);
        const auto ipv4 = other ? other->GetNode()->GetObject<Ipv4>() : nullptr;
        const int32_t interface = ipv4 && ipv4 != m_ipv4 ? ipv4->GetInterfaceForDevice(other) : -1;
        if (interface >= 0 && ipv4->GetNAddresses(interface) > 0 &&
            m_registry->Find(ipv4->GetAddress(interface, 0).GetLocal()))
        {
            return true;
        }
    }
    return false;
}

bool
Gateway::IsEntry(Ipv4Address source, const NetDevice& device) const
{
    // There need not be a route back: AODV lets it lapse while packets only come in.
    return IsOutsider(source) && (!HasMembers(device) || Serves(source));
}

bool
Gateway::Admits(Ipv4Address outsider, const NetDevice& device, Ipv4Address destination) const
{
    if (m_addressed.count({destination, outsider}) > 0 || !HasMembers(device))
    {
        return true;
    }
    if (m_ipv4->GetNInterfaces() <= 2) // One is the loopback.
    {
        return false;
    }
    if (const auto ahead = FindRoute(destination))
    {
        return PeekPointer(ahead->GetOutputDevice()) != &device;
    }
    // Routing may yet find the destination on the outsider's own link.
    const auto own = m_ipv4->GetAddress(m_ipv4->GetInterfaceForDevice(&device), 0);
    return !own.GetMask().IsMatch(own.GetLocal(), destination);
}

void
Gateway::NoteExit(Ipv4Address source, Ipv4Address outsider)
{
    m_addressed.emplace(source, outsider);
}

} // namespace ns3::charging
