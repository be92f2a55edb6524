// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LINK_MODEL_H
#define CHARGING_LINK_MODEL_H

#include "charging-topology.h"
#include "charging-variation.h"

#include <algorithm>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Who hears whom, and how well. The radio, ideal routing and a beacon's audience all ask it.
 * Distances are given as their squares, in which the searches have them.
 *
 * Shadowing, fading and a topology all act through an apparent distance, at which a perfect link
 * would have the same power. IsHeard(), IsSensed() and GetGain() take that.
 */
struct LinkModel
{
    /// Metres that still count as within a range. Decimal places are not exact in binary, so nodes
    /// that are one radius apart may seem a little further.
    static constexpr double SLACK = 1e-6;

    double range{0};            ///< Metres up to which frames are received
    double senseFactor{2.2};    ///< Signals are sensed, and interfere, up to this multiple of it
    double crossover{86.2};     ///< Metres from which power falls with the fourth power of distance
    Ptr<Variation> variation{}; ///< Shadowing and fading, if there is either
    Ptr<const Topology> topology{};      ///< The links, if they are given
    Ptr<UniformRandomVariable> losses{}; ///< Decides which frames those lose

    /// Take in @p node, and its topology if it @p isFirst.
    /// @throws ConfigError if it has another than the first, or one beside a variation.
    void Adopt(const Node& node, bool isFirst);

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream) const;

    /// @return Whether distance alone decides.
    bool IsPerfect() const
    {
        return !variation && !topology;
    }

    /// @return The apparent distance of one frame @p from a node @p to another, by their ids, over
    /// a true @p squared distance. Each call draws anew.
    double Draw(uint32_t from, uint32_t to, double squared) const;

    /// @return The same without fading. All links of a topology are just within the range.
    double GetMean(uint32_t from, uint32_t to, double squared) const;

    /// @return The share of such frames that arrive while nothing else is on the air.
    double GetQuality(uint32_t from, uint32_t to, double squared) const;

    /// @return The ETX of that link: how often a frame is sent until it is acknowledged. It is
    /// infinite if there is no link in both directions.
    double GetEtx(uint32_t from, uint32_t to, double squared) const;

    /// @return The longest true distance that can appear to be as short as @p metres, with the
    /// luckiest shadowing and, if it @p fades, fading.
    double GetHorizon(double metres, bool fades = true) const
    {
        return variation ? Widen(metres, fades) : metres;
    }

    /// @return The apparent distance beyond which no frame is received.
    double GetReach() const
    {
        return range + SLACK;
    }

    /// @return The apparent distance beyond which no signal is sensed.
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

  private:
    /// @return GetHorizon() for @p metres that @p fades or not, where there is a variation.
    double Widen(double metres, bool fades) const;

    /// @return The distance at which power is @p factor times that at a @p squared distance.
    double Amplify(double squared, double factor) const;
};

} // namespace ns3::charging

#endif // CHARGING_LINK_MODEL_H
