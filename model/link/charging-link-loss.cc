// SPDX-License-Identifier: GPL-2.0-only

#include "charging-link-loss.h"

#include "ns3/constant-position-mobility-model.h"

#include <cmath>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(LinkLoss);

TypeId
LinkLoss::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::LinkLoss")
                            .SetParent<PropagationLossModel>()
                            .SetGroupName("Charging");
    return tid;
}

LinkLoss::LinkLoss()
    : m_twoRay(CreateObject<TwoRayGroundPropagationLossModel>()),
      m_near(CreateObject<ConstantPositionMobilityModel>()),
      m_far(CreateObject<ConstantPositionMobilityModel>())
{
    m_twoRay->SetFrequency(914e6);
    m_twoRay->SetHeightAboveZ(1.5);
}

double
LinkLoss::Attenuate(double sentDbm, double metres) const
{
    m_far->SetPosition({metres, 0, 0});
    return m_twoRay->CalcRxPower(sentDbm, m_near, m_far);
}

double
LinkLoss::DoCalcRxPower(double sentDbm, Ptr<MobilityModel> a, Ptr<MobilityModel> b) const
{
    const double metres = a->GetDistanceFrom(b);
    if (links.IsPerfect())
    {
        return Attenuate(sentDbm, metres);
    }
    const double squared =
        links.Draw(a->GetObject<Node>()->GetId(), b->GetObject<Node>()->GetId(), metres * metres);
    constexpr double silentDbm = -1000;
    return std::isinf(squared) ? silentDbm : Attenuate(sentDbm, std::sqrt(squared));
}

int64_t
LinkLoss::DoAssignStreams(int64_t stream)
{
    return links.AssignStreams(stream);
}

} // namespace ns3::charging
