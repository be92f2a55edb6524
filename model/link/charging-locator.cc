// SPDX-License-Identifier: GPL-2.0-only

#include "charging-locator.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/random-waypoint-mobility-model.h"
#include "ns3/steady-state-random-waypoint-mobility-model.h"

#include <typeinfo>

namespace ns3::charging
{

namespace
{

/// By its very type, since a class that is derived from one of these may move as it likes.
bool
HasStraightType(const MobilityModel& mobility)
{
    const std::type_info& type = typeid(mobility);
    return type == typeid(ConstantPositionMobilityModel) ||
           type == typeid(ConstantVelocityMobilityModel) ||
           type == typeid(RandomWaypointMobilityModel) ||
           type == typeid(SteadyStateRandomWaypointMobilityModel);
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
