// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HELPER_H
#define CHARGING_HELPER_H

#include "ns3/charging-cost-table.h"
#include "ns3/charging-error.h"
#include "ns3/charging-json.h"
#include "ns3/charging-statistics.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

#include <memory>
#include <set>

namespace ns3::charging
{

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
     * @param name "scp", "sprite", "none" (measure only), or the TypeId of a Protocol.
     * @param attributes Pairs of an attribute's name and value.
     */
    template <typename... Attributes>
    void SetProtocol(const std::string& name, Attributes&&... attributes)
    {
        SelectProtocol(name);
        if constexpr (sizeof...(attributes) > 0)
        {
            GetProtocolFactory().Set(std::forward<Attributes>(attributes)...);
        }
    }

    /// @param device A built-in cost table or a CSV file, for the nodes installed from now on.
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
     * @param nodes Nodes that charging is installed on.
     * @param stream The first random stream to use.
     * @return How many streams were used.
     */
    int64_t AssignStreams(const NodeContainer& nodes, int64_t stream);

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

    /// @internal @return The start of a result: format, settings and cost tables.
    Json Describe() const;

    /// @internal @return The whole result, after settling.
    Json GetResult();

  private:
    struct Network;

    /// Choose the protocol @p name, with its default attributes.
    void SelectProtocol(const std::string& name);

    /// @return The factory of the chosen protocol, which must not be "none".
    ObjectFactory& GetProtocolFactory();

    /// Refuse to change @p setting, which all nodes share, once some are installed.
    void RequireNothingInstalled(const std::string& setting) const;

    /// @return The network, which must have been installed and not yet destroyed.
    const Network& GetNetwork() const;

    std::string m_protocolName;          ///< As results show it
    ObjectFactory m_protocol;            ///< Has no type under "none"
    Ptr<const CostTable> m_device;       ///< For the next Install
    std::string m_scheme{"ecdsa-163"};   ///< In canonical form
    CryptoMode m_mode{CryptoMode::REAL}; ///< As asked for
    std::set<uint16_t> m_exemptPorts;    ///< Besides those of ns-3's routing protocols
    std::shared_ptr<Network> m_network;  ///< What Install has built; copies of the helper share it
};

} // namespace ns3::charging

namespace ns3
{
using charging::ChargingHelper;
}

#endif // CHARGING_HELPER_H
