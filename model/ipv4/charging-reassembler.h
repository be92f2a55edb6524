// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_REASSEMBLER_H
#define CHARGING_REASSEMBLER_H

#include "ns3/event-id.h"
#include "ns3/ipv4-header.h"
#include "ns3/nstime.h"
#include "ns3/packet.h"

#include <functional>
#include <map>
#include <tuple>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Joins IP fragments at a relay, which cannot verify part of a packet. ns-3 joins them only at the
 * destination.
 */
class Reassembler
{
  public:
    /// Wait for @p timeout, which its owner may change, after a packet's first fragment. Then give
    /// @p expired one fragment of a packet that is still incomplete.
    Reassembler(const Time* timeout, std::function<void(Ptr<const Packet>)> expired);
    ~Reassembler();

    Reassembler(const Reassembler&) = delete;
    Reassembler& operator=(const Reassembler&) = delete;

    /// @return The whole of which @p packet is a fragment, or null while others are missing. Its
    /// @p header becomes the whole packet's.
    Ptr<Packet> Add(Ptr<const Packet> packet, Ipv4Header& header);

  private:
    /// Source, destination, protocol and identification.
    using Key = std::tuple<uint32_t, uint32_t, uint8_t, uint16_t>;

    /// The fragments of one packet.
    struct Pieces
    {
        std::map<uint32_t, Ptr<const Packet>> byOffset; ///< What has arrived
        uint32_t size{UINT32_MAX};                      ///< Known from the last fragment
        EventId expiry;                                 ///< When to give up
    };

    /// Give up on the packet @p key.
    void Expire(Key key);

    const Time* m_timeout;                            ///< How long to wait
    std::function<void(Ptr<const Packet>)> m_expired; ///< Told of each loss
    std::map<Key, Pieces> m_incomplete;               ///< Packets with fragments missing
};

} // namespace ns3::charging

#endif // CHARGING_REASSEMBLER_H
