// SPDX-License-Identifier: GPL-2.0-only

#ifndef BROADCAST_HELPER_H
#define BROADCAST_HELPER_H

#include "signing-helper.h"

#include "ns3/charging-broadcaster.h"

#include <memory>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives nodes a Broadcaster each, which sends beacons and floods on the node's first interface. The
 * scheme "none" leaves them unsigned. The nodes of one channel need the same helper.
 */
class BroadcastHelper : public SigningHelper
{
  public:
    BroadcastHelper();
    BroadcastHelper(const BroadcastHelper&) = delete;
    BroadcastHelper& operator=(const BroadcastHelper&) = delete;

    /// Set the attribute @p name of the broadcasters made from now on to @p value.
    void Set(const std::string& name, const AttributeValue& value);

    /// @param metres How far the radios reach, and so whom a beacon is for. A disk radio tells
    /// that.
    void SetRange(double metres);

    /// Install on @p nodes, which have their addresses, mobility and, to sign, a CPU. A refusal
    /// changes no node.
    void Install(const NodeContainer& nodes);

    /// Fix the random streams of the installed @p nodes, from @p stream on.
    /// @return How many were used.
    static int64_t AssignStreams(const NodeContainer& nodes, int64_t stream);

  private:
    ObjectFactory m_factory{"ns3::charging::Broadcaster"}; ///< Makes the broadcasters
    std::shared_ptr<Broadcaster::Commons> m_commons;       ///< Of the nodes that it has installed
};

} // namespace ns3::charging

namespace ns3
{
using charging::BroadcastHelper;
}

#endif // BROADCAST_HELPER_H
