// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-routing.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(ShortestRouting);

TypeId
ShortestRouting::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::ShortestRouting").SetParent<RadioRouting>().SetGroupName("Charging");
    return tid;
}

ShortestRouting::ShortestRouting(Ptr<ShortestRouteMap> map)
    : m_map(map)
{
}

void
ShortestRouting::Review()
{
    if (!m_member)
    {
        m_member = m_map->Add(m_radio, m_address, [this] { return getPrice(); });
    }
    m_map->SetPresent(*m_member, m_isPresent && m_isUp);
}

Ptr<Ipv4Route>
ShortestRouting::ChooseRoute(Ipv4Address destination, bool isOwn)
{
    return m_map->Find(*m_member, destination, isOwn, m_metric);
}

void
ShortestRouting::PrintRoutes(std::ostream& os) const
{
    os << "Destination\tGateway\tHops\n";
    if (m_member)
    {
        m_map->Print(*m_member, os);
    }
}

void
ShortestRouting::DoDispose()
{
    if (m_member)
    {
        m_map->Remove(*std::exchange(m_member, std::nullopt));
    }
    m_map = nullptr;
    RadioRouting::DoDispose();
}

} // namespace ns3::charging
