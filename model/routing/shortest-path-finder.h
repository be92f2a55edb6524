// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_PATH_FINDER_H
#define SHORTEST_PATH_FINDER_H

#include "ns3/disk-neighbour-index.h"

#include <functional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Finds paths with the fewest hops among moving nodes, two of which are linked while they are
 * within range of each other.
 *
 * The search is A*: no hop is longer than the range, so it need not look far beside the straight
 * line. Which of several shortest paths it finds depends on the positions alone.
 */
class ShortestPathFinder
{
  public:
    /// Nodes by the order in which they were added, both ends included.
    using Nodes = std::vector<uint32_t>;

    /**
     * @param range The longest link in metres.
     * @param takesPart Tells whether a node can send and receive at present.
     */
    ShortestPathFinder(double range, std::function<bool(uint32_t)> takesPart);

    /// Add the next node, which moves by @p mobility.
    void Add(Ptr<MobilityModel> mobility);

    /// @return Whether the node @p from can reach the node @p to in one hop, @p now.
    bool IsLinked(uint32_t from, uint32_t to, Nanos now);

    /// @return A shortest path @p from one node @p to another, @p now; empty if there is none.
    Nodes Find(uint32_t from, uint32_t to, Nanos now);

  private:
    /// How far a search has come with a node.
    struct Mark
    {
        uint64_t search{0};   ///< The last one that has reached it; older marks are void
        uint32_t hops{0};     ///< The fewest known from the start
        uint32_t previous{0}; ///< The node before it on that path
    };

    /// A node whose neighbours are yet to be looked at.
    struct Open
    {
        uint32_t bound; ///< The fewest hops that a whole path through it can have
        uint32_t hops;  ///< From the start
        double metres;  ///< To the goal
        uint32_t node;  ///< The node
    };

    double m_range;                            ///< The longest link
    std::function<bool(uint32_t)> m_takesPart; ///< Whether a node can be on a path
    DiskNeighbourIndex m_places;               ///< The nodes by place
    std::vector<Mark> m_marks;                 ///< By node
    std::vector<Open> m_open;                  ///< A heap, with the most promising in front
    uint64_t m_searches{0};                    ///< So far
};

} // namespace ns3::charging

#endif // SHORTEST_PATH_FINDER_H
