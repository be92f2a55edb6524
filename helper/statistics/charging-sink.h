// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SINK_H
#define CHARGING_SINK_H

#include "charging-statistics.h"

#include "ns3/charging-loss.h"
#include "ns3/ipv4-header.h"

namespace ns3::charging
{

/// Bytes that a node puts on the air: a packet, or a piece of one.
struct Hop
{
    /// What the bytes are.
    enum Cargo : uint8_t
    {
        OWN,         ///< The node's own traffic
        RELAYED,     ///< That of others
        UPLOAD,      ///< Reports and their acknowledgements
        CERTIFICATE, ///< Certificates and requests for them
        ROUTING,     ///< The messages of the routing
        OTHER        ///< Such as confirmations
    };

    uint32_t node;            ///< Who sends
    Cargo cargo;              ///< What
    uint32_t bytes;           ///< Above the link layer
    bool countsPacket{false}; ///< True for the last piece of a packet or a message
    uint32_t payloadBytes{0}; ///< Of that packet
    bool isBroadcast{false};  ///< Whether that is one
};

/// A copy of what was reported lost is waited for this many times the longest hop.
constexpr int HOPS_UNTIL_FINAL = 12;

/// What has become of a packet or a broadcast.
struct Fate
{
    const Flow* flow{nullptr};  ///< Null for a broadcast
    Time sent;                  ///< When it was made
    uint32_t payloadBytes{0};   ///< Application bytes
    uint32_t audience{1};       ///< The nodes that it was for
    uint32_t receptions{0};     ///< Those that have it
    uint32_t relays{0};         ///< On the way to the furthest of them
    bool isAltered{false};      ///< Whether a cheat changed its payload
    bool isInFlight{false};     ///< Whether it may still reach its first
    DropReason reason{nullptr}; ///< Why it was dropped, if that was reported
    uint32_t lastNode{0};       ///< Which last transmitted it
};

/// A packet or a broadcast at a node that it was for. Those of a flow come in the order of sending.
struct Reception
{
    const Flow* flow;      ///< Null for a broadcast
    uint32_t node;         ///< Where
    Time time;             ///< When
    Time delay;            ///< Since it was made
    DelayParts parts;      ///< Of that
    uint32_t payloadBytes; ///< Application bytes
};

/// A step on the way of a packet of a flow, as it happens.
struct Step
{
    /// What happens.
    enum Kind : uint8_t
    {
        SENT,      ///< It starts, or enters the network
        RELAYED,   ///< A relay passes it on, which a cheat may do twice
        DELIVERED, ///< It ends, or leaves the network
        REFUSED    ///< A layer drops it, and it was not yet lost
    };

    Kind kind;                         ///< What
    uint64_t number;                   ///< Of the packet
    uint32_t node;                     ///< Where
    Ptr<const Packet> segment{};       ///< If it is sent or delivered
    const Ipv4Header* header{nullptr}; ///< Likewise
    DropReason reason{nullptr};        ///< If it is refused
};

/// What else happens at a node. Each has a time or an amount.
enum class Quantity : uint8_t
{
    SIGNING,         ///< So many operations on data, in that time
    VERIFYING,       ///< Likewise
    OTHER_WORK,      ///< Further time on data
    CONTROL_WORK,    ///< So many operations on other messages, in that time
    RELAY_WORK,      ///< Of the time on data, that for others' flows
    JOB,             ///< Any job of that length starts
    ENERGY,          ///< Its joules
    QUEUE,           ///< So many jobs wait
    EMPTY,           ///< The battery has run out
    PAYLOAD,         ///< It sends or passes on a packet with so many application bytes
    PACKED,          ///< That becomes so many above the link layer, in one sample or several
    AIR_TIME,        ///< Of a signal that it sends
    CONTROL_MESSAGE, ///< The protocol sends one
    UPLOAD,          ///< A batch of so many bytes is sent for the first time
    REPEAT,          ///< One is sent again
    ACKNOWLEDGEMENT, ///< Of a report that was made so long ago
    LOST_REPORT,     ///< One finds no room
    CERTIFICATE,     ///< The node gets one
    CHECK,           ///< It has checked another's, and rejected so many
    STRAY_BEACON,    ///< It accepts one from beyond the radius
    MEETING,         ///< It hears of so many new senders, whose certificates it needs
    TRUST,           ///< It has verified one, so long after the meeting
    BROADCASTS       ///< It takes part in them, and hears so many copies
};

/// What a node refuses.
enum class Refused : uint8_t
{
    PACKET,  ///< Traffic, whose Fate tells the rest
    MESSAGE, ///< Anything outside the traffic
    COPY,    ///< A copy of another's broadcast
    UNSENT   ///< One that it had accepted, but could not pass on
};

/**
 * @ingroup charging
 * Takes the measurements of a network. Nodes are named by their ids, and packets by numbers.
 */
class Sink : public SimpleRefCount<Sink>
{
  public:
    virtual ~Sink() = default;

    /// A node puts bytes on the air, not counting retries.
    virtual void OnHop(const Hop&)
    {
    }

    /// A fate is final, or it is the state of things when results are read.
    virtual void OnFate(const Fate&)
    {
    }

    /// A node has what was meant for it.
    virtual void OnReception(const Reception&)
    {
    }

    /// Something happens at a node.
    virtual void OnSample(uint32_t /* node */, Quantity, double /* amount */, Time)
    {
    }

    /// A node refuses something.
    virtual void OnRefusal(uint32_t /* node */, Refused, DropReason)
    {
    }

    /// A packet of a flow takes a step.
    virtual void OnStep(const Step&)
    {
    }
};

/**
 * @ingroup charging
 * The one way from the probes of a network, which listen to its trace sources, to its sinks.
 */
struct Stream : SimpleRefCount<Stream>
{
    std::vector<Ptr<Sink>> sinks; ///< The totals come first

    /// Call the @p hook of each sink with @p args.
    template <typename... Parameters, typename... Args>
    void Emit(void (Sink::*hook)(Parameters...), const Args&... args) const
    {
        for (const auto& sink : sinks)
        {
            (*sink.*hook)(args...);
        }
    }
};

} // namespace ns3::charging

#endif // CHARGING_SINK_H
