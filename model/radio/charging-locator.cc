// SPDX-License-Identifier: GPL-2.0-only

#include "charging-locator.h"

namespace ns3::charging
{

namespace
{

/// By its very type, since a class that is derived from one of these may move as it likes.
bool
HasStraightType(const MobilityModel& mobility)
{
    const std::string name = mobility.GetInstanceTypeId().GetName();
    return name == "ns3::ConstantPositionMobilityModel" ||
           name == "ns3::ConstantVelocityMobilityModel" ||
           name == "ns3::RandomWaypointMobilityModel" ||
           name == "ns3::SteadyStateRandomWaypointMobilityModel";
}

} // namespace

Locator::Locator(Ptr<MobilityModel> mobility, std::function<void()> turned)
    : m_isStraight(HasStraightType(*mobility)),
      m_mobility(mobility),
      m_turned(std::move(turned))
{
    mobility->TraceConnectWithoutContext("CourseChange",
                                         MakeCallback(&Locator::OnCourseChange, this));
}

Locator::~Locator()
{
    m_mobility->TraceDisconnectWithoutContext("CourseChange",
                                              MakeCallback(&Locator::OnCourseChange, this));
}

void
Locator::Ask(Nanos now)
{
    m_origin = m_mobility->GetPosition();
    if (m_isStraight)
    {
        m_velocity = m_mobility->GetVelocity();
        m_speed = m_velocity.GetLength();
    }
    m_askedAt = now;
    m_hasTurned = false;
}

void
Locator::OnCourseChange(Ptr<const MobilityModel>)
{
    m_hasTurned = true;
    if (m_turned)
    {
        m_turned();
    }
}

} // namespace ns3::charging
