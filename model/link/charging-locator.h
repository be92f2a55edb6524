// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LOCATOR_H
#define CHARGING_LOCATOR_H

#include "ns3/charging-timeout.h"
#include "ns3/mobility-model.h"

#include <functional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Tells where a node is. Asking a mobility model is slow, so one that moves in straight lines and
 * announces each turn is asked only after a turn. Any other is asked once at each instant.
 */
class Locator
{
  public:
    /// Follow @p mobility. If there is a @p turned, it is called at each change of course.
    explicit Locator(Ptr<MobilityModel> mobility, std::function<void()> turned = nullptr);
    ~Locator();

    Locator(const Locator&) = delete;
    Locator& operator=(const Locator&) = delete;

    /// @return The node's place at the present time, which is @p now.
    Vector GetPlace(Nanos now)
    {
        Update(now);
        const double seconds = static_cast<double>(now - m_askedAt) * 1e-9;
        Vector place = m_origin; // Vector's constructors log each call.
        place.x += m_velocity.x * seconds;
        place.y += m_velocity.y * seconds;
        place.z += m_velocity.z * seconds;
        return place;
    }

    /// @return Its speed at the present time, which is @p now.
    double GetSpeed(Nanos now)
    {
        Update(now);
        return m_isStraight ? m_speed : m_mobility->GetVelocity().GetLength();
    }

    /// @return Whether the model keeps its course between its announcements.
    bool IsStraight() const
    {
        return m_isStraight;
    }

  private:
    /// Ask the model, unless its last answer still holds @p now.
    void Update(Nanos now)
    {
        if (m_hasTurned || (!m_isStraight && now != m_askedAt))
        {
            Ask(now);
        }
    }

    /// Ask the model @p now.
    void Ask(Nanos now);

    /// The model announces a change of course.
    void OnCourseChange(Ptr<const MobilityModel>);

    Vector m_origin;                ///< The last answer
    Vector m_velocity;              ///< Since then; zero unless the model is straight
    Nanos m_askedAt{0};             ///< When the model was last asked
    bool m_hasTurned{true};         ///< Whether that answer is void
    bool m_isStraight;              ///< Whether the model keeps its course between announcements
    double m_speed{0};              ///< The length of the velocity
    Ptr<MobilityModel> m_mobility;  ///< The model
    std::function<void()> m_turned; ///< Passes announcements on
};

} // namespace ns3::charging

#endif // CHARGING_LOCATOR_H
