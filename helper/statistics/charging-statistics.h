// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STATISTICS_H
#define CHARGING_STATISTICS_H

#include "charging-delay-sketch.h"

#include "ns3/charging-cpu.h"
#include "ns3/charging-datagram.h"
#include "ns3/charging-operator.h"
#include "ns3/nstime.h"

#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Where packets spent their delay.
 */
struct DelayParts
{
    Time routeWait; ///< At the sender, until it has a route
    Time cpuWait;   ///< Held by a node: for its CPU, a full bundle, a certificate or the like
    Time cpu;       ///< While a CPU works on them
    Time network;   ///< Between nodes: in radios, their queues and retries

    /// Add the @p other parts to these.
    void operator+=(const DelayParts& other)
    {
        routeWait += other.routeWait;
        cpuWait += other.cpuWait;
        cpu += other.cpu;
        network += other.network;
    }
};

/**
 * @ingroup charging
 * What became of the UDP packets and TCP segments of one flow, or of all.
 * Always, sent = delivered + the sum of dropped + inFlight.
 */
struct TrafficStatistics
{
    uint64_t sent{0};                               ///< Handed over by UDP or TCP
    uint64_t delivered{0};                          ///< Handed to UDP or TCP at the destination
    uint64_t inFlight{0};                           ///< Still queued or on the air
    std::map<std::string, uint64_t> dropped;        ///< By reason
    std::map<uint32_t, uint64_t> deliveredByRelays; ///< By the number of relays passed
    uint64_t sentBytes{0};                          ///< Application bytes sent
    uint64_t deliveredBytes{0};                     ///< Application bytes delivered
    std::vector<Time> delays;                       ///< Of the delivered, ascending; see manyDelays
    Time jitterSum;                                 ///< Changes of delay from packet to packet
    uint64_t jitterCount{0};                        ///< How many changes the sum holds
    Time firstSent{Time::Max()};                    ///< When the first packet was sent
    Time lastDelivered;                             ///< When the last packet arrived
    uint64_t altered{0};                            ///< Delivered after a cheat changed the payload
    DelayParts delayParts;                          ///< Summed over the delivered packets

    DelaySketch manyDelays; ///< Beyond 200,000 receptions of broadcasts it has all delays instead

    /// @return How many delays were at most @p bound, which has at most four digits.
    uint64_t CountDelays(Time bound = Seconds(9e9)) const;

    /// @return The packets dropped for any reason.
    uint64_t GetDropped() const;

    /// @return The mean number of relays of delivered packets, if there are any.
    std::optional<double> GetMeanRelays() const;

    /// @return The mean delay in milliseconds, if any packet was delivered.
    std::optional<double> GetMeanDelayMs() const;

    /// @return The least delay in milliseconds that @p percent of delivered packets keep to.
    std::optional<double> GetDelayPercentileMs(uint32_t percent) const;

    /// @return The mean change of delay between a flow's successive packets, in milliseconds.
    std::optional<double> GetJitterMs() const;

    /// @return Delivered payload over the time from the first sending to the last arrival.
    std::optional<double> GetThroughputKbps() const;
};

/**
 * @ingroup charging
 * One node's work and earnings.
 */
struct NodeStatistics
{
    uint64_t signs{0};                       ///< Data packets signed, and calls of Cpu::Sign()
    uint64_t verifies{0};                    ///< Likewise verified
    Time cpuTime;                            ///< Spent on all but control messages
    uint64_t controlOperations{0};           ///< Operations on control messages that took CPU time
    Time controlCpuTime;                     ///< Spent on them
    uint32_t longestQueue{0};                ///< The most jobs that waited at once
    Time longestBusy;                        ///< The longest stretch of work without a pause
    MicroCredits balance{0};                 ///< As of the last settlement
    std::string behaviour;                   ///< Its cheat; empty if it is honest
    std::map<std::string, uint64_t> refused; ///< What its charging layer dropped, by reason
    Time transmitTime;                       ///< How long its wifi or disk radio sent
    std::optional<double> cpuJoules;         ///< For all its work, if the energy is known
    std::optional<double> batteryJoules;     ///< Drawn from its battery, if it has one
    std::optional<Time> emptyAt;             ///< When that first ran empty
    bool isAccessPoint{false};               ///< Whether the operator is there
    uint64_t relayed{0};                     ///< Packets of others' flows that it passed on
    uint64_t relayedBytes{0};                ///< Their bytes on air
    Time relayCpuTime;                       ///< Of cpuTime, that for others' flows
    MicroCredits earned{0};                  ///< As of the last settlement
    MicroCredits paid{0};                    ///< Likewise
    WorkTotals work;                         ///< All besides that of charging, by label
    std::optional<uint64_t> receptions;      ///< Broadcasts accepted, in such traffic
    std::optional<double> utility;           ///< Its balance less its energy, if that has a price
    std::optional<MicroCredits> price;       ///< For a relayed byte, where it sets its own

    /// @return Whether the CPU worked for five seconds or more without a pause.
    bool IsSaturated() const;
};

/**
 * @ingroup charging
 * The reports' way to an access point. Its own reports need no upload, and are not among these.
 */
struct UploadStatistics
{
    uint64_t batches{0};      ///< Sent for the first time
    uint64_t repeats{0};      ///< Sent again
    uint64_t reportBytes{0};  ///< In the batches, each counted once
    uint64_t bytesOnAir{0};   ///< IP bytes of batches and acknowledgements, over every hop
    uint64_t acknowledged{0}; ///< Reports
    uint64_t waiting{0};      ///< Reports that are still stored
    uint64_t overflowed{0};   ///< Reports that found no room
    Time delaySum;            ///< From making a report to its acknowledgement
    Time longestDelay;        ///< Likewise

    /// @return The mean delay in milliseconds, if any report was acknowledged.
    std::optional<double> GetMeanDelayMs() const;
};

/**
 * @ingroup charging
 * The cost of exchanging certificates. Their CPU time is in NodeStatistics::controlCpuTime.
 */
struct CertificateStatistics
{
    uint64_t issued{0};     ///< To newcomers, and renewals
    uint64_t verified{0};   ///< Checks by all nodes
    uint64_t rejected{0};   ///< Of those, how many failed
    uint64_t bytesOnAir{0}; ///< IP bytes of certificates and requests, over every hop
};

/**
 * @ingroup charging
 * How long hearers wait for the certificates of new senders. Each pair of them counts once.
 */
struct TrustStatistics
{
    uint64_t met{0};     ///< Pairs whose hearer has got a frame of the sender
    uint64_t trusted{0}; ///< Of those, how many have verified its certificate
    Time waitSum;        ///< From the making of that frame's message until then
    Time longestWait;    ///< Likewise

    /// @return The mean wait in milliseconds, if any sender is trusted.
    std::optional<double> GetMeanWaitMs() const;
};

/**
 * @ingroup charging
 * Beacons or floods. In the run's total, a packet is a message, which is delivered once any node
 * accepts it, and the delays are those of all receptions. Only a scenario knows the last four
 * figures.
 */
struct BroadcastStatistics
{
    uint64_t audience{0};                    ///< Over all messages, the nodes that each was for
    uint64_t receptions{0};                  ///< Of those, how many accepted it
    uint64_t beyondRadius{0};                ///< Beacons accepted by nodes that they were not for
    std::optional<TrustStatistics> trust;    ///< Where certificates travel
    uint64_t transmissions{0};               ///< How often a message was sent or passed on
    uint64_t copies{0};                      ///< How often one was heard, duplicates included
    std::map<std::string, uint64_t> refused; ///< Copies that their hearers dropped, by reason
    double meanCpuLoad{NAN};                 ///< The share of the traffic's time that CPUs worked
    double maxCpuLoad{NAN};                  ///< That of the busiest
    double senders{NAN};                     ///< How many a node has to follow, on average
    std::optional<double> maxSenders;        ///< How many the slowest CPU could follow

    /// @return The share of the audience that accepted the messages, if there was any.
    std::optional<double> GetReach() const;
};

/// Figures by name, each with a value for every interval of time. NaN stands for none.
using Columns = std::map<std::string, std::vector<double>, std::less<>>;

/**
 * @ingroup charging
 * Everything measured in a run.
 */
struct Statistics
{
    TrafficStatistics total;                      ///< All flows together
    std::map<Flow, TrafficStatistics> flows;      ///< By sender and destination
    std::map<uint32_t, NodeStatistics> nodes;     ///< By node id
    std::map<std::string, uint64_t> otherDropped; ///< Packets outside all flows, by reason
    uint64_t dataBytesOnAir{0};                   ///< IP bytes of the flows, over every hop
    uint64_t otherBytesOnAir{0};                  ///< Of all else, such as routing and reports
    uint64_t controlMessages{0};                  ///< Sent by the charging protocol
    Usage billed;                                 ///< Traffic that the operator was paid for
    Usage unbilled;                               ///< Billable traffic that it was not
    bool pricesBytes{false};                      ///< Whether those two count bytes
    uint64_t reports{0};                          ///< Uploaded to the operator
    uint64_t refusedReports{0};                   ///< Of those, how many failed a check
    MicroCredits operatorBalance{0};              ///< As of the last settlement
    double transmitWatts{0};                      ///< What the radios draw while they send
    bool isCharged{false};                        ///< Whether there is a protocol
    bool cpuEnergyIsDerived{false}; ///< Whether any comes from CpuPowerMw, not from a table
    std::optional<UploadStatistics> uploads;           ///< With an access point
    std::optional<CertificateStatistics> certificates; ///< Where they are exchanged
    uint64_t dataHops{0};          ///< How often a packet of the flows was sent or passed on
    uint64_t payloadBytesOnAir{0}; ///< Of dataBytesOnAir, the applications' bytes
    Usage overhead;                ///< Packets given to radios, and their bytes beside the payload
    std::optional<BroadcastStatistics> broadcast; ///< With such traffic
    Usage routing; ///< The routing's transmissions during the traffic; part of otherBytesOnAir
    std::optional<double> fairness; ///< Jain's index of the earnings, without the access point
    std::optional<double> utility;  ///< The mean of the nodes', likewise
    std::map<std::string, double> metrics; ///< Those of the user
    Columns series;                        ///< Empty unless it was asked for

    /// @return The mean bytes of headers and signature with a packet on one hop, from IP upwards.
    std::optional<double> GetOverheadBytes() const;

    /// @return The energy of all CPUs, if that of each is known.
    std::optional<double> GetCpuJoules() const;

    /// @return The energy drawn from all batteries, if there are any.
    std::optional<double> GetBatteryJoules() const;

    /// @return How many batteries ran empty.
    uint64_t CountEmptyNodes() const;
};

/// @return @p time in milliseconds, with its fraction.
double ToMilliseconds(Time time);

} // namespace ns3::charging

#endif // CHARGING_STATISTICS_H
