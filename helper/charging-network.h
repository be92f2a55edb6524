// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NETWORK_H
#define CHARGING_NETWORK_H

#include "charging-network-design.h"
#include "charging-warnings.h"

#include "ns3/charging-attribute-log.h"
#include "ns3/charging-broadcast-probe.h"
#include "ns3/charging-compat.h"
#include "ns3/charging-json.h"
#include "ns3/charging-packet-tracker.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-series.h"
#include "ns3/charging-totals.h"
#include "ns3/node-container.h"

#include <memory>

namespace ns3::charging
{

/**
 * @ingroup charging
 * @internal
 * The nodes that one ChargingHelper has installed, and what they share.
 */
class Network : public std::enable_shared_from_this<Network>
{
  public:
    /// An installed node.
    struct Entry
    {
        Ptr<Node> node;           ///< The node
        Ptr<Protocol> protocol;   ///< Null under "none"
        std::string device;       ///< Its cost table's name
        std::string behaviour;    ///< Its cheat's name, if it has one
        bool knewCpuEnergy{true}; ///< False if its energy was unknown when it started
    };

    /// Give @p nodes charging by @p design. A refusal changes no node.
    void Install(const NodeContainer& nodes, const NetworkDesign& design);

    /// @return The entry of @p node.
    /// @throws ConfigError, naming the @p call, if it has none.
    Entry& Find(Ptr<const Node> node, const std::string& call);

    /// @return Whether the energy of the CPU of @p entry is known.
    bool KnowsCpuEnergy(const Entry& entry) const;

    /// @throws ConfigError if the set-up of the node of @p entry lacks something.
    void RequireReady(const Entry& entry) const;

    /// @return What was measured so far.
    Statistics GetStatistics() const;

    /// @return The figures that stand at a level, such as balances, by their names in a series.
    std::map<std::string, double> ReadLevels() const;

    /// @return The start of a result for @p design: format, settings and cost tables.
    Json Describe(const NetworkDesign& design) const;

    Ptr<Registry> registry;                                         ///< Made by the first Install
    Ptr<Operator> networkOperator;                                  ///< Likewise; null under "none"
    Ptr<Ledger> ledger{CreateObject<Ledger>()};                     ///< The accounts
    Ptr<Stream> stream{Create<Stream>()};                           ///< Of all measurements
    Ptr<BroadcastProbe> broadcasts{Create<BroadcastProbe>(stream)}; ///< The fates of broadcasts
    Ptr<PacketTracker> tracker{Create<PacketTracker>(stream)};      ///< The packets' fates
    Ptr<Warnings> warnings{Create<Warnings>()};             ///< Of what shows only in the run
    bool hasFlowMonitor{false};                             ///< Whether one has been enabled
    std::map<uint32_t, Entry> nodes;                        ///< By id
    std::map<std::string, Ptr<const CostTable>> devices;    ///< Those in use, by name
    std::map<std::string, std::function<double()>> metrics; ///< Those of the user, by name
    Ptr<Series> series;                                     ///< If it was asked for

  private:
    /// Give @p node, which is registered, its parts by @p design.
    void InstallNode(Ptr<Node> node, const NetworkDesign& design);

    /// The simulation of @p nodes of the network @p self starts, with the attributes that they have
    /// now.
    static void Start(std::shared_ptr<Network> self, NodeContainer nodes);

    /// @throws ConfigError if the attributes of the node of @p entry contradict each other.
    void Validate(const Entry& entry) const;

    /// Make the operator anew if the attributes of @p protocol are no longer those that it was made
    /// with.
    void UpdateOperator(const Protocol& protocol);

    /// @return The balance of @p entry less the energy of its work and sending; NaN without a
    /// price.
    double FindUtility(const Entry& entry) const;

    /// @return The settings of the protocol of @p design, and of its parts.
    Json DescribeCharging(const NetworkDesign& design) const;

    /// @return The settings of the signed routing or broadcasts of @p node, beside those of
    /// charging, which has @p chargingScheme or null.
    static Json DescribeSigners(const Node& node, const Json& chargingScheme);

    Ptr<Totals> m_totals{Create<Totals>()}; ///< The first sink of the stream
    double m_slowdown{1};                   ///< Of the first nodes' links
    Ptr<Operator> m_firstOperator; ///< If it was replaced: a user's code may still point to it
    AttributeLog m_attributes;     ///< What the nodes started with
    std::optional<AttributeLog::Values> m_operatorsAttributes; ///< Until the first node starts
};

} // namespace ns3::charging

#endif // CHARGING_NETWORK_H
