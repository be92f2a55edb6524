// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-pipeline.h"
#include "ns3/charging-uplink.h"
#include "ns3/scp.h"
#include "ns3/simulator.h"
#include "ns3/sprite.h"
#include "ns3/udp-header.h"
#include "ns3/udp-l4-protocol.h"

#include <array>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-protocol");

Ipv4Address
AddressOf(uint32_t node)
{
    return Ipv4Address(0x0A000001 + node);
}

/// A node that is only a CPU and a protocol. It has no ns-3 Node, no device and no IP stack.
struct BareHost : Host
{
    Cpu& GetCpu() const override
    {
        return *cpu;
    }

    void SendMessage(Ptr<Packet> message, Ipv4Address destination) override
    {
        ChargingHeader header;
        header.RemoveFrom(message);
        const Flow ends{protocol->GetSelf().address, destination};
        line->at(destination.Get() - AddressOf(0).Get())
            .pipeline->HandleMessage(ends, header, message);
    }

    Path FindPath(Ipv4Address /* destination */) override
    {
        return {{AddressOf(1)}};
    }

    void Drop(Ptr<const Packet> /* packet */, DropReason reason) override
    {
        drops += reason;
    }

    std::array<BareHost, 3>* line{nullptr};
    Ptr<Cpu> cpu{CreateObject<Cpu>()};
    Ptr<SigningPolicy> policy{CreateObject<SigningPolicy>()};
    Ptr<Uplink> uplink{CreateObject<Uplink>()};
    Ptr<Protocol> protocol;
    std::unique_ptr<Pipeline> pipeline;
    std::string drops;
};

/// A sender, a relay and a destination, which hand each other packets without delay.
template <typename Tested>
struct BareLine
{
    BareLine()
    {
        const auto registry = Create<Registry>(*FindScheme("ecdsa-163"), CryptoMode::MODELLED);
        const auto networkOperator = CreateObject<Tested>()->CreateOperator(registry, ledger);
        for (uint32_t id = 0; id < hosts.size(); ++id)
        {
            registry->Add(id, {AddressOf(id)});
            BareHost& host = hosts[id];
            host.line = &hosts;
            host.cpu->SetCostTable(CostTable::Load("zaurus"));
            host.protocol = CreateObject<Tested>();
            host.protocol->Attach({&host,
                                   id,
                                   registry,
                                   networkOperator,
                                   PeekPointer(host.policy),
                                   PeekPointer(host.uplink),
                                   nullptr});
            host.pipeline = std::make_unique<Pipeline>(*host.protocol);
        }
    }

    ~BareLine()
    {
        Simulator::Destroy();
    }

    /// Send 100 bytes, which pass through @p onLink between any two nodes, and run to the end.
    void Transfer(const std::function<void(Datagram&)>& onLink = nullptr)
    {
        const auto datagram = Create<Datagram>();
        datagram->flow = {AddressOf(0), AddressOf(2)};
        datagram->header.content = UdpL4Protocol::PROT_NUMBER;
        datagram->segment = Create<Packet>(100);
        datagram->segment->AddHeader(UdpHeader());
        change = onLink;
        hosts[0].Submit(datagram->segment, [this, datagram] {
            return hosts[0].pipeline->Seal(datagram, [this, datagram] { Pass(datagram, 1); });
        });
        Simulator::Run();
    }

    void Pass(Ptr<Datagram> sent, uint32_t to)
    {
        if (to == hosts.size())
        {
            arrivals.push_back(Simulator::Now());
            return;
        }
        if (change)
        {
            change(*sent);
        }
        const auto packet = sent->Assemble();
        ChargingHeader header;
        header.RemoveFrom(packet);
        Pipeline& pipeline = *hosts[to].pipeline;
        pipeline.Admit(pipeline.Parse(sent->flow, header, packet),
                       [this, to](Ptr<Datagram> accepted) { Pass(accepted, to + 1); });
    }

    Ptr<Ledger> ledger{CreateObject<Ledger>()};
    std::array<BareHost, 3> hosts;
    std::function<void(Datagram&)> change;
    std::vector<Time> arrivals;
};

CHARGING_TEST(SpriteSignsVerifiesAndPaysWithoutAnIpStack)
{
    BareLine<Sprite> line;
    line.Transfer();
    EXPECT(line.arrivals == std::vector{MicroSeconds(5700 + 2 * 17900)});
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(0)), -120);
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(1)), 100);
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(2)), 20);
}

CHARGING_TEST(ScpConfirmsThroughTheHost)
{
    BareLine<Scp> line;
    line.Transfer();
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(0)), -40);
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(1)), 20);
    EXPECT_EQ(ToCredits(line.ledger->GetBalance(2)), -20);
    EXPECT(line.hosts[2].protocol->IsIdle());
}

CHARGING_TEST(ARefusalReachesTheHostWithItsReason)
{
    BareLine<Sprite> line;
    line.Transfer([](Datagram& datagram) { datagram.segment->AddPaddingAtEnd(1); });
    EXPECT(line.arrivals.empty());
    EXPECT_EQ(line.hosts[1].drops, drop::BAD_SIGNATURE);
    EXPECT_EQ(line.ledger->GetBalance(1), 0);
}

CHARGING_TEST(ReadingOneSegmentLeavesAnothersBytesAlone)
{
    const Bytes one{1, 2, 3};
    const Bytes other{4, 5};
    Datagram first;
    Datagram second;
    first.segment = Create<Packet>(one.data(), one.size());
    second.segment = Create<Packet>(other.data(), other.size());
    const Bytes& read = first.ReadSegment();
    EXPECT(second.ReadSegment() == other);
    EXPECT(read == one);
}

} // namespace

} // namespace ns3::charging::test
