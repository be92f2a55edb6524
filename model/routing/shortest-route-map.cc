// SPDX-License-Identifier: GPL-2.0-only

#include "shortest-route-map.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-error.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/node.h"

namespace ns3::charging
{

ShortestRouteMap::ShortestRouteMap(std::optional<double> range)
    : m_range(range)
{
}

uint32_t
ShortestRouteMap::Add(Ptr<NetDevice> radio, Ipv4Address address, std::function<int64_t()> getPrice)
{
    Member& member = m_members.emplace_back();
    member.radio = radio;
    member.address = address;
    member.getPrice = std::move(getPrice);
    return m_byAddress[member.address.Get()] = m_members.size() - 1;
}

void
ShortestRouteMap::SetPresent(uint32_t member, bool isPresent)
{
    m_members[member].isPresent = isPresent;
    Review(member);
}

void
ShortestRouteMap::Remove(uint32_t member)
{
    m_members[member] = {};
    Review(member);
    if (++m_removed == m_members.size())
    { // The finder holds the nodes' mobility models, and so the nodes, whose CPUs hold this map.
        m_finder.reset();
        m_members.clear();
        m_byAddress.clear();
        m_located = m_removed = 0;
        m_failed = {};
    }
}

void
ShortestRouteMap::Review(uint32_t member)
{
    if (const Member& node = m_members[member]; member < m_located)
    {
        m_finder->SetTakesPart(member, node.isPresent && node.isPowered && node.radio);
    }
}

void
ShortestRouteMap::Locate()
{
    if (!m_finder)
    {
        const LinkModel* links = FindLinkModel(*m_members.front().radio);
        if (m_range ? links && links->topology : !links)
        {
            throw ConfigError(
                m_range
                    ? "a topology has no range; give ShortestRoutingHelper none"
                    : "only the disk radio tells its links; give ShortestRoutingHelper a range");
        }
        // A range that is the radio's own does not ask for its shadowing and fading to be
        // overlooked.
        m_finder.emplace(!m_range || (links && links->range == *m_range) ? *links
                                                                         : LinkModel{*m_range});
    }
    // Not in Add: scripts often install mobility and CPUs after the addresses.
    while (m_located < m_members.size())
    {
        const auto node = m_members[m_located].radio->GetNode();
        const auto mobility = node->GetObject<MobilityModel>();
        if (!mobility)
        {
            throw ConfigError("node " + std::to_string(node->GetId()) +
                              " has shortest routing but no mobility model");
        }
        m_finder->Add(mobility, node->GetId());
        const uint32_t member = m_located++;
        if (const auto cpu = node->GetObject<Cpu>())
        {
            m_members[member].isPowered = cpu->IsPowered();
            cpu->TraceConnectWithoutContext(
                "Powered",
                MakeListener([self = Ptr<ShortestRouteMap>(this), member](bool, bool isPowered) {
                    self->m_members[member].isPowered = isPowered;
                    self->Review(member);
                }));
        }
        Review(member);
    }
}

bool
ShortestRouteMap::Holds(const Hop& hop, bool whole, Nanos now)
{
    Found& path = *hop.path;
    if (path.isBroken || path.checkedAt == now)
    {
        return !path.isBroken;
    }
    const size_t end = whole ? path.nodes.size() - 1 : hop.position + 1;
    for (size_t i = hop.position; i < end && !path.isBroken; ++i)
    {
        path.isBroken = !m_finder->IsLinked(path.nodes[i], path.nodes[i + 1], now);
    }
    if (hop.position == 0 && whole)
    {
        path.checkedAt = now;
    }
    return !path.isBroken;
}

bool
ShortestRouteMap::Search(uint32_t from, uint32_t to, Nanos now, RadioRouting::Metric metric)
{
    if (m_failed == std::tuple(from, to, now)) // Sockets, charging and IP all ask for one packet.
    {
        return false;
    }
    const auto getCost = [&](uint32_t node, uint32_t next) {
        return metric == RadioRouting::Metric::ETX ? ToEtxCost(m_finder->GetEtx(node, next, now))
               : node == from                      ? 0
                                                   : m_members[node].getPrice();
    };
    const auto path = std::make_shared<Found>(
        Found{metric == RadioRouting::Metric::HOPS ? m_finder->Find(from, to, now)
                                                   : m_finder->FindCheapest(from, to, now, getCost),
              now});
    if (path->nodes.empty())
    {
        m_failed = {from, to, now};
        return false;
    }
    if (m_hopsUntilPruning < path->nodes.size())
    {
        Prune(now);
    }
    m_hopsUntilPruning -= path->nodes.size();
    for (size_t i = 0; i + 1 < path->nodes.size(); ++i)
    {
        m_members[path->nodes[i]].hops[to] = {path, i, nullptr};
    }
    return true;
}

void
ShortestRouteMap::Prune(Nanos now)
{
    m_hopsUntilPruning = 4 * m_members.size();
    for (Member& member : m_members)
    {
        for (auto next = member.hops.begin(); next != member.hops.end();)
        {
            const bool holds = Holds(next->second, false, now);
            next = holds ? std::next(next) : member.hops.erase(next);
            m_hopsUntilPruning += holds ? 1 : 0;
        }
    }
}

Ptr<Ipv4Route>
ShortestRouteMap::Find(uint32_t from,
                       Ipv4Address destination,
                       bool isOwn,
                       RadioRouting::Metric metric)
{
    const auto known = m_byAddress.find(destination.Get());
    if (known == m_byAddress.end() || known->second == from)
    {
        return nullptr;
    }
    Locate();
    const uint32_t to = known->second;
    const Nanos now = NowInNanos();
    Member& member = m_members[from];
    auto entry = member.hops.find(to);
    if (entry == member.hops.end() || !Holds(entry->second, isOwn, now))
    {
        if (!Search(from, to, now, metric))
        {
            return nullptr;
        }
        entry = member.hops.find(to);
    }
    Hop& hop = entry->second;
    if (!hop.route)
    {
        hop.route = Create<Ipv4Route>();
        hop.route->SetSource(member.address);
        hop.route->SetDestination(destination);
        hop.route->SetGateway(m_members[hop.path->nodes[hop.position + 1]].address);
        hop.route->SetOutputDevice(member.radio);
    }
    return hop.route;
}

void
ShortestRouteMap::Print(uint32_t member, std::ostream& os) const
{
    for (const auto& [to, hop] : m_members[member].hops)
    {
        if (!hop.path->isBroken)
        {
            os << m_members[to].address << "\t"
               << m_members[hop.path->nodes[hop.position + 1]].address << "\t"
               << hop.path->nodes.size() - hop.position - 1 << "\n";
        }
    }
}

} // namespace ns3::charging
