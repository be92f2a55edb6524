// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TOPOLOGY_H
#define CHARGING_TOPOLOGY_H

#include "ns3/charging-clean-file.h"
#include "ns3/node-container.h"
#include "ns3/vector.h"

#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A network whose links are given, and do not follow from places. A DiskChannel of its nodes uses
 * it. Nodes are named by their ids throughout.
 *
 * Its clean file is CSV with the columns source and target, and any of quality, reverse, x, y and
 * gateway. A row without a target describes the node source.
 */
class Topology : public SimpleRefCount<Topology>
{
  public:
    static constexpr uint32_t MAX_NODES = 10000;  ///< In a file
    static constexpr uint32_t MAX_LINKS = 100000; ///< Likewise

    /// A link, as one of its ends sees it.
    struct Link
    {
        uint32_t to;    ///< The other end
        double quality; ///< The share of frames that arrive there
        double reverse; ///< That of the frames from there
    };

    /// What the file says of a node.
    struct Site
    {
        std::string name;            ///< What it calls it
        std::optional<Vector> place; ///< It serves pictures alone
        bool isGateway{false};       ///< Whether it has an uplink
        std::vector<Link> links;     ///< In the order of the other ends
    };

    /// @return New nodes, with mobility, for the clean file at @p path, in the file's order.
    /// @throws ConfigError naming the line of what is wrong.
    static NodeContainer Install(const std::string& path);

    /// @return The topology for which Install() has made @p node, or null.
    static Ptr<const Topology> Of(const Node& node);

    /// @return What is known of @p node.
    const Site& GetSite(uint32_t node) const
    {
        return m_sites[node - m_firstId];
    }

    /// @return The position of @p node in the file.
    uint32_t GetIndex(uint32_t node) const
    {
        return node - m_firstId;
    }

    /// @return The link @p from one node @p to another, or null.
    const Link* FindLink(uint32_t from, uint32_t to) const;

    /// @return By GetIndex(), the one of the @p targets that each node reaches in the fewest hops,
    /// or transmissions if it goes @p byEtx. The other measure breaks a tie. A node that reaches
    /// none has the first.
    std::vector<uint32_t> FindNearest(const std::vector<uint32_t>& targets, bool byEtx) const;

    std::string name;   ///< What results call its file
    std::string digest; ///< Of that file's text

  private:
    /// Take in the rows of @p file.
    void Read(const CleanFile& file);

    uint32_t m_firstId{0};     ///< The nodes' ids are in a row
    std::vector<Site> m_sites; ///< In their order
};

} // namespace ns3::charging

#endif // CHARGING_TOPOLOGY_H
