// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TRAVELLER_H
#define CHARGING_TRAVELLER_H

#include "charging-itinerary.h"

#include "ns3/charging-json.h"
#include "ns3/node-container.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Moves its node along an itinerary, and takes it out of the network while it is absent.
 *
 * An absent node's layer is silent, and the node waits far above all others. That stops any radio
 * from hearing or acknowledging, where turning ns-3's wifi off would lose packets without a trace.
 */
class Traveller : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Give @p node a mobility model that follows @p itinerary.
    static void Install(Ptr<Node> node, Itinerary itinerary);

    /// Keep those of @p nodes that are absent out of reach of radios of this @p radius.
    static void KeepApart(const NodeContainer& nodes, double radius);

    /// Add to the @p rows of a result what the file says of @p nodes, for traffic @p from @p until.
    static void Describe(const NodeContainer& nodes, Time from, Time until, Json& rows);

    /// @return Where the node is, and when.
    const Itinerary& GetItinerary() const;

  private:
    /// Put the node where it is at @p seconds, which is now, and plan the next change.
    void Update(double seconds);

    Itinerary m_itinerary;     ///< Where the node is, and when
    double m_waitingHeight{0}; ///< While it is absent
};

} // namespace ns3::charging

#endif // CHARGING_TRAVELLER_H
