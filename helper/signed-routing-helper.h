// SPDX-License-Identifier: GPL-2.0-only

#ifndef SIGNED_ROUTING_HELPER_H
#define SIGNED_ROUTING_HELPER_H

#include "signing-helper.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Signs the route requests and replies of SourceRouting or of ns-3's AODV, on each node's CPU.
 * By default the originator signs.
 */
class SignedRoutingHelper : public SigningHelper
{
  public:
    /// @param name Who signs: "origin" or "every-hop". Each node that handles a message verifies.
    void SetSigners(const std::string& name);

    /// Sign on @p nodes, which have their addresses and a CPU. A refusal changes no node.
    void Install(const NodeContainer& nodes);

  private:
    bool m_signsEveryHop{false}; ///< Or else only the originator does
};

} // namespace ns3::charging

namespace ns3
{
using charging::SignedRoutingHelper;
}

#endif // SIGNED_ROUTING_HELPER_H
