// SPDX-License-Identifier: GPL-2.0-only

#include "charging-link-model.h"

#include "ns3/charging-error.h"

#include <cmath>

namespace ns3::charging
{

double
LinkModel::Amplify(double squared, double factor) const
{
    const double loss = 1 / (GetGain(squared) * factor);
    return loss <= crossover * crossover ? loss : std::sqrt(loss) * crossover;
}

double
LinkModel::Widen(double metres, bool fades) const
{
    const double most = variation->mostShadowing * (fades ? variation->mostFading : 1);
    return std::sqrt(Amplify(metres * metres, 1 / most)) + SLACK;
}

double
LinkModel::GetMean(uint32_t from, uint32_t to, double squared) const
{
    if (topology)
    {
        return topology->FindLink(from, to) ? 0.999 * range * range : INFINITY;
    }
    return variation ? Amplify(squared, variation->GetShadowing(from, to)) : squared;
}

double
LinkModel::GetQuality(uint32_t from, uint32_t to, double squared) const
{
    if (topology)
    {
        const Topology::Link* link = topology->FindLink(from, to);
        return link ? link->quality : 0;
    }
    const double needed = GetGain(GetReach() * GetReach()) / GetGain(GetMean(from, to, squared));
    return variation ? variation->GetChance(needed) : IsHeard(squared) ? 1 : 0;
}

double
LinkModel::GetEtx(uint32_t from, uint32_t to, double squared) const
{
    const double quality = GetQuality(from, to, squared);
    const double both = quality * (topology ? GetQuality(to, from, squared) : quality);
    return both > 0 ? 1 / both : INFINITY;
}

double
LinkModel::Draw(uint32_t from, uint32_t to, double squared) const
{
    const double mean = GetMean(from, to, squared);
    if (topology)
    { // A frame that is lost is only just too weak, so it is still sensed and still interferes.
        const double quality = GetQuality(from, to, squared);
        return !IsHeard(mean) || quality == 1 || (quality > 0 && losses->GetValue() < quality)
                   ? mean
                   : 1.001 * range * range;
    }
    return variation && IsSensed(Amplify(mean, variation->mostFading))
               ? Amplify(mean, variation->DrawFading())
               : mean;
}

void
LinkModel::Adopt(const Node& node, bool isFirst)
{
    const auto own = Topology::Of(node);
    if (isFirst && own)
    {
        topology = own;
        losses = CreateObject<UniformRandomVariable>();
    }
    if (own != topology)
    {
        throw ConfigError("node " + std::to_string(node.GetId()) +
                          " and the others on its channel are not of one topology");
    }
    if (topology && variation)
    {
        throw ConfigError("the qualities of a topology take the place of shadowing and fading");
    }
}

int64_t
LinkModel::AssignStreams(int64_t stream) const
{
    if (losses)
    {
        losses->SetStream(stream);
        return 1;
    }
    return variation ? variation->AssignStreams(stream) : 0;
}

} // namespace ns3::charging
