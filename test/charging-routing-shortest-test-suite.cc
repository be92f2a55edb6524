// SPDX-License-Identifier: GPL-2.0-only

#include "charging-wireless-testbed.h"

#include "ns3/charging-layer.h"
#include "ns3/constant-acceleration-mobility-model.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/shortest-routing-helper.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-routing-shortest");

/// Node 1 is a short way from the first to the last, and nodes 2 and 3 are a longer one.
const std::vector<Vector> TWO_WAYS{{0, 0, 0},
                                   {200, 0, 0},
                                   {100, 200, 0},
                                   {300, 200, 0},
                                   {400, 0, 0}};

/// @return The hops from the first of the @p places to each, or 0, by a plain breadth-first search.
std::vector<size_t>
CountHops(const std::vector<Vector>& places, double range)
{
    std::vector<size_t> hops(places.size());
    std::vector<size_t> queue{0};
    for (size_t done = 0; done < queue.size(); ++done)
    {
        for (size_t next = 1; next < places.size(); ++next)
        {
            if (hops[next] == 0 && CalculateDistance(places[queue[done]], places[next]) <= range)
            {
                hops[next] = hops[queue[done]] + 1;
                queue.push_back(next);
            }
        }
    }
    return hops;
}

CHARGING_TEST(PathsAmongMovingNodesAreAsShortAsAnyCanBe)
{
    std::mt19937 random(7);
    const auto draw = [&random](double most) {
        return most * static_cast<double>(random() % 1000) / 1000;
    };
    size_t longest = 0;
    size_t unreachable = 0;
    for (const double range : {110, 150, 260})
    {
        const Trial trial(0);
        ShortestPathFinder finder({range});
        std::vector<Ptr<MobilityModel>> models;
        for (uint32_t node = 0; node < 90; ++node)
        {
            const Vector velocity(draw(20) - 10, draw(20) - 10, 0);
            const Vector place(draw(1000), draw(1000), draw(30));
            if (range == 150 && node % 2 == 0) // This model announces no change of speed.
            {
                const auto model = CreateObject<ConstantAccelerationMobilityModel>();
                model->SetPosition(place);
                model->SetVelocityAndAcceleration({}, velocity);
                models.emplace_back(model);
            }
            else
            {
                const auto model = CreateObject<ConstantVelocityMobilityModel>();
                model->SetPosition(place);
                model->SetVelocity(velocity);
                models.emplace_back(model);
            }
            finder.Add(models.back());
            finder.SetTakesPart(node, true);
        }
        const auto compare = [&] {
            Given(range, "m at", Simulator::Now().GetSeconds());
            models[random() % models.size()]->SetPosition({draw(1000), draw(1000), 0});
            std::vector<Vector> places;
            places.reserve(models.size());
            for (const auto& model : models)
            {
                places.push_back(model->GetPosition());
            }
            const auto hops = CountHops(places, range);
            for (uint32_t to = 1; to < places.size(); ++to)
            {
                const auto path = finder.Find(0, to, NowInNanos());
                EXPECT_EQ(path.size(), hops[to] > 0 ? hops[to] + 1 : 0);
                EXPECT(path.empty() || (path.front() == 0 && path.back() == to));
                for (size_t i = 1; i < path.size(); ++i)
                {
                    EXPECT(CalculateDistance(places[path[i - 1]], places[path[i]]) <= range);
                }
                longest = std::max(longest, path.size());
                unreachable += path.empty() ? 1 : 0;
            }
        };
        for (const double seconds : {0.0, 0.3, 0.5, 4.0, 4.05, 9.0})
        {
            At(seconds, compare);
        }
        Simulator::Run();
    }
    EXPECT(longest > 8 && unreachable > 50);
}

CHARGING_TEST(ItSendsNothingOfItsOwnAndPaysLikeAnyOtherRouting)
{
    for (const char* radio : {"disk", "wifi"})
    {
        for (const auto& [protocol, balances] : {std::pair("none", "0 0 0 0 | 0"),
                                                 std::pair("scp", "-2048 1024 1024 -1024 | 1024"),
                                                 std::pair("sprite", "-2200 1000 1000 200 | 0")})
        {
            Given(radio, protocol);
            Wireless run(LINE, radio, "shortest");
            run.charging.SetProtocol(protocol);
            run.Transfer({}, 10);
            EXPECT_EQ(run.statistics.total.deliveredByRelays[2], 10);
            EXPECT_EQ(run.Balances(), balances);
            if (!run.statistics.isCharged)
            {
                EXPECT_EQ(run.statistics.dataBytesOnAir, 10 * 3 * (20 + 8 + 512));
                EXPECT_EQ(run.statistics.otherBytesOnAir, 0);
            }
        }
    }
}

CHARGING_TEST(ARouteIsKeptUntilALinkBreaksAndTheNextPacketFindsAnother)
{
    for (const char* protocol : {"scp", "sprite"})
    {
        Given(protocol);
        Wireless run(TWO_WAYS, "disk", "shortest");
        run.charging.SetProtocol(protocol);
        run.Move(1, {200, -5000, 0}, 40.55);
        run.Move(1, {200, 0, 0}, 40.95); // The shorter way is back, but is not looked for.
        run.Move(2, {100, 5000, 0}, 41.55);
        run.Transfer({}, 10);
        EXPECT_EQ(run.statistics.total.deliveredByRelays[1], 3 + 2);
        EXPECT_EQ(run.statistics.total.deliveredByRelays[2], 5);
    }
}

CHARGING_TEST(APacketWithoutAPathIsCountedAndDroppedAtOnce)
{
    for (const char* protocol : {"none", "scp", "sprite"})
    {
        Given(protocol);
        Wireless run({{0, 0, 0}, {1000, 0, 0}}, "disk", "shortest");
        run.charging.SetProtocol(protocol);
        run.Move(1, {250, 0, 0}, 40.7);
        run.Transfer({}, 10);
        EXPECT_EQ(run.Drops(), "no-route=4");
        EXPECT_EQ(run.statistics.total.delivered, 6);
    }
}

CHARGING_TEST(RoutesAvoidANodeThatIsAbsentOrEmptyOrDown)
{
    const std::map<std::string, std::function<void(Node&, bool)>> switches{
        {"absent", [](Node& node, bool isOn) { node.GetObject<Layer>()->SetPresent(isOn); }},
        {"empty", [](Node& node, bool isOn) { node.GetObject<Cpu>()->SetPowered(isOn); }},
        {"down", [](Node& node, bool isOn) {
             isOn ? node.GetObject<Ipv4>()->SetUp(1) : node.GetObject<Ipv4>()->SetDown(1);
         }}};
    for (const auto& entry : switches)
    {
        Given(entry.first);
        Wireless run(TWO_WAYS, "disk", "shortest");
        At(40.55, [&] { entry.second(*run.nodes.Get(1), false); });
        At(40.95, [&] { entry.second(*run.nodes.Get(1), true); });
        At(41.55, [&] { entry.second(*run.nodes.Get(2), false); });
        run.Transfer({}, 10);
        EXPECT_EQ(run.statistics.total.deliveredByRelays[1], 3 + 2);
        EXPECT_EQ(run.statistics.total.deliveredByRelays[2], 5);
    }
}

CHARGING_TEST(ARangeMustBeAboveZero)
{
    for (const double range : {0.0, -1.0, std::nan("")})
    {
        EXPECT_REFUSED(ShortestRoutingHelper{range}, "a range above zero");
    }
}

} // namespace

} // namespace ns3::charging::test
