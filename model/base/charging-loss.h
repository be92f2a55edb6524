// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LOSS_H
#define CHARGING_LOSS_H

namespace ns3::charging
{

/**
 * @ingroup charging
 * Why a packet was dropped, as it appears in results; null for "not dropped".
 *
 * The module's own reasons are the constants in ns3::charging::drop. A protocol or behaviour of
 * yours may return any other text. That must stay valid until the hook is next called.
 */
using DropReason = const char*;

/// The reasons that have nothing to do with charging. The rest are in charging-drop-reason.h.
namespace drop
{
constexpr DropReason CPU_QUEUE_FULL = "cpu-queue-full";   ///< The node is overloaded
constexpr DropReason BATTERY_EMPTY = "battery-empty";     ///< The node has stopped
constexpr DropReason ABSENT = "absent";                   ///< The node has left, or not yet come
constexpr DropReason MALFORMED = "malformed";             ///< Headers cannot be read
constexpr DropReason BAD_SIGNATURE = "bad-signature";     ///< Altered or forged
constexpr DropReason NO_CERTIFICATE = "no-certificate";   ///< It could not be had in time
constexpr DropReason NO_AUDIENCE = "no-audience";         ///< A broadcast with no node to reach
constexpr DropReason UNHEARD = "unheard";                 ///< A broadcast that no node received
constexpr DropReason NO_ROUTE = "no-route";               ///< Routing found none
constexpr DropReason PATH_INCOMPLETE = "path-incomplete"; ///< The route ends early
constexpr DropReason PATH_LOOP = "path-loop";             ///< The route loops
constexpr DropReason ROUTING_LOOP = "routing-loop";       ///< Came back to a node
constexpr DropReason TTL_EXPIRED = "ttl-expired";         ///< Made too many hops
constexpr DropReason REASSEMBLY_TIMEOUT = "reassembly-timeout"; ///< A fragment never came
constexpr DropReason BAD_CHECKSUM = "bad-checksum";             ///< Of the IP header
constexpr DropReason INTERFACE_DOWN = "interface-down";         ///< Of the IP layer
constexpr DropReason ARP = "arp";                               ///< The next hop did not answer
constexpr DropReason QUEUE_DISC = "queue-disc";                 ///< By traffic control
constexpr DropReason MAC_QUEUE_FULL = "mac-queue-full";         ///< The device had no room
constexpr DropReason MAC_QUEUE_TIMEOUT = "mac-queue-timeout";   ///< It waited there too long
constexpr DropReason MAC_RETRY_LIMIT = "mac-retry-limit";       ///< No attempt was answered
constexpr DropReason DUTY_CYCLE = "duty-cycle";                 ///< The radio had no air time left
constexpr DropReason LINK_ERROR = "link-error";                 ///< By a device's error model
constexpr DropReason UNTRACED = "untraced";                     ///< Lost where ns-3 reports nothing
} // namespace drop

} // namespace ns3::charging

#endif // CHARGING_LOSS_H
