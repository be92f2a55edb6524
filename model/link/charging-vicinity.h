// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_VICINITY_H
#define CHARGING_VICINITY_H

#include "charging-link-model.h"
#include "charging-place-grid.h"

namespace ns3::charging
{

/// A node, and where it is.
struct Spot
{
    Vector place;     ///< Its place
    uint32_t node{0}; ///< Its id
};

/**
 * @ingroup charging
 * Items at nodes, found from the nodes around them: by place, or along the links of a topology.
 */
template <typename Item>
class Vicinity
{
  public:
    /// Remove all items, and go by the @p links from now on.
    void Reset(const LinkModel& links)
    {
        m_topology = links.topology;
        // With cells twice the range, a search meets at most four.
        m_byPlace.Reset(2 * links.GetHorizon(links.GetSenseReach()));
        m_byNode.clear();
    }

    /// Put @p item at @p spot.
    void Insert(const Spot& spot, Item item)
    {
        m_topology ? GetItems(spot.node).push_back(item) : m_byPlace.Insert(spot.place, item);
    }

    /// Remove the items at @p spot, and maybe others near it, for which @p isStale holds.
    template <typename Predicate>
    void RemoveIf(const Spot& spot, Predicate isStale)
    {
        if (!m_topology)
        {
            m_byPlace.RemoveIf(spot.place, isStale);
            return;
        }
        auto& items = GetItems(spot.node);
        items.erase(std::remove_if(items.begin(), items.end(), isStale), items.end());
    }

    /// Remove @p item, if it is still at @p spot.
    void Remove(const Spot& spot, Item item)
    {
        RemoveIf(spot, [item](Item other) { return other == item; });
    }

    /// Call @p visit with each item within @p metres of @p spot, and its squared distance. In a
    /// topology, those are the items at its node and at the nodes linked to that.
    template <typename Visit>
    void ForEachNear(const Spot& spot, double metres, Visit visit) const
    {
        if (!m_topology)
        {
            m_byPlace.ForEachWithin(spot.place, metres, visit);
            return;
        }
        const auto& links = m_topology->GetSite(spot.node).links;
        for (size_t i = 0; i <= links.size(); ++i)
        {
            const uint32_t node = i < links.size() ? links[i].to : spot.node;
            for (size_t k = 0; node < m_byNode.size() && k < m_byNode[node].size(); ++k)
            {
                visit(m_byNode[node][k], 0.0);
            }
        }
    }

  private:
    /// @return The items at @p node.
    std::vector<Item>& GetItems(uint32_t node)
    {
        m_byNode.resize(std::max<size_t>(m_byNode.size(), node + 1));
        return m_byNode[node];
    }

    Ptr<const Topology> m_topology;          ///< Or null
    PlaceGrid<Item> m_byPlace;               ///< Without one
    std::vector<std::vector<Item>> m_byNode; ///< With one
};

} // namespace ns3::charging

#endif // CHARGING_VICINITY_H
