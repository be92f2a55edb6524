// SPDX-License-Identifier: GPL-2.0-only

#ifndef SOURCE_ROUTING_HELPER_H
#define SOURCE_ROUTING_HELPER_H

#include "ns3/ipv4-routing-helper.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Adds SourceRouting to nodes; pass it to InternetStackHelper::SetRoutingHelper.
 */
class SourceRoutingHelper : public Ipv4RoutingHelper
{
  public:
    SourceRoutingHelper() = default;

    /// @internal
    /// Add the routing with the TypeId @p type instead.
    explicit SourceRoutingHelper(const std::string& type)
        : m_factory(type)
    {
    }

    SourceRoutingHelper* Copy() const override;
    Ptr<Ipv4RoutingProtocol> Create(Ptr<Node> node) const override;

    /// Set the attribute @p name of the protocols made from now on to @p value.
    void Set(const std::string& name, const AttributeValue& value);

    /// Fix the random streams of the routing of @p nodes, from @p stream on.
    /// @return How many were used.
    static int64_t AssignStreams(const NodeContainer& nodes, int64_t stream);

  private:
    ObjectFactory m_factory{"ns3::charging::SourceRouting"}; ///< Makes the protocols
};

} // namespace ns3::charging

#endif // SOURCE_ROUTING_HELPER_H
