// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NODE_PICKER_H
#define CHARGING_NODE_PICKER_H

#include "ns3/node-container.h"

#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Hands out nodes for the entries of an option such as --cheat, each of which names a node or a
 * share. No node is handed out twice, and no share has an access point.
 */
class NodePicker
{
  public:
    /// Pick from @p nodes, among which are the @p accessPoints. Each share takes a random
    /// stream, from @p stream on.
    NodePicker(const NodeContainer& nodes, const NodeContainer& accessPoints, int64_t stream);

    /**
     * @param entry The number of a node, or a share such as "20%", then a colon and what it gets.
     * @param form The option and its form, such as "--cheat must be NODE:BEHAVIOUR".
     * @param ifTaken The complaint if the nodes have been handed out.
     * @return The nodes.
     */
    NodeContainer Pick(const std::string& entry,
                       const std::string& form,
                       const std::string& ifTaken);

  private:
    NodeContainer m_nodes;              ///< All nodes
    std::set<Ptr<Node>> m_accessPoints; ///< Among them
    int64_t m_stream;                   ///< For the next share
    std::set<Ptr<Node>> m_taken;        ///< Handed out so far
};

} // namespace ns3::charging

#endif // CHARGING_NODE_PICKER_H
