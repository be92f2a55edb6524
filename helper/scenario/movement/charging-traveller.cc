// SPDX-License-Identifier: GPL-2.0-only

#include "charging-traveller.h"

#include "ns3/charging-layer.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/simulator.h"

#include <cmath>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Traveller);

namespace
{

/// Far beyond the range at which a radio senses another.
constexpr double RADII_APART = 10;

/// ns-3's time ends after 9e9 s.
constexpr double LAST_SECOND = 1e9;

} // namespace

TypeId
Traveller::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Traveller").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

void
Traveller::Install(Ptr<Node> node, Itinerary itinerary)
{
    const auto model = CreateObject<ConstantVelocityMobilityModel>();
    model->SetPosition(itinerary.GetPlace(0));
    node->AggregateObject(model);
    const auto traveller = CreateObject<Traveller>();
    traveller->m_itinerary = std::move(itinerary);
    node->AggregateObject(traveller);
    Simulator::ScheduleWithContext(node->GetId(), Time(), &Traveller::Update, traveller, 0.0);
}

void
Traveller::KeepApart(const NodeContainer& nodes, double radius)
{
    std::vector<Ptr<Traveller>> travellers;
    double height = 0;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto traveller = (*node)->GetObject<Traveller>())
        {
            travellers.push_back(traveller);
            for (const auto& waypoint : traveller->m_itinerary.waypoints)
            {
                height = std::max(height, waypoint.place.z);
            }
        }
    }
    for (const auto& traveller : travellers)
    {
        traveller->m_waitingHeight = height += RADII_APART * radius;
    }
}

void
Traveller::Describe(const NodeContainer& nodes, Time from, Time until, Json& rows)
{
    if (!nodes.Get(0)->GetObject<Traveller>())
    {
        return;
    }
    const auto round = [](double value) { return std::round(value * 1e3) / 1e3; };
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const Itinerary& itinerary = nodes.Get(i)->GetObject<Traveller>()->m_itinerary;
        Json& row = rows.At(i);
        row["label"] = itinerary.label;
        row["start_height"] = round(itinerary.GetPlace(0).z);
        row["end_height"] = round(itinerary.GetPlace(until.GetSeconds()).z);
        row["present_s"] =
            round(itinerary.CountPresentSeconds(from.GetSeconds(), until.GetSeconds()));
        row["present_at_end"] = itinerary.FindStay(until.GetSeconds()).from <= until.GetSeconds();
    }
}

const Itinerary&
Traveller::GetItinerary() const
{
    return m_itinerary;
}

void
Traveller::Update(double seconds)
{
    const auto model = GetObject<ConstantVelocityMobilityModel>();
    const Itinerary::Stay stay = m_itinerary.FindStay(seconds);
    const bool isPresent = stay.from <= seconds;
    const Vector place = m_itinerary.GetPlace(seconds);
    model->SetPosition(isPresent ? place : Vector(place.x, place.y, m_waitingHeight));
    double change = isPresent ? stay.until : stay.from;
    if (const auto* next = m_itinerary.FindNext(seconds); next && isPresent)
    {
        const Vector way = next->place - place;
        const double span = next->seconds - seconds;
        model->SetVelocity({way.x / span, way.y / span, way.z / span});
        change = std::min(change, next->seconds);
    }
    if (const auto layer = GetObject<Layer>())
    {
        layer->SetPresent(isPresent);
    }
    if (change <= LAST_SECOND)
    {
        Simulator::Schedule(Seconds(change) - Simulator::Now(), &Traveller::Update, this, change);
    }
}

} // namespace ns3::charging
