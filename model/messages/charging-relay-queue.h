// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RELAY_QUEUE_H
#define CHARGING_RELAY_QUEUE_H

#include "ns3/charging-signer.h"
#include "ns3/event-id.h"
#include "ns3/net-device.h"
#include "ns3/random-variable-stream.h"

#include <deque>
#include <functional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Managed flooding: the copies that a node is to pass on, unless another node does first.
 *
 * The first waits a random number of slots, and more the better it was heard, so that distant nodes
 * go first. It waits anew while the medium is busy, since a radio would not give it back.
 */
class RelayQueue
{
  public:
    /// Is told whether its copy is to be sent now, and if not, any failure.
    using Done = std::function<void(bool sends, DropReason failure)>;

    /// Serve @p radio, with waits that @p random draws.
    RelayQueue(const NetDevice* radio, Ptr<UniformRandomVariable> random);
    ~RelayQueue();

    RelayQueue(const RelayQueue&) = delete;
    RelayQueue& operator=(const RelayQueue&) = delete;

    /// Queue @p copy, which was heard with a @p marginDb, until it is @p done. Its waits are made
    /// of a @p slot, and it gives up after the @p longest.
    void Add(Ptr<const Claim> copy, double marginDb, Time slot, Time longest, Done done);

    /// Withdraw the copy that equals the @p duplicate, if one waits. A forgery equals none.
    void Cancel(const Claim& duplicate);

  private:
    /// A copy that waits.
    struct Entry
    {
        Ptr<const Claim> copy; ///< What it says
        uint32_t window;       ///< The most slots of its wait
        Time slot;             ///< The length of one
        Time deadline;         ///< When it is given up
        Done done;             ///< Ends its wait
    };

    /// Start the wait of the first copy, if there is one.
    void Wait();

    /// That wait is over.
    void Listen();

    const NetDevice* m_radio;            ///< Not owned: the node owns it
    Ptr<UniformRandomVariable> m_random; ///< Draws the waits
    std::deque<Entry> m_entries;         ///< Oldest first
    EventId m_wait;                      ///< Of the first
};

} // namespace ns3::charging

#endif // CHARGING_RELAY_QUEUE_H
