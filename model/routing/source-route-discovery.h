// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTE_DISCOVERY_H
#define SOURCE_ROUTE_DISCOVERY_H

#include "ns3/event-id.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/nstime.h"

#include <deque>
#include <functional>
#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The sender's side of a search: it buffers packets that have no route, and asks again at growing
 * intervals for as long as any of them waits.
 */
class SourceRouteDiscovery
{
  public:
    /// A packet in the send buffer.
    struct Waiting
    {
        Ptr<const Packet> packet;                            ///< The IP payload
        Ipv4Header header;                                   ///< Its header
        Ipv4RoutingProtocol::UnicastForwardCallback forward; ///< Sends it
        Ipv4RoutingProtocol::ErrorCallback error;            ///< Reports its loss
        Time since;                                          ///< When it came
    };

    /// The limits, which are attributes of SourceRouting.
    struct Settings
    {
        uint32_t bufferSize; ///< Packets for all destinations together
        Time bufferTimeout;  ///< How long each may wait
        Time firstPeriod;    ///< From the first request to the second
        Time maxPeriod;      ///< The doubling stops here
    };

    /// Find routes within @p settings, which their owner may change. The @p request floods a
    /// request for a destination.
    SourceRouteDiscovery(const Settings* settings, std::function<void(Ipv4Address)> request);
    ~SourceRouteDiscovery();

    SourceRouteDiscovery(const SourceRouteDiscovery&) = delete;
    SourceRouteDiscovery& operator=(const SourceRouteDiscovery&) = delete;

    /// Buffer @p waiting, at the cost of the oldest packet if need be, and search for its route.
    void Add(Waiting waiting);

    /// End the search for @p destination.
    /// @return The packets that waited for it, oldest first.
    std::vector<Waiting> Conclude(Ipv4Address destination);

  private:
    /// Ask for @p destination if a packet still waits for it, and again after @p period.
    void Ask(Ipv4Address destination, Time period);

    /// Drop the packets that have waited too long or have no room.
    void Trim();

    const Settings* m_settings;                 ///< The limits
    std::function<void(Ipv4Address)> m_request; ///< Floods a request
    std::deque<Waiting> m_buffer;               ///< Oldest first
    EventId m_expiry;                           ///< When the oldest is dropped, or earlier
    std::map<Ipv4Address, EventId> m_searches;  ///< The next request for each destination
};

} // namespace ns3::charging

#endif // SOURCE_ROUTE_DISCOVERY_H
