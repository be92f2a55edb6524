// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LINK_MODEL_H
#define CHARGING_LINK_MODEL_H

#include <algorithm>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Who hears whom, and how well. The radio, ideal routing and a beacon's audience all ask it.
 * Distances are given as their squares, in which the searches have them.
 */
struct LinkModel
{
    /// Metres that still count as within a range. Decimal places are not exact in binary, so nodes
    /// that are one radius apart may seem a little further.
    static constexpr double SLACK = 1e-6;

    double range{0};       ///< Metres up to which frames are received
    double senseFactor{1}; ///< Signals are sensed, and interfere, up to this multiple of it
    double crossover{1};   ///< Metres from which power falls with the fourth power of distance

    /// @return The distance beyond which no frame is received.
    double GetReach() const
    {
        return range + SLACK;
    }

    /// @return The distance beyond which no signal is sensed.
    double GetSenseReach() const
    {
        return senseFactor * range + SLACK;
    }

    /// @return Whether a frame can be received over a @p squared distance.
    bool IsHeard(double squared) const
    {
        return squared <= GetReach() * GetReach();
    }

    /// @return Whether a signal is sensed over a @p squared distance.
    bool IsSensed(double squared) const
    {
        return squared <= GetSenseReach() * GetSenseReach();
    }

    /// @return The power that arrives over a @p squared distance, in arbitrary units.
    double GetGain(double squared) const
    {
        squared = std::max(squared, 0.25); // Within half a metre no such law holds.
        return 1 / (squared * std::max(1.0, squared / (crossover * crossover)));
    }
};

} // namespace ns3::charging

#endif // CHARGING_LINK_MODEL_H
