// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DROP_REASON_H
#define CHARGING_DROP_REASON_H

#include "ns3/charging-loss.h"

namespace ns3::charging
{

/// The reasons for which charging drops a packet. The rest are in charging-loss.h.
namespace drop
{
constexpr DropReason FLOW_STOPPED = "flow-stopped"; ///< Unsigned, past the tolerance
constexpr DropReason REPLAY = "replay";             ///< Sequence number is not new
constexpr DropReason UNREGISTERED = "unregistered"; ///< An end is not a member
constexpr DropReason EXPIRED = "expired";           ///< The sender's certificate is too old
constexpr DropReason UNPROVEN = "unproven";         ///< No verified signature vouches for it
constexpr DropReason NO_PROOF = "no-proof";         ///< Its signature could not be fetched in time
constexpr DropReason NO_CREDIT = "no-credit";       ///< The sender is at its limit
constexpr DropReason CHEAT = "cheat";               ///< A relay would not forward it
constexpr DropReason UNCHARGED = "uncharged";       ///< Plain unicast at a relay
constexpr DropReason TOO_LARGE = "too-large";       ///< Outgrew an IP datagram
constexpr DropReason OFF_PATH = "off-path";         ///< Strayed from its signed path
constexpr DropReason BARE_RECEIPT = "bare-receipt"; ///< A receipt came without its packet
constexpr DropReason UNCONFIRMED = "unconfirmed";   ///< The destination does not confirm
constexpr DropReason PURSE_EMPTY = "purse-empty";   ///< It cannot pay this relay
constexpr DropReason THROTTLED = "throttled";       ///< The neighbour that sent it owes too much
} // namespace drop

} // namespace ns3::charging

#endif // CHARGING_DROP_REASON_H
