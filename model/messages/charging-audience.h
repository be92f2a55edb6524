// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_AUDIENCE_H
#define CHARGING_AUDIENCE_H

#include "ns3/charging-link-model.h"
#include "ns3/charging-neighbour-index.h"

#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The nodes that take part in broadcasts, and which of them a beacon is for: those within the
 * radius, however their links fade, or those that a topology lets its sender reach.
 */
class Audience
{
  public:
    /// Add @p node, which @p isPresent or not at each time, and whose radio has these @p links if
    /// it tells them.
    void Add(const Node& node, const bool* isPresent, const LinkModel* links);

    /// @return Whether @p node was added.
    bool Has(const Node& node) const;

    /// @return How many other nodes are present.
    uint32_t CountOthers() const;

    /// @return For how many nodes a beacon of the @p sender with that id is now.
    uint32_t CountNeighbours(uint32_t sender);

    /// @return Whether a beacon of @p sender was for the @p hearer that has just heard it.
    bool IsFor(uint32_t sender, uint32_t hearer);

    /// @return By how many dB the mean power of @p sender at @p hearer is above the least it needs.
    double FindMarginDb(uint32_t sender, uint32_t hearer);

    LinkModel assumed; ///< For radios that do not tell their links

  private:
    /// A node that takes part.
    struct Entry
    {
        const bool* isPresent;  ///< Whether it is in the network
        const LinkModel* links; ///< Of its radio
    };

    /// @return The true squared distance between the nodes with the ids @p a and @p b.
    double FindSquared(uint32_t a, uint32_t b);

    NeighbourIndex m_places;                       ///< The nodes by place
    std::vector<Entry> m_entries;                  ///< In the same order
    std::unordered_map<uint32_t, uint32_t> m_byId; ///< Their indices
};

} // namespace ns3::charging

#endif // CHARGING_AUDIENCE_H
