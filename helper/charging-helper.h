// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HELPER_H
#define CHARGING_HELPER_H

#include "charging-network-design.h"

#include "ns3/charging-compat.h"
#include "ns3/charging-error.h"
#include "ns3/charging-json.h"
#include "ns3/charging-series.h"
#include "ns3/charging-sink.h"
#include "ns3/charging-statistics.h"
#include "ns3/energy-source-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

#include <functional>
#include <memory>

namespace ns3
{
class FlowMonitorHelper;
}

namespace ns3::charging
{

class Network;

/**
 * @ingroup charging
 * Adds charging to nodes that have an IPv4 stack and addresses, and reads the outcome.
 *
 * One helper is one network with one operator. The defaults are SCP with real ECDSA-163 signatures
 * on the device "zaurus". Whatever cannot work throws a ConfigError with the reason.
 */
class ChargingHelper
{
  public:
    ChargingHelper();

    /**
     * @param name "scp", "sprite", "salem", "nuglets", "pay-per-forward", "none" (measure only), or
     * the TypeId of a Protocol.
     * @param attributes Pairs of an attribute's name and value.
     */
    template <typename... Attributes>
    void SetProtocol(const std::string& name, Attributes&&... attributes)
    {
        SelectProtocol(name);
        Configure(m_design.protocol, name, std::forward<Attributes>(attributes)...);
    }

    /**
     * @param name How one signature serves SignEvery packets: "every" (the default), "bundle",
     * "k-time", "hash-chain", or the TypeId of a SigningPolicy.
     * @param attributes Pairs of an attribute's name and value.
     */
    template <typename... Attributes>
    void SetSigning(const std::string& name, Attributes&&... attributes)
    {
        SelectSigning(name);
        Configure(m_design.signing, name, std::forward<Attributes>(attributes)...);
    }

    /**
     * @param name "pre-installed" (the default), or "exchanged": they expire and travel in packets.
     * @param attributes Pairs of the name and value of an attribute of Membership.
     */
    template <typename... Attributes>
    void SetCertificates(const std::string& name, Attributes&&... attributes)
    {
        SelectCertificates(name);
        Configure(m_design.membership, name, std::forward<Attributes>(attributes)...);
    }

    /**
     * @param opening The credits that every node starts with. Balances are changes from there.
     * @param limit How far below zero a node's credits may go before it stops sending.
     */
    void SetCredit(double opening, std::optional<double> limit = std::nullopt);

    /// @param device A built-in cost table or a CSV file, for the nodes installed from now on. A
    /// node that has a CPU keeps it, with its table.
    void SetDevice(const std::string& device);

    /// @param scheme A row of the cost table, such as "rsa-1024".
    void SetScheme(const std::string& scheme);

    /// @param mode "real" or "modelled".
    void SetCrypto(const std::string& mode);

    /// Let UDP and TCP traffic from or to @p port pass uncharged, as routing messages must.
    void ExemptPort(uint16_t port);

    /// Register @p nodes with the operator and charge their traffic. A refusal changes no node.
    void Install(const NodeContainer& nodes);

    /**
     * @param nodes Installed nodes.
     * @param name A cheat such as "drop", "honest", or the TypeId of a Behaviour.
     * @param attributes Pairs of an attribute's name and value.
     */
    template <typename... Attributes>
    void SetBehaviour(const NodeContainer& nodes,
                      const std::string& name,
                      Attributes&&... attributes)
    {
        ObjectFactory factory = FindBehaviour(name);
        Configure(factory, name, std::forward<Attributes>(attributes)...);
        InstallBehaviour(nodes, factory);
    }

    /// @return The @p share of @p nodes, rounded to the nearest node and drawn from @p stream.
    static NodeContainer DrawNodes(const NodeContainer& nodes, double share, int64_t stream);

    /// Put the operator at one or more installed @p nodes, so that reports travel as packets to the
    /// nearest.
    void SetAccessPoint(const NodeContainer& nodes);

    /// Let the installed @p node join at @p time, and take no part before. Certificates must be
    /// "exchanged".
    void SetJoinTime(Ptr<Node> node, Time time);

    /// Under pay-per-forward, let the installed @p node ask so many @p credits for a relayed byte.
    void SetPrice(Ptr<Node> node, double credits);

    /// Let the CPUs of installed nodes drain their @p sources, and the nodes stop when those are
    /// empty.
    void AttachBatteries(const ns3energy::EnergySourceContainer& sources);

    /// Fix the random streams of the installed @p nodes, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(const NodeContainer& nodes, int64_t stream);

    /// Let the monitor of @p flowMonitor, which is installed, see the flows as it would without
    /// charging. It needs this under the protocol "none" too.
    void EnableFlowMonitor(FlowMonitorHelper& flowMonitor);

    /// Add a series to the statistics, with a value for each @p interval from @p start on.
    /// @return The series, to which your applications may add sums of their own.
    Ptr<Series> EnableSeries(Time interval, Time start = Seconds(0));

    /// Add a figure of your own to the statistics and their series. Its @p name has small letters,
    /// digits and underscores, and @p read gives its value so far.
    void AddMetric(const std::string& name, std::function<double()> read);

    /// @return Whether no packet is in flight and nothing waits to be confirmed.
    bool IsDrained() const;

    /// Bring the accounts up to date: every node hands in the reports that it still holds.
    void Settle();

    /// @return The accounts, whose trace source Payment reports each transfer.
    Ptr<Ledger> GetLedger() const;

    /// @return The balance of @p node in credits.
    double GetBalance(Ptr<const Node> node) const;

    /// @return The operator's balance in credits.
    double GetOperatorBalance() const;

    /// @return What was measured so far. Call it before Simulator::Destroy().
    Statistics GetStatistics() const;

    /// Settle, and write the result as JSON to @p path. Call it before Simulator::Destroy().
    void WriteResult(const std::string& path);

    /// @internal
    /// Refuse now what the start of the simulation would, as far as it is missing from the set-up.
    void RequireReady() const;

    /// @internal
    /// Give @p sink the measurements from now on.
    void Observe(Ptr<Sink> sink);

    /// @internal
    /// @return The start of a result: format, settings and cost tables.
    Json Describe() const;

    /// @internal
    /// @return The whole result, with these @p statistics.
    Json GetResult(const Statistics& statistics) const;

    /// @internal
    /// @return A factory for the behaviour @p name.
    static ObjectFactory FindBehaviour(const std::string& name);

    /// @internal
    /// Give each of @p nodes a behaviour from @p factory.
    void InstallBehaviour(const NodeContainer& nodes, const ObjectFactory& factory);

  private:
    /// Set the @p attributes in the @p factory of what the user calls @p name.
    template <typename... Attributes>
    static void Configure(ObjectFactory& factory,
                          const std::string& name,
                          Attributes&&... attributes)
    {
        if constexpr (sizeof...(attributes) > 0)
        {
            if (!factory.IsTypeIdSet())
            {
                throw ConfigError(name + " has no attributes");
            }
            factory.Set(std::forward<Attributes>(attributes)...);
        }
    }

    /// @param name As for SetProtocol().
    void SelectProtocol(const std::string& name);

    /// @param name As for SetSigning().
    void SelectSigning(const std::string& name);

    /// @param name As for SetCertificates().
    void SelectCertificates(const std::string& name);

    /// Refuse to change @p setting, which all nodes share, once some are installed.
    void RequireNothingInstalled(const std::string& setting) const;

    /// @return The network, which must have been installed and not yet destroyed.
    Network& GetNetwork() const;

    /// @return The network, which must not have started, for the call @p setting.
    Network& GetUnstartedNetwork(const std::string& setting) const;

    NetworkDesign m_design;             ///< For the next Install
    std::shared_ptr<Network> m_network; ///< What Install has built; copies of the helper share it
};

} // namespace ns3::charging

namespace ns3
{
using charging::ChargingHelper;
}

#endif // CHARGING_HELPER_H
