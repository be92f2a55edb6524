// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_REQUEST_LOG_H
#define CHARGING_REQUEST_LOG_H

#include "ns3/object.h"
#include "ns3/simulator.h"

#include <deque>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What each node on a channel remembers of recent route requests. A node reads only its own notes.
 * They are filed by request, because a flood then finds them all in the host's cache. It is
 * aggregated to the channel.
 */
class RequestLog : public Object
{
  public:
    /// The best copy of a request that one node has accepted.
    struct Seen
    {
        int64_t cost{0};   ///< Its cost
        uint32_t nodes{0}; ///< The length of its route, where that matters
    };

    /// @return The object's TypeId.
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ns3::charging::RequestLog").SetParent<Object>().SetGroupName("Charging");
        return tid;
    }

    /// @return The index of a further node.
    uint32_t Join()
    {
        return m_nodes++;
    }

    /// @return Whether the @p node with that index knows the request @p key.
    bool Has(uint64_t key, uint32_t node) const
    {
        const auto entry = m_requests.find(key);
        return entry != m_requests.end() && node < entry->second.isKnown.size() &&
               entry->second.isKnown[node];
    }

    /// @return What the @p node knows of the request @p key, if anything.
    std::optional<Seen> Find(uint64_t key, uint32_t node) const
    {
        if (!Has(key, node))
        {
            return std::nullopt;
        }
        const auto& copies = m_requests.at(key).copies;
        const auto copy = copies.find(node);
        return copy == copies.end() ? Seen() : copy->second;
    }

    /// Let the @p node remember this @p copy of the request @p key for at least some @p span.
    void Note(uint64_t key, uint32_t node, Seen copy, Time span)
    {
        const Time now = Simulator::Now();
        const auto [entry, isNew] = m_requests.try_emplace(key);
        Request& request = entry->second;
        request.until = Max(request.until, now + span);
        request.isKnown.resize(m_nodes);
        request.isKnown[node] = true;
        if (copy.nodes > 0)
        {
            request.copies[node] = copy;
        }
        if (isNew)
        {
            for (m_order.push_back(key); m_requests[m_order.front()].until < now;
                 m_order.pop_front())
            {
                m_requests.erase(m_order.front());
            }
        }
    }

  private:
    /// One request.
    struct Request
    {
        Time until;                                ///< When it may be forgotten
        std::vector<bool> isKnown;                 ///< By index
        std::unordered_map<uint32_t, Seen> copies; ///< Of the nodes that would take a better one
    };

    uint32_t m_nodes{0};                              ///< How many have joined
    std::unordered_map<uint64_t, Request> m_requests; ///< By first node and number
    std::deque<uint64_t> m_order;                     ///< The same, oldest first
};

} // namespace ns3::charging

#endif // CHARGING_REQUEST_LOG_H
