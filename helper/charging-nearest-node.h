// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NEAREST_NODE_H
#define CHARGING_NEAREST_NODE_H

#include <cstdint>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Finds the nearest of some nodes: along the links of a topology, by the hops or the ETX that its
 * routing minimises, and elsewhere as the crow flies. Nodes are named by their ids.
 */
class NearestNode
{
  public:
    /// @param targets At least one.
    explicit NearestNode(std::vector<uint32_t> targets);

    /// @return The target that is nearest to @p node now.
    /// @throws ConfigError if there are several, and the places of the nodes are unknown.
    uint32_t Find(uint32_t node);

  private:
    std::vector<uint32_t> m_targets; ///< To choose from
    std::vector<uint32_t> m_nearest; ///< For each node of a topology, once that is asked
};

} // namespace ns3::charging

#endif // CHARGING_NEAREST_NODE_H
