// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_VARIATION_H
#define CHARGING_VARIATION_H

#include "ns3/mobility-model.h"
#include "ns3/propagation-loss-model.h"

#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * By what factors received power differs from the mean for its distance. Shadowing belongs to a
 * pair of nodes, in both directions and for the whole run. Fading belongs to a frame at a listener.
 */
class Variation : public SimpleRefCount<Variation>
{
  public:
    /// With log-normal shadowing of a standard deviation of @p shadowingDb, and Nakagami's fading
    /// with @p m. Zero turns either off.
    Variation(double shadowingDb, double m);

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

    /// @return The shadowing between the nodes with the ids @p a and @p b, whenever it is asked.
    double GetShadowing(uint32_t a, uint32_t b);

    /// @return The fading of one more frame.
    double DrawFading();

    /// @return The chance that fading leaves at least the @p factor of a frame's power.
    double GetChance(double factor) const;

    const double mostShadowing; ///< It is cut off at four standard deviations
    const double mostFading;    ///< Fewer than one frame in 10,000 gains more

  private:
    /// @return The factor that @p model draws.
    double Draw(const PropagationLossModel& model) const;

    double m_shape;                        ///< Nakagami's m
    Ptr<PropagationLossModel> m_shadowing; ///< Or null
    Ptr<PropagationLossModel> m_fading;    ///< Or null
    Ptr<MobilityModel> m_anywhere;         ///< Neither depends on distance
    std::vector<float> m_shadows;          ///< By pair, as far as they were needed
};

} // namespace ns3::charging

#endif // CHARGING_VARIATION_H
