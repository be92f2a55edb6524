// SPDX-License-Identifier: GPL-2.0-only

#include "charging-testbed.h"

#include "ns3/charging-protocol.h"
#include "ns3/charging-station.h"
#include "ns3/integer.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-billing-properties");

constexpr uint32_t SEEDS = 120;
constexpr uint32_t PACKETS = 40;
constexpr uint32_t BYTES = 100;
constexpr uint32_t ACCESS_POINT = 1; ///< On no route, so that every report can be seen on a link

/// Random routes, on links that lose, repeat and delay frames for a minute.
struct Storm : Testbed
{
    explicit Storm(uint32_t seed)
        : Testbed(5 + seed % 4),
          random(seed)
    {
    }

    /// Send over routes that start with the nodes @p first, and let @p see every frame.
    void Blow(const std::vector<uint32_t>& first, const std::function<void(const Frame&)>& see)
    {
        for (double seconds : {0, 3, 5, 7})
        {
            std::vector<uint32_t> path = first;
            for (uint32_t node = std::max(2U, first.back() + 1); node < nodes.GetN(); ++node)
            {
                if (node + 1 == nodes.GetN() || Pick(3) > 0)
                {
                    path.push_back(node);
                }
            }
            Route(path, seconds);
        }
        onLink = [this, see, lossPercent = Pick(20)](Frame& frame) {
            see(frame);
            if (Simulator::Now() < Seconds(60))
            {
                frame.copies = Pick(100) < lossPercent ? 0 : Pick(10) == 0 ? 2 : 1;
                frame.delay = MilliSeconds(Pick(10) == 0 ? Pick(3000) : 0);
            }
        };
        Send(PACKETS, BYTES, MilliSeconds(200));
        Simulate(200);
    }

    uint32_t Pick(uint32_t choices)
    {
        return random() % choices; // The distributions of <random> differ between libraries.
    }

    MicroCredits AddBalances() const
    {
        MicroCredits sum = statistics.operatorBalance;
        for (const auto& entry : statistics.nodes)
        {
            sum += entry.second.balance;
        }
        return sum;
    }

    std::mt19937 random;
};

/// A storm under SCP or Sprite, with random cheats and settings.
struct Chaos : Storm
{
    explicit Chaos(uint32_t seed)
        : Storm(seed),
          isScp(Pick(2) == 0)
    {
        charging.SetProtocol(isScp ? "scp" : "sprite", "SignEvery", UintegerValue(1 + Pick(4)));
        charging.SetSigning(std::vector{"every", "every", "bundle", "k-time"}[Pick(4)]);
        charging.Install(nodes);
        charging.SetAccessPoint(nodes.Get(ACCESS_POINT));
        charging.GetLedger()->TraceConnectWithoutContext("Payment",
                                                         MakeCallback(&Chaos::OnPayment, this));
        DrawCheats();
        Blow({0}, [this](const Frame& frame) { NoteUpload(frame); });
    }

    void DrawCheats()
    {
        const std::vector senders{"honest",
                                  "honest",
                                  "honest",
                                  "replay",
                                  "forge",
                                  "forge-certificate",
                                  "free-ride",
                                  "sign-rarely"};
        const std::vector others{"drop",
                                 "withhold",
                                 "tamper",
                                 "replay",
                                 isScp ? "pad-route" : "receipt-only",
                                 isScp ? "cut-route" : "overstate"};
        const std::string sender = senders[Pick(senders.size())];
        isForged = sender.rfind("forge", 0) == 0;
        charging.SetBehaviour(nodes.Get(0), sender);
        for (uint32_t node = 2; node < nodes.GetN(); ++node)
        {
            charging.SetBehaviour(nodes.Get(node),
                                  Pick(4) == 0 ? others[Pick(others.size())] : "honest");
        }
        if (isScp && Pick(8) == 0)
        {
            charging.SetBehaviour(nodes.Get(2), "share-keys", "Partner", IntegerValue(3));
        }
    }

    void NoteUpload(const Frame& frame)
    {
        if (frame.IsService(ServiceMessage::UPLOAD) &&
            frame.ip.GetSource() == interfaces.GetAddress(frame.from))
        {
            ReadWhole({frame.payload.begin() + static_cast<ptrdiff_t>(frame.GetExtension()),
                       frame.payload.end()},
                      [&](FieldReader& in) {
                          while (!in.IsAtEnd())
                          {
                              reports.emplace_back(frame.from, in.Block());
                          }
                          return true;
                      });
        }
    }

    void OnPayment(uint32_t payer, uint32_t, MicroCredits amount)
    {
        paid[payer] += amount;
    }

    bool isScp;
    bool isForged{false};
    std::vector<std::pair<uint32_t, Bytes>> reports; ///< With their reporters, repeats included
    std::map<uint32_t, MicroCredits> paid;
};

CHARGING_TEST(CreditsAreConservedOwedAndIndependentOfOrder)
{
    uint32_t seedsWithPayments = 0;
    for (uint32_t seed = 1; seed <= SEEDS; ++seed)
    {
        Given("seed", seed);
        Chaos chaos(seed);
        const Statistics& statistics = chaos.statistics;
        const uint32_t last = chaos.nodes.GetN() - 1;

        EXPECT_EQ(chaos.AddBalances(), 0);
        EXPECT_EQ(statistics.uploads->waiting, 0);

        // Only node 0 sent anything. Under SCP the destination pays too, for what it got.
        const auto billed = static_cast<int64_t>(statistics.billed.packets);
        const auto delivered = static_cast<int64_t>(chaos.received.size());
        EXPECT(billed <= (chaos.isForged ? 0 : chaos.isScp ? delivered : PACKETS));
        EXPECT(chaos.paid[0] <=
               billed * ToMicroCredits(chaos.isScp ? 0.4 * BYTES : 100 * (last - 2) + 20));
        EXPECT_EQ(chaos.paid[last], chaos.isScp ? billed * ToMicroCredits(0.2 * BYTES) : 0);
        for (uint32_t node = 1; node < last; ++node)
        {
            EXPECT_EQ(chaos.paid[node], 0);
        }
        seedsWithPayments += billed > 0 ? 1 : 0;

        const auto protocol = chaos.nodes.Get(0)->GetObject<Protocol>();
        const Registry& registry = protocol->GetRegistry();
        for (int order = 0; order < 3; ++order)
        {
            std::shuffle(chaos.reports.begin(), chaos.reports.end(), chaos.random);
            const auto ledger = CreateObject<Ledger>();
            const auto second = protocol->CreateOperator(&registry, ledger);
            for (const auto& [reporter, bytes] : chaos.reports)
            {
                second->Receive(registry.GetMember(reporter), bytes);
            }
            for (const auto& [id, node] : statistics.nodes)
            {
                EXPECT_EQ(ledger->GetBalance(id), node.balance);
            }
        }
    }
    EXPECT(seedsWithPayments > SEEDS / 2);
}

CHARGING_TEST(TheRivalsConserveCreditsAndPayNoMoreThanIsOwed)
{
    const std::map<std::string, std::vector<std::string>> cheats{
        {"salem", {"withhold", "pad-route", "cut-route"}},
        {"nuglets", {"raid-purse"}},
        {"pay-per-forward", {"withhold"}}};
    const MicroCredits share = ToMicroCredits(0.2 * BYTES);
    for (auto [protocol, played] : cheats)
    {
        played.insert(played.end(), {"drop", "refuse", "tamper", "replay"});
        uint32_t seedsWithPayments = 0;
        for (uint32_t seed = 1; seed <= SEEDS / 2; ++seed)
        {
            Given(protocol, "seed", seed);
            Storm storm(seed);
            const uint32_t last = storm.nodes.GetN() - 1;
            storm.charging.SetProtocol(protocol);
            storm.charging.Install(storm.nodes);
            storm.charging.SetAccessPoint(storm.nodes.Get(2));
            for (uint32_t node = 1; node <= last; ++node)
            {
                if (node != 2 && storm.Pick(4) == 0)
                {
                    storm.charging.SetBehaviour(storm.nodes.Get(node),
                                                played[storm.Pick(played.size())]);
                }
            }
            storm.Blow({0, 1, 2}, [](const Frame&) {});

            const Statistics& statistics = storm.statistics;
            const auto billed = static_cast<int64_t>(statistics.billed.packets);
            const MicroCredits bill = -statistics.nodes.at(0).balance;
            EXPECT_EQ(storm.AddBalances(), 0);
            EXPECT_EQ(statistics.nodes.at(last).balance, 0);
            EXPECT(billed <= PACKETS);
            EXPECT(protocol == "salem"
                       ? bill == 2 * billed * share
                       : bill >= 2 * billed * share && bill <= billed * share * (last - 1));
            // A purse holds only what was put in, and neighbours settle among themselves.
            EXPECT(protocol == "salem" || statistics.operatorBalance >= 0);
            EXPECT(protocol != "pay-per-forward" || statistics.operatorBalance == 0);
            for (const auto& [id, node] : statistics.nodes)
            {
                EXPECT(protocol == "pay-per-forward" || node.behaviour == "raid-purse" ||
                       node.earned <= static_cast<int64_t>(node.relayed) * share);
            }
            seedsWithPayments += billed > 0 ? 1 : 0;
        }
        EXPECT(seedsWithPayments > SEEDS / 4);
    }
}

} // namespace

} // namespace ns3::charging::test
