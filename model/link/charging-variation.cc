// SPDX-License-Identifier: GPL-2.0-only

#include "charging-variation.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/object-factory.h"
#include "ns3/pointer.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

namespace
{

constexpr double MOST_DEVIATIONS = 4;

/// A prime. Pairs share a draw only from 1,449 nodes on, which keeps the memory bounded.
constexpr uint64_t DISTINCT_SHADOWS = 1048573;

/// A gamma variable of mean 1 exceeds this with a chance below exp(-tail).
double
BoundFading(double m)
{
    const double tail = std::log(1e4);
    return 1 + std::sqrt(2 * tail / m) + tail / m;
}

} // namespace

Variation::Variation(double shadowingDb, double m)
    : mostShadowing(std::pow(10, MOST_DEVIATIONS * shadowingDb / 10)),
      mostFading(m > 0 ? BoundFading(m) : 1),
      m_shape(m),
      m_anywhere(CreateObject<ConstantPositionMobilityModel>())
{
    if (shadowingDb > 0)
    {
        const auto normal = CreateObject<NormalRandomVariable>();
        normal->SetAttribute("Variance", DoubleValue(shadowingDb * shadowingDb));
        normal->SetAttribute("Bound", DoubleValue(MOST_DEVIATIONS * shadowingDb));
        m_shadowing = CreateObjectWithAttributes<RandomPropagationLossModel>("Variable",
                                                                             PointerValue(normal));
    }
    if (m > 0)
    {
        m_fading = CreateObject<NakagamiPropagationLossModel>();
        for (const char* zone : {"m0", "m1", "m2"})
        {
            m_fading->SetAttribute(zone, DoubleValue(m));
        }
    }
}

int64_t
Variation::AssignStreams(int64_t stream)
{
    if (m_shadowing)
    {
        m_shadowing->AssignStreams(stream);
    }
    return 1 + (m_fading ? m_fading->AssignStreams(stream + 1) : 0);
}

double
Variation::Draw(const PropagationLossModel& model) const
{
    return std::pow(10, model.CalcRxPower(0, m_anywhere, m_anywhere) / 10);
}

double
Variation::GetShadowing(uint32_t a, uint32_t b)
{
    if (!m_shadowing)
    {
        return 1;
    }
    // Drawn in the order of the pairs and not of the questions, which differs between schemes.
    const uint64_t higher = std::max(a, b);
    const size_t pair = (higher * (higher - 1) / 2 + std::min(a, b)) % DISTINCT_SHADOWS;
    while (m_shadows.size() <= pair)
    {
        m_shadows.push_back(static_cast<float>(Draw(*m_shadowing)));
    }
    return m_shadows[pair];
}

double
Variation::DrawFading()
{
    return m_fading ? Draw(*m_fading) : 1;
}

double
Variation::GetChance(double factor) const
{
    if (!m_fading || factor >= mostFading)
    {
        return factor <= 1 ? 1 : 0;
    }
    // The series of the lower incomplete gamma function, which the standard library lacks.
    const double x = m_shape * factor;
    double term = std::exp(m_shape * std::log(x) - x - std::lgamma(m_shape + 1));
    double sum = 0;
    for (int n = 1; term > sum * 1e-12; ++n)
    {
        sum += term;
        term *= x / (m_shape + n);
    }
    return std::max(0.0, 1 - sum);
}

} // namespace ns3::charging
