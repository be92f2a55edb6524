// SPDX-License-Identifier: GPL-2.0-only

#include "charging-audience.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

void
Audience::Add(const Node& node, const bool* isPresent, const LinkModel* links)
{
    m_byId[node.GetId()] = m_entries.size();
    m_entries.push_back({isPresent, links ? links : &assumed});
    m_places.Add(node.GetObject<MobilityModel>());
}

bool
Audience::Has(const Node& node) const
{
    return m_byId.count(node.GetId()) > 0;
}

uint32_t
Audience::CountOthers() const
{
    return std::count_if(m_entries.begin(),
                         m_entries.end(),
                         [](const Entry& entry) { return *entry.isPresent; }) -
           1;
}

uint32_t
Audience::CountNeighbours(uint32_t sender)
{
    const uint32_t index = m_byId.at(sender);
    const LinkModel& links = *m_entries[index].links;
    if (links.topology)
    {
        const auto& linked = links.topology->GetSite(sender).links;
        return std::count_if(linked.begin(), linked.end(), [this](const Topology::Link& link) {
            const auto entry = m_byId.find(link.to);
            return link.quality > 0 && entry != m_byId.end() && *m_entries[entry->second].isPresent;
        });
    }
    const auto near = m_places.Find(m_places.GetPlace(index, NowInNanos()), links.GetReach());
    return std::count_if(near.begin(),
                         near.end(),
                         [this](const auto& node) { return *m_entries[node.index].isPresent; }) -
           1;
}

double
Audience::FindSquared(uint32_t a, uint32_t b)
{
    const Nanos now = NowInNanos();
    return SquaredDistance(m_places.GetPlace(m_byId.at(a), now),
                           m_places.GetPlace(m_byId.at(b), now));
}

bool
Audience::IsFor(uint32_t sender, uint32_t hearer)
{
    const LinkModel& links = *m_entries.front().links;
    return !links.variation || links.IsHeard(FindSquared(sender, hearer));
}

double
Audience::FindMarginDb(uint32_t sender, uint32_t hearer)
{
    const LinkModel& links = *m_entries[m_byId.at(hearer)].links;
    const double gain = links.GetGain(links.GetMean(sender, hearer, FindSquared(sender, hearer)));
    return 10 * std::log10(gain / links.GetGain(links.range * links.range));
}

} // namespace ns3::charging
