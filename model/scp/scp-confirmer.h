// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_CONFIRMER_H
#define SCP_CONFIRMER_H

#include "scp-confirmation.h"

#include "ns3/charging-host.h"
#include "ns3/event-id.h"
#include "ns3/nstime.h"

#include <functional>
#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The destination's side of SCP: it collects arrivals by route, confirms them, and repeats what
 * the last relay has not acknowledged.
 */
class ScpConfirmer
{
  public:
    /// When to confirm.
    struct Timing
    {
        uint32_t every{1};   ///< After this many new packets
        Time timeout;        ///< Or after this long
        uint32_t retries{0}; ///< Repeats on a route that has gone quiet
    };

    /// Authenticates a confirmation, and sends it that way.
    using Send = std::function<void(const ScpConfirmation&, Way)>;

    /// Give @p send each confirmation when @p timing says so, which its owner may change.
    ScpConfirmer(const Timing* timing, Send send);
    ~ScpConfirmer();

    ScpConfirmer(const ScpConfirmer&) = delete;
    ScpConfirmer& operator=(const ScpConfirmer&) = delete;

    /// Note that @p datagram, which has an ScpHeader, has arrived.
    void Add(const Datagram& datagram);

    /// Forget what the confirmation @p reference listed.
    void Acknowledge(const ScpReference& reference);

    /// @return Whether nothing waits to be confirmed or acknowledged.
    bool IsIdle() const;

  private:
    /// A flow and the relays that it took.
    using Route = std::pair<Flow, std::vector<Ipv4Address>>;

    /// A packet that is not yet acknowledged.
    struct Arrival
    {
        uint16_t payloadBytes;            ///< Its size
        ChainValue chain;                 ///< Its last link
        uint32_t firstListed{UINT32_MAX}; ///< The first confirmation that listed it
    };

    /// The unacknowledged packets of one route.
    struct Batch
    {
        std::map<uint32_t, Arrival> arrivals; ///< By sequence number
        uint32_t unlisted{0};                 ///< How many no confirmation has listed
        uint32_t repeats{0};                  ///< Confirmations since the last arrival
        uint32_t unanswered{0};               ///< Confirmations since the last acknowledgement
        EventId timer;                        ///< The next confirmation
    };

    /// Confirm all that waits on @p route, or give it up.
    void Confirm(Route route);

    const Timing* m_timing;           ///< When to confirm
    Send m_send;                      ///< Sends a confirmation
    std::map<Route, Batch> m_batches; ///< None is empty
    uint32_t m_lastNumber{0};         ///< Of the latest confirmation
};

} // namespace ns3::charging

#endif // SCP_CONFIRMER_H
