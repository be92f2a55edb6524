// SPDX-License-Identifier: GPL-2.0-only

// A third charging protocol, added by its TypeId with no change to the module. It is the symmetric
// alternative that the study names: all traffic passes the access point, which shares a key with
// every node, so keyed hashes do and nobody signs.
//
//     node 0 ---- node 1 ---- node 2 ---- node 3 ---- node 4
//     sender      relay       access point  relay     destination
//
// The sender seals a packet for the access point, which seals it anew for the destination. Relays
// cannot check a seal; they add to a chain, which the destination reports and the operator
// recomputes.

#include "ns3/charging-bench.h"
#include "ns3/charging-options.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-sequence-set.h"
#include "ns3/double.h"
#include "ns3/scp-header.h"

#include <iomanip>
#include <iostream>

using namespace ns3;
using namespace ns3::charging;

namespace
{

/// The header: a seal, and then a chain and a list of relays, for which SCP's will do.
struct HubHeader : ProtocolHeader
{
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("HubHeader").SetParent<Header>().AddConstructor<HubHeader>();
        return tid;
    }

    TypeId GetInstanceTypeId() const override
    {
        return GetTypeId();
    }

    uint32_t GetSerializedSize() const override
    {
        return seal.size() + route.GetSerializedSize();
    }

    void Serialize(Buffer::Iterator start) const override
    {
        start.Write(seal.data(), seal.size());
        route.Serialize(start);
    }

    bool ReadFields(FieldReader& in) override
    {
        in.Read(seal.data(), seal.size());
        return route.ReadFrom(in);
    }

    void Print(std::ostream& os) const override
    {
        route.Print(os);
    }

    Digest seal{};
    ScpHeader route;
};

/// The report: one packet that arrived, and who carried it.
struct Arrival : Report
{
    void Write(Bytes& bytes) const override
    {
        AppendInteger(bytes, flow.source.Get());
        AppendInteger(bytes, flow.destination.Get());
        AppendInteger(bytes, sequence);
        AppendSerialized(bytes, route);
    }

    Flow flow;
    uint32_t sequence{0};
    ScpHeader route;
};

/// The operator: for each packet with a true chain, the sender pays every relay.
class HubOperator : public Operator
{
  public:
    HubOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger, MicroCredits reward)
        : Operator(registry, ledger),
          m_reward(reward)
    {
    }

  private:
    Ptr<Report> ReadReport(FieldReader& in) const override
    {
        const auto arrival = Create<Arrival>();
        arrival->flow = {in.Address(), in.Address()};
        arrival->sequence = in.U32();
        return arrival->route.ReadFrom(in) ? arrival : nullptr;
    }

    bool Account(const Member& reporter, const Report& report) override
    {
        const auto& arrival = dynamic_cast<const Arrival&>(report);
        const auto path = m_registry->FindPath(arrival.flow.source,
                                               arrival.route.relays,
                                               arrival.flow.destination);
        if (path.empty() || path.back() != &reporter)
        {
            return false;
        }
        ChainValue chain = StartChain(path[0]->operatorKey, arrival.flow, arrival.sequence, 0);
        for (size_t i = 1; i + 1 < path.size(); ++i)
        {
            chain = ExtendChain(path[i]->operatorKey, chain, path[i]->address);
        }
        SequenceSet& paid = m_paid[arrival.flow];
        if (chain == arrival.route.chain && !paid.Contains(arrival.sequence))
        {
            paid.Insert(arrival.sequence, arrival.sequence);
            ++m_billed.packets;
            for (size_t i = 1; i + 1 < path.size(); ++i)
            {
                m_ledger->Transfer(path[0]->nodeId, path[i]->nodeId, m_reward);
            }
        }
        return chain == arrival.route.chain;
    }

    MicroCredits m_reward;
    std::map<Flow, SequenceSet> m_paid;
};

/// The protocol: what the sender, a relay and the destination do.
class Hub : public Protocol
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("Hub").SetParent<Protocol>().AddConstructor<Hub>().AddAttribute(
            "Reward",
            "Credits per packet for each relay.",
            DoubleValue(100),
            MakeNetworkWideAccessor(MakeDoubleAccessor(&Hub::m_reward)),
            MakeDoubleChecker<double>(0, 1e6));
        return tid;
    }

    Ptr<Operator> CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const override
    {
        return Create<HubOperator>(registry, ledger, ToMicroCredits(m_reward));
    }

    MicroCredits GetPrice(const Datagram& datagram) const override
    {
        return ToMicroCredits(m_reward) *
               static_cast<int64_t>(datagram.GetExtension<HubHeader>().route.relays.size() + 1);
    }

    bool UsesSignatures() const override
    {
        return false;
    }

  private:
    static Digest Seal(const Datagram& datagram, const Member& keyHolder)
    {
        return keyHolder.operatorKey.Compute(GetSignedMessage(datagram.flow,
                                                              datagram.header,
                                                              Sha256(datagram.ReadSegment()),
                                                              *datagram.extension));
    }

    bool IsAccessPoint() const
    {
        return GetRegistry().accessPoint == &GetSelf();
    }

    uint8_t GetNumber() const override
    {
        return 3;
    }

    uint32_t GetHashedBytes() const override
    {
        return CHAIN_INPUT_BYTES;
    }

    std::unique_ptr<ProtocolHeader> CreateHeader() const override
    {
        return std::make_unique<HubHeader>();
    }

    DropReason Originate(Datagram& datagram) override
    {
        auto& header = datagram.GetExtension<HubHeader>();
        header.seal =
            Seal(datagram,
                 IsAccessPoint() ? *GetRegistry().Find(datagram.flow.destination) : GetSelf());
        header.route.chain =
            StartChain(GetSelf().operatorKey, datagram.flow, datagram.header.sequence, 0);
        ++m_billable.packets;
        return nullptr;
    }

    DropReason Screen(const Datagram& datagram) const override
    {
        if (!IsAccessPoint() && !IsOwn(datagram.flow.destination))
        {
            return nullptr;
        }
        const Member& keyHolder =
            IsAccessPoint() ? *GetRegistry().Find(datagram.flow.source) : GetSelf();
        return datagram.GetExtension<HubHeader>().seal == Seal(datagram, keyHolder) ? nullptr
                                                                                    : "bad-seal";
    }

    void Relay(Datagram& datagram) override
    {
        auto& header = datagram.GetExtension<HubHeader>();
        header.route.chain =
            ExtendChain(GetSelf().operatorKey, header.route.chain, GetSelf().address);
        header.route.relays.push_back(GetSelf().address);
        if (IsAccessPoint())
        {
            header.seal = Seal(datagram, *GetRegistry().Find(datagram.flow.destination));
        }
    }

    void Deliver(const Datagram& datagram) override
    {
        const auto arrival = Create<Arrival>();
        arrival->flow = datagram.flow;
        arrival->sequence = datagram.header.sequence;
        arrival->route = datagram.GetExtension<HubHeader>().route;
        File(arrival);
    }

    double m_reward{0};
};

NS_OBJECT_ENSURE_REGISTERED(Hub);

void
Compare(int argc, char* argv[])
{
    Options(__FILE__, "A protocol of one's own, with keyed hashes only, beside SCP.")
        .Parse(argc, argv);
    std::cout << std::fixed << std::setprecision(1)
              << "Protocol  Node 1  Delivered  Delay (ms)  Balances\n";
    for (const auto& [protocol, behaviour] :
         {std::pair("scp", "honest"), std::pair("Hub", "honest"), std::pair("Hub", "tamper")})
    {
        NetworkSettings network;
        network.radio = "disk";
        network.routing = "static";
        Bench bench(Bench::Row(5, 200), network);
        bench.charging.SetProtocol(protocol);
        bench.charging.Install(bench.nodes);
        bench.charging.SetAccessPoint(bench.nodes.Get(2));
        bench.charging.SetBehaviour(bench.nodes.Get(1), behaviour);
        const Statistics statistics = bench.Transfer({}, 4, 50).statistics;

        std::cout << std::left << std::setw(10) << protocol << behaviour << std::right
                  << std::setw(11) << statistics.total.delivered << std::setw(12)
                  << statistics.total.GetMeanDelayMs().value_or(0) << " ";
        for (const auto& [id, node] : statistics.nodes)
        {
            std::cout << " " << ToCredits(node.balance);
        }
        std::cout << "\n";
    }
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Compare, argc, argv);
}
