// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DROP_REASON_H
#define CHARGING_DROP_REASON_H

namespace ns3::charging
{

/// Why a packet was dropped, as it appears in results; null for "not dropped".
using DropReason = const char*;

/// The reasons of the charging layer. A protocol may add its own.
namespace drop
{
constexpr DropReason CPU_QUEUE_FULL = "cpu-queue-full"; ///< The node is overloaded
constexpr DropReason NO_ROUTE = "no-route";             ///< Routing found none
constexpr DropReason ROUTING_LOOP = "routing-loop";     ///< Came back to its sender
constexpr DropReason BAD_SIGNATURE = "bad-signature";   ///< Altered or forged
constexpr DropReason FLOW_STOPPED = "flow-stopped";     ///< Unsigned, past the tolerance
constexpr DropReason REPLAY = "replay";                 ///< Sequence number is not new
constexpr DropReason MALFORMED = "malformed";           ///< Headers cannot be read
constexpr DropReason UNREGISTERED = "unregistered";     ///< An end is not a member
constexpr DropReason EXPIRED = "expired";               ///< The sender's certificate is too old
constexpr DropReason NO_CERTIFICATE = "no-certificate"; ///< It could not be had in time
constexpr DropReason UNPROVEN = "unproven";             ///< No verified signature vouches for it
constexpr DropReason NO_CREDIT = "no-credit";           ///< The sender is at its limit
constexpr DropReason BATTERY_EMPTY = "battery-empty";   ///< The node has stopped
constexpr DropReason CHEAT = "cheat";                   ///< A relay would not forward it
constexpr DropReason UNCHARGED = "uncharged";           ///< Plain unicast at a relay
constexpr DropReason TOO_LARGE = "too-large";           ///< Outgrew an IP datagram
constexpr DropReason REASSEMBLY_TIMEOUT = "reassembly-timeout"; ///< A fragment never came
constexpr DropReason PATH_INCOMPLETE = "path-incomplete";       ///< The route ends early
constexpr DropReason PATH_LOOP = "path-loop";                   ///< The route loops
constexpr DropReason OFF_PATH = "off-path";                     ///< Strayed from its signed path
} // namespace drop

} // namespace ns3::charging

#endif // CHARGING_DROP_REASON_H
