// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_CREDITOR_H
#define SCP_CREDITOR_H

#include "ns3/ipv4-address.h"
#include "ns3/nstime.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The last relay's side of SCP: it stops serving a destination that does not confirm.
 *
 * A burst that is lost on a broken link must not trip it, so only packets that it forwards while a
 * confirmation is overdue count. Nor must an honest destination stay cut off, so single packets
 * still pass, at intervals that double. A confirmation, or a long pause in the traffic, clears the
 * count.
 */
class ScpCreditor
{
  public:
    /// When to stop.
    struct Patience
    {
        Time overdueAfter; ///< From the first unconfirmed packet
        uint32_t packets;  ///< Forwarded after that
        Time forgetAfter;  ///< The pause that clears the count
    };

    /// @return Whether, with this much @p patience, one more packet goes to @p destination.
    bool Serve(Ipv4Address destination, const Patience& patience);

    /// A confirmation has come from @p destination.
    void Clear(Ipv4Address destination);

  private:
    /// What one destination has not confirmed.
    struct Debt
    {
        Time since;                 ///< The first packet after a pause, or the latest trial
        Time latest;                ///< The latest, served or not
        Time trialInterval;         ///< Once it is stopped
        uint32_t overduePackets{0}; ///< Served while overdue
        bool isStopped{false};      ///< Whether those are used up
    };

    std::map<Ipv4Address, Debt> m_debts; ///< By destination
};

} // namespace ns3::charging

#endif // SCP_CREDITOR_H
