// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LINK_LOSS_H
#define CHARGING_LINK_LOSS_H

#include "charging-link-model.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A LinkModel for ns-3's wifi: two-ray loss over the apparent distance. ns-3's own two-ray model
 * takes z for the antenna's height, which would widen the radius.
 */
class LinkLoss : public PropagationLossModel
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    LinkLoss();

    /// @return The power that is left of @p sentDbm after @p metres of a perfect link.
    double Attenuate(double sentDbm, double metres) const;

    LinkModel links; ///< Who hears whom

  private:
    double DoCalcRxPower(double sentDbm, Ptr<MobilityModel> a, Ptr<MobilityModel> b) const override;
    int64_t DoAssignStreams(int64_t stream) override;

    Ptr<TwoRayGroundPropagationLossModel> m_twoRay; ///< As in ns-2's default radio
    Ptr<MobilityModel> m_near;                      ///< Stands for the sender
    Ptr<MobilityModel> m_far;                       ///< Stands for the listener
};

} // namespace ns3::charging

#endif // CHARGING_LINK_LOSS_H
