// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_CREDITOR_H
#define SCP_CREDITOR_H

#include "ns3/event-id.h"
#include "ns3/ipv4-address.h"
#include "ns3/nstime.h"

#include <functional>
#include <map>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The last relay's side of SCP: it stops serving a destination that does not confirm.
 *
 * An honest destination must not suffer. So only packets that it forwards while a confirmation is
 * overdue count, and not those that its own radio reports lost. Once it has stopped, it holds the
 * packets and lets single ones pass, at intervals that double. A confirmation, or a long pause in
 * the traffic, clears the count. The held packets then follow at the pace at which they came, since
 * all at once they would overflow the queues ahead.
 */
class ScpCreditor
{
  public:
    /// When to stop.
    struct Patience
    {
        Time overdueAfter;   ///< From the first unconfirmed packet
        uint32_t packets{0}; ///< Forwarded after that
        Time forgetAfter;    ///< The pause that clears the count
        double slowdown{1};  ///< Of the link, which stretches how long packets are held
    };

    ScpCreditor() = default;
    ~ScpCreditor();
    ScpCreditor(const ScpCreditor&) = delete;
    ScpCreditor& operator=(const ScpCreditor&) = delete;

    /// @return Whether, with this much @p patience, the packet @p uid goes to @p destination.
    bool Serve(Ipv4Address destination, uint64_t uid, const Patience& patience);

    /// Call @p retry for a packet that @p destination has been refused @p since, when it may have a
    /// chance.
    /// @return False if it has waited too long without any confirmation.
    bool Hold(Ipv4Address destination, Time since, std::function<void()> retry);

    /// The packet @p uid has not reached its destination, if it was one of those served.
    void Refund(uint64_t uid);

    /// A confirmation has come from @p destination.
    void Clear(Ipv4Address destination);

    /// Forget everything, and the held packets too.
    void Reset();

  private:
    /// What follows from the times at which packets were served.
    struct Standing
    {
        Time since;                 ///< The first packet after a pause, or the latest trial
        Time latest;                ///< The latest packet
        Time trialInterval;         ///< Once it is stopped
        uint32_t overduePackets{0}; ///< Served while overdue
        bool isStopped{false};      ///< Whether those are used up
    };

    /// What one destination has not confirmed.
    struct Debt
    {
        std::vector<std::pair<uint64_t, Time>> served;   ///< Each packet, and when
        Standing standing;                               ///< What follows from them
        Time latestOffer;                                ///< The latest new packet, served or not
        Time latestConfirmation;                         ///< From the destination
        std::multimap<Time, std::function<void()>> held; ///< Retries, by their first refusal
        EventId timer;                                   ///< When the next is due

        /// @return Whether a packet would be refused now.
        bool IsClosed() const;
    };

    /// Count the packet at @p index of @p debt towards its standing.
    void Count(Debt& debt, size_t index) const;

    /// Retry the next packet that is held for @p destination, or all if none can pass.
    void Release(Ipv4Address destination);

    Patience m_patience;                 ///< As of the latest packet
    std::map<Ipv4Address, Debt> m_debts; ///< By destination
    bool m_isRetrying{false};            ///< Whether the packets offered are held ones
};

} // namespace ns3::charging

#endif // SCP_CREDITOR_H
