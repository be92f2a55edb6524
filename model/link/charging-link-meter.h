// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LINK_METER_H
#define CHARGING_LINK_METER_H

#include "charging-link-model.h"

#include "ns3/ipv4-address.h"
#include "ns3/mobility-model.h"

#include <unordered_map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Tells the nodes on a channel the ETX of their links, which real nodes learn from probes. It is
 * aggregated to the channel.
 */
class LinkMeter : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Take note that the @p node with that id has this @p address.
    void Add(Ipv4Address address, uint32_t node);

    /// @return The ETX between the nodes with the addresses @p a and @p b by the @p links; infinite
    /// if one is unknown.
    double GetEtx(const LinkModel& links, Ipv4Address a, Ipv4Address b) const;

  private:
    std::unordered_map<uint32_t, uint32_t> m_nodes; ///< By address
};

} // namespace ns3::charging

#endif // CHARGING_LINK_METER_H
