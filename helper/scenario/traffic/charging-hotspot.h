// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HOTSPOT_H
#define CHARGING_HOTSPOT_H

#include "charging-traffic.h"

#include "ns3/charging-nearest-node.h"
#include "ns3/charging-options.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A scenario's access points, and the flows that go to them or come from them.
 */
class Hotspot
{
  public:
    /// Add its options to @p options.
    void AddOptions(Options& options);

    /// @return The nodes that --access-point names by their numbers.
    std::vector<uint32_t> ListNumbers() const;

    /// Find the access points among @p nodes. Those of a topology are the default if the traffic
    /// @p hasFlows.
    /// @throws ConfigError if the options contradict each other, or the nodes.
    void Resolve(const NodeContainer& nodes, bool hasFlows);

    /// @return The access points, after Resolve().
    const NodeContainer& GetNodes() const;

    /// Let the chosen share of @p connections have an access point at one end. Among several, that
    /// is left open.
    void Redirect(std::vector<Connection>& connections) const;

    /// When each open one of @p connections starts, give it the nearest and add it to @p traffic.
    void Connect(std::vector<Connection>& connections, Traffic& traffic);

    /// @return The settings that have an effect.
    Json Describe() const;

  private:
    /// @return The node among @p nodes that one @p entry of --access-point names.
    static uint32_t Find(const NodeContainer& nodes, const std::string& entry);

    /// @return Whether @p node is an access point.
    bool Has(uint32_t node) const;

    const Options* m_options{nullptr};    ///< The program's options
    std::string m_names{"none"};          ///< --access-point
    double m_share{0};                    ///< --access-point-share
    double m_downloadShare{0};            ///< --download-share
    std::vector<uint32_t> m_ids;          ///< Of the access points
    NodeContainer m_nodes;                ///< The same
    std::vector<uint32_t> m_others;       ///< The ids of the other nodes
    std::optional<NearestNode> m_nearest; ///< Chooses among several
};

} // namespace ns3::charging

#endif // CHARGING_HOTSPOT_H
