// SPDX-License-Identifier: GPL-2.0-only

#ifndef SHORTEST_ROUTE_MAP_H
#define SHORTEST_ROUTE_MAP_H

#include "radio-routing.h"
#include "shortest-path-finder.h"

#include "ns3/ipv4-route.h"
#include "ns3/net-device.h"

#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The routes of all nodes under ShortestRouting.
 *
 * A route is found when a node needs it, and each node on it takes note of its next hop. Where two
 * routes to one destination meet, both go on along the newer, so the next hops form no loop.
 */
class ShortestRouteMap : public SimpleRefCount<ShortestRouteMap>
{
  public:
    /// @param range Metres up to which perfect links reach, or nothing for the links of the radios.
    explicit ShortestRouteMap(std::optional<double> range);

    /// Add the node whose @p radio has this @p address, and which asks what @p getPrice gives.
    /// @return Its number here.
    uint32_t Add(Ptr<NetDevice> radio, Ipv4Address address, std::function<int64_t()> getPrice);

    /// Let the node @p member take part or not, as it @p isPresent.
    void SetPresent(uint32_t member, bool isPresent);

    /// Let go of the node @p member, which is being disposed of.
    void Remove(uint32_t member);

    /// @return The route of the node @p from to @p destination, or null. A known one is used while
    /// its next link holds, and if the packet @p isOwn all its links. A new one has the least of
    /// the @p metric.
    /// @throws ConfigError if a node has no mobility model.
    Ptr<Ipv4Route> Find(uint32_t from,
                        Ipv4Address destination,
                        bool isOwn,
                        RadioRouting::Metric metric);

    /// Print a line for each route of the node @p member to @p os.
    void Print(uint32_t member, std::ostream& os) const;

  private:
    /// A path that has been found.
    struct Found
    {
        ShortestPathFinder::Nodes nodes; ///< From the node that asked
        Nanos checkedAt;                 ///< When all its links were last seen to hold
        bool isBroken{false};            ///< Whether one has been seen not to
    };

    /// A node's part in a path.
    struct Hop
    {
        std::shared_ptr<Found> path; ///< The path
        size_t position{0};          ///< The node's index in it
        Ptr<Ipv4Route> route;        ///< To the next node; made when it is first used
    };

    /// A node.
    struct Member
    {
        Ptr<NetDevice> radio;              ///< Null once it is disposed of
        Ipv4Address address;               ///< That of the radio
        std::function<int64_t()> getPrice; ///< What it asks as a relay
        bool isPowered{true};              ///< Whether it has energy
        bool isPresent{true};              ///< Whether it is in the network, with its radio up
        std::map<uint32_t, Hop> hops;      ///< By destination
    };

    /// Tell the finder whether the node @p member takes part.
    void Review(uint32_t member);

    /// Tell the finder of the nodes that it lacks.
    void Locate();

    /// @return Whether the path of @p hop holds @p now, as a @p whole or in its next link.
    bool Holds(const Hop& hop, bool whole, Nanos now);

    /// Look for a path @p from one node @p to another @p now, by the @p metric, and let its nodes
    /// take note.
    /// @return Whether there is one.
    bool Search(uint32_t from, uint32_t to, Nanos now, RadioRouting::Metric metric);

    /// Free the paths that are broken @p now, used or not.
    void Prune(Nanos now);

    std::optional<double> m_range;                      ///< In place of the radios' links
    size_t m_removed{0};                                ///< Nodes that have been disposed of
    std::optional<ShortestPathFinder> m_finder;         ///< Made for the first search
    std::vector<Member> m_members;                      ///< In the order they were added
    size_t m_located{0};                                ///< How many of them the finder has
    std::unordered_map<uint32_t, uint32_t> m_byAddress; ///< Their numbers
    std::tuple<uint32_t, uint32_t, Nanos> m_failed{}; ///< The ends and time of the last vain search
    size_t m_hopsUntilPruning{0};                     ///< So many more may be noted first
};

} // namespace ns3::charging

#endif // SHORTEST_ROUTE_MAP_H
