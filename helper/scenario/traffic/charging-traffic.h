// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRAFFIC_H
#define CHARGING_TRAFFIC_H

#include "charging-goodput.h"

#include "ns3/charging-series.h"
#include "ns3/ipv4-interface-container.h"
#include "ns3/node-container.h"
#include "ns3/nstime.h"
#include "ns3/socket.h"

#include <map>
#include <optional>
#include <set>

namespace ns3::charging
{

/// Messages from one node to another.
struct Connection
{
    uint32_t source;      ///< The sender's index
    uint32_t destination; ///< The destination's index
    Time start;           ///< When the first message is sent
    uint64_t messages;    ///< How many are sent
    bool isOpen{false};   ///< Whether one end is yet to be chosen, so that it needs Traffic::Add()
};

/// What every connection of a scenario sends.
struct TrafficSettings
{
    std::string transport{"udp"};   ///< "udp", "echo", "tcp", "voip", "beacon" or "flood"
    uint32_t messageBytes{512};     ///< The size of a message, and TCP's segment size
    double rate{5};                 ///< Messages per second
    double delayBudgetMs{70};       ///< Voice that takes longer is as good as lost
    bool verifiesDuplicates{false}; ///< Whether a flood is verified before its duplicate filter
    std::optional<double> hopLimit; ///< How often a flood is passed on at most

    /// @return Whether messages are for all who hear them, and not for a destination.
    bool IsBroadcast() const
    {
        return transport == "beacon" || transport == "flood";
    }
};

/// The study's pattern of connections.
struct ConnectionPattern
{
    uint32_t concurrent{8}; ///< How many run at a time
    double meanSeconds{30}; ///< The mean of their exponential durations
};

/**
 * Draw connections between random nodes that are present, each replaced when it ends or when one
 * of its nodes leaves. Each starts with a message. So that short ones, of under 25 messages on
 * average, still keep the rate, each waits until the next message is due.
 *
 * @param pattern How many and how long.
 * @param nodes The number of nodes, which are the simulation's first.
 * @param rate Messages per second.
 * @param from The first ones start within a second of this, or within one period if they are short.
 * @param until No message is sent from here on.
 * @param stream The first of pattern.concurrent random streams.
 * @return The connections.
 */
std::vector<Connection> DrawConnections(const ConnectionPattern& pattern,
                                        uint32_t nodes,
                                        double rate,
                                        Time from,
                                        Time until,
                                        int64_t stream);

/**
 * @ingroup charging
 * The senders and receivers of a scenario.
 *
 * Each sender binds to its address. An unbound UDP socket refuses a packet while there is no route,
 * which would hide the loss from the statistics and flatter OLSR.
 */
class Traffic
{
  public:
    /// Send what @p settings say between @p nodes with these @p interfaces, over the
    /// @p connections. A @p duration takes the place of the time from the first connection to the
    /// last.
    Traffic(TrafficSettings settings,
            const NodeContainer& nodes,
            const Ipv4InterfaceContainer& interfaces,
            const std::vector<Connection>& connections,
            const std::optional<Time>& duration = {});
    ~Traffic();

    Traffic(const Traffic&) = delete;
    Traffic& operator=(const Traffic&) = delete;

    /// Send over @p connection too, which has not yet started.
    void Add(const Connection& connection);

    /// Let the @p series, unless it is null, count what the applications offer and receive.
    void AddTo(Ptr<Series> series);

    /// @return Whether every message is sent, and under TCP acknowledged or given up.
    bool IsFinished() const;

    /// @return The round trips of the echoes that came back.
    const std::vector<Time>& GetRoundTrips() const;

    /// @return The bytes that applications received, each counted once; of echoes, the replies.
    uint64_t GetReceivedBytes() const;

    /// @return Their rate over the time of the traffic, as Goodput finds it, if there is traffic.
    std::optional<double> GetGoodputKbps() const;

  private:
    class Sender;

    /// An application receives @p packet, which comes @p from there.
    void OnReceived(Ptr<const Packet> packet, const Address& from);

    /// Add so many @p bytes to the series' sum @p name, if there is a series.
    void Count(std::string_view name, uint32_t bytes);

    /// An echo has come back to @p socket.
    void OnEcho(Ptr<Socket> socket);

    TrafficSettings m_settings;              ///< What is sent
    NodeContainer m_nodes;                   ///< All nodes
    Ipv4InterfaceContainer m_interfaces;     ///< Theirs
    std::set<uint32_t> m_listening;          ///< Those that have a receiver
    std::vector<Time> m_roundTrips;          ///< In order of arrival
    std::vector<Ptr<Sender>> m_senders;      ///< One per connection
    std::map<Address, Goodput*> m_transfers; ///< Of TCP, by the sender's socket
    Goodput m_goodput;                       ///< Of all applications
    Ptr<Series> m_series;                    ///< Or null
};

} // namespace ns3::charging

#endif // CHARGING_TRAFFIC_H
