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

/// Random routes, cheats and settings, on links that lose, repeat and delay frames for a minute.
struct Chaos : Testbed
{
    explicit Chaos(uint32_t seed)
        : Testbed(5 + seed % 4),
          random(seed),
          isScp(Pick(2) == 0)
    {
        charging.SetProtocol(isScp ? "scp" : "sprite", "SignEvery", UintegerValue(1 + Pick(4)));
        charging.SetSigning(std::vector{"every", "every", "bundle", "k-time"}[Pick(4)]);
        charging.Install(nodes);
        charging.SetAccessPoint(nodes.Get(ACCESS_POINT));
        charging.GetLedger()->TraceConnectWithoutContext("Payment",
                                                         MakeCallback(&Chaos::OnPayment, this));
        DrawCheats();
        for (double seconds : {0, 3, 5, 7})
        {
            std::vector<uint32_t> path{0};
            for (uint32_t node = 2; node < nodes.GetN(); ++node)
            {
                if (node + 1 == nodes.GetN() || Pick(3) > 0)
                {
                    path.push_back(node);
                }
            }
            Route(path, seconds);
        }
        onLink = [this, lossPercent = Pick(20)](Frame& frame) {
            NoteUpload(frame);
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

    std::mt19937 random;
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

        MicroCredits sum = statistics.operatorBalance;
        for (const auto& entry : statistics.nodes)
        {
            sum += entry.second.balance;
        }
        EXPECT_EQ(sum, 0);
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

} // namespace

} // namespace ns3::charging::test
