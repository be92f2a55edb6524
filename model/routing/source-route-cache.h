// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_CACHE_H
#define SOURCE_ROUTE_CACHE_H

#include "source-route-header.h"

#include "ns3/nstime.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * One route for each destination. A route gives way only to a cheaper or shorter one, so that a
 * flow keeps its relays, and is forgotten when it has gone unused for a while.
 */
class SourceRouteCache
{
  public:
    /// Take note that @p route, which starts at this node, has just been seen to work, at this @p
    /// cost.
    void Learn(const SourceRoute& route, int64_t cost = 0);

    /// @return The route to @p destination, which counts as used; or null. Valid until a change.
    const SourceRoute* Use(Ipv4Address destination);

    /// Forget the routes over the link between @p a and @p b, in either direction.
    void RemoveLink(Ipv4Address a, Ipv4Address b);

    /// Print a line for each route to @p os.
    void Print(std::ostream& os) const;

    Time timeout; ///< How long a route may go unused

  private:
    /// A route and its age.
    struct Entry
    {
        SourceRoute route; ///< From this node
        int64_t cost{0};   ///< Of the way, in a search by cost
        Time expiry;       ///< When it is forgotten
    };

    std::map<uint32_t, Entry> m_entries; ///< By destination
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_CACHE_H
