// SPDX-License-Identifier: GPL-2.0-only

#include "charging-bench.h"

#include "ns3/constant-position-mobility-model.h"
#include "ns3/ipv4-address-generator.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

void
RunFor(Time span)
{
    Simulator::Stop(span);
    Simulator::Run();
}

void
Drain(const ChargingHelper& charging, const Traffic& applications, Time limit)
{
    const Time deadline = Simulator::Now() + limit;
    while (Simulator::Now() < deadline && !(applications.IsFinished() && charging.IsDrained()))
    {
        RunFor(Min(Seconds(1), deadline - Simulator::Now()));
    }
}

Bench::Bench(const std::vector<Vector>& places, const NetworkSettings& settings)
    : nodes(places.size())
{
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        mobility->SetPosition(places[i]);
        nodes.Get(i)->AggregateObject(mobility);
    }
    interfaces = BuildNetwork(nodes, settings);
}

Bench::~Bench()
{
    Simulator::Destroy();
    Ipv4AddressGenerator::Reset();
}

std::vector<Vector>
Bench::Row(uint32_t count, double metres)
{
    std::vector<Vector> places;
    for (uint32_t i = 0; i < count; ++i)
    {
        places.emplace_back(i * metres, 0, 0);
    }
    return places;
}

Bench::Outcome
Bench::Transfer(const TrafficSettings& traffic, uint32_t destination, uint64_t messages)
{
    charging.AssignStreams(nodes, streams::CHARGING);
    const Time start = Seconds(1);
    const Traffic applications(traffic, nodes, interfaces, {{0, destination, start, messages}});
    RunFor(start + Seconds(messages / traffic.rate));
    Drain(charging, applications, Seconds(600));
    charging.Settle();
    const Statistics statistics = charging.GetStatistics();
    return {statistics, MeasureQuality(traffic, applications, statistics.total)};
}

} // namespace ns3::charging
