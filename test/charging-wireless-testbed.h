// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_WIRELESS_TESTBED_H
#define CHARGING_WIRELESS_TESTBED_H

#include "charging-testbed.h"

#include "ns3/charging-event.h"
#include "ns3/charging-network-builder.h"
#include "ns3/charging-traffic.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/simulator.h"

namespace ns3::charging::test
{

/// After @p delay, let the radio of the node @p from of @p nodes send @p bytes to the node @p to,
/// or to all if that is itself or negative.
inline void
SendFrame(const NodeContainer& nodes, uint32_t from, int64_t to, uint32_t bytes, Time delay)
{
    const auto radio = nodes.Get(from)->GetDevice(0);
    const Address address =
        to < 0 || to == from ? radio->GetBroadcast() : nodes.Get(to)->GetDevice(0)->GetAddress();
    ScheduleQuickly(from, delay, [radio, address, bytes] {
        radio->Send(Create<Packet>(bytes), address, 0x88B6);
    });
}

/// Let @p node stand at @p place.
inline void
Place(Ptr<Node> node, const Vector& place)
{
    node->AggregateObject(CreateObject<ConstantPositionMobilityModel>());
    node->GetObject<MobilityModel>()->SetPosition(place);
}

/// Nodes at fixed places on one of the scenarios' radios.
struct Wireless : Trial
{
    /// Put a node at each of the @p places, with a @p radio of some @p radius, and @p routing.
    Wireless(const std::vector<Vector>& places,
             const std::string& radio,
             const std::string& routing,
             double radius = 250)
        : Trial(places.size())
    {
        for (uint32_t i = 0; i < nodes.GetN(); ++i)
        {
            Place(nodes.Get(i), places[i]);
        }
        NetworkSettings settings;
        settings.radio = radio;
        settings.routing = routing;
        settings.radius = radius;
        interfaces = BuildNetwork(nodes, settings);
    }

    /// Install charging, and from 40 s on send @p messages by @p settings from first node to last.
    void Transfer(const TrafficSettings& settings, uint32_t messages)
    {
        charging.Install(nodes);
        const Traffic traffic(settings,
                              nodes,
                              interfaces,
                              {{0, nodes.GetN() - 1, Seconds(40), messages}});
        Simulate(100);
        receivedBytes = traffic.GetReceivedBytes();
    }

    /// Let @p node jump to @p place at @p seconds.
    void Move(uint32_t node, const Vector& place, double seconds)
    {
        Simulator::Schedule(Seconds(seconds),
                            &MobilityModel::SetPosition,
                            nodes.Get(node)->GetObject<MobilityModel>(),
                            place);
    }

    uint64_t receivedBytes{0}; ///< By the last node's application
};

/// Four nodes, each of which reaches only its neighbours.
inline const std::vector<Vector> LINE{{0, 0, 0}, {200, 0, 0}, {400, 0, 0}, {600, 0, 0}};

} // namespace ns3::charging::test

#endif // CHARGING_WIRELESS_TESTBED_H
