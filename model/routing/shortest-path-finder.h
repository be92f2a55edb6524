// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_PATH_FINDER_H
#define SHORTEST_PATH_FINDER_H

#include "ns3/charging-link-model.h"
#include "ns3/charging-neighbour-index.h"

#include <functional>
#include <tuple>
#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Finds paths with the fewest hops among moving nodes, two of which are linked while they are
 * within range of each other. Under shadowing that is by their mean power, and a topology gives
 * its own links.
 *
 * The search is A*: no hop is longer than the range, so it need not look far beside the straight
 * line. Where it meets two ways of as many hops, it keeps the one whose longest link is shorter,
 * since that tends to last longer.
 */
class ShortestPathFinder
{
  public:
    /// Nodes by the order in which they were added, both ends included.
    using Nodes = std::vector<uint32_t>;

    /// @param links Who hears whom.
    explicit ShortestPathFinder(const LinkModel& links);

    /// Add the next node, which moves by @p mobility and has this @p id in the links.
    void Add(Ptr<MobilityModel> mobility, uint32_t id = 0);

    /// Let paths lead to @p node and through it or not, as it @p takesPart. At first none does.
    void SetTakesPart(uint32_t node, bool takesPart);

    /// @return Whether the node @p from can reach the node @p to in one hop, @p now.
    bool IsLinked(uint32_t from, uint32_t to, Nanos now);

    /// @return A shortest path @p from one node @p to another, @p now; empty if there is none.
    Nodes Find(uint32_t from, uint32_t to, Nanos now);

    /// @return The ETX of the link @p from one node @p to another, @p now.
    double GetEtx(uint32_t from, uint32_t to, Nanos now);

    /// What it costs to go from one node to the next.
    using GetCost = std::function<int64_t(uint32_t from, uint32_t to)>;

    /// @return The same as Find(), for the least sum of what @p getCost gives for the links.
    Nodes FindCheapest(uint32_t from, uint32_t to, Nanos now, const GetCost& getCost);

  private:
    /// @return The nodes that may be linked to @p node, after the places have been refreshed.
    const std::vector<uint32_t>& ListNear(uint32_t node);

    /// @return The true squared distance between the nodes @p a and @p b, @p now.
    double FindSquared(uint32_t a, uint32_t b, Nanos now);

    /// @return The path to the node @p to, which the search has reached.
    Nodes TraceBack(uint32_t to) const;

    /// How far a search has come with a node.
    struct Mark
    {
        uint64_t search{0};   ///< The last one that has reached it; older marks are void
        uint32_t hops{0};     ///< The fewest known from the start
        uint32_t previous{0}; ///< The node before it on that path
        double longest{0};    ///< The square of that path's longest link
    };

    /// A node whose neighbours are yet to be looked at.
    struct Open
    {
        uint32_t bound; ///< The fewest hops that a whole path through it can have
        uint32_t hops;  ///< From the start
        double metres;  ///< To the goal
        uint32_t node;  ///< The node

        /// @return Whether it is less promising than @p other.
        bool operator<(const Open& other) const
        {
            return std::tie(bound, metres, node) > std::tie(other.bound, other.metres, other.node);
        }
    };

    /// Reach the neighbours of @p node, which has its mark, on the way to the @p goal, @p now.
    void Expand(uint32_t node, const Vector& goal, Nanos now);

    LinkModel m_links;                             ///< Who hears whom
    std::vector<uint32_t> m_ids;                   ///< By node
    std::unordered_map<uint32_t, uint32_t> m_byId; ///< The other way round
    std::vector<uint32_t> m_linked;                ///< Reused by ListNear()
    std::vector<bool> m_takesPart;                 ///< By node
    NeighbourIndex m_places{true};                 ///< The nodes by place
    std::vector<Mark> m_marks;                     ///< By node
    std::vector<Open> m_open;                      ///< A heap, with the most promising in front
    std::vector<NeighbourIndex::Neighbour> m_worthwhile; ///< Reused by Expand()
    uint64_t m_searches{0};                              ///< So far
};

} // namespace ns3::charging

#endif // SHORTEST_PATH_FINDER_H
