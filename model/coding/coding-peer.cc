// SPDX-License-Identifier: GPL-2.0-only

#include "coding-peer.h"

#include "ns3/boolean.h"
#include "ns3/charging-checked-header.h"
#include "ns3/charging-error.h"
#include "ns3/charging-listener.h"
#include "ns3/inet-socket-address.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/udp-socket-factory.h"
#include "ns3/uinteger.h"

namespace ns3::charging::coding
{

NS_LOG_COMPONENT_DEFINE("CodingPeer");
NS_OBJECT_ENSURE_REGISTERED(Peer);

namespace
{

constexpr uint16_t PORT = 4747;

/// Older ones are forgotten.
constexpr size_t GENERATIONS_KEPT = 32;

} // namespace

TypeId
Peer::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::coding::Peer")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddConstructor<Peer>()
            .AddAttribute("Distance",
                          "Hops from the source, which itself has 0.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Peer::m_distance),
                          MakeUintegerChecker<uint32_t>(0, UINT8_MAX))
            .AddAttribute("IsDestination",
                          "Whether the node decodes instead of forwarding.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Peer::m_isDestination),
                          MakeBooleanChecker())
            .AddAttribute("Pollutes",
                          "Whether the node alters the data of each block that it sends.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Peer::m_pollutes),
                          MakeBooleanChecker())
            .AddAttribute("ExtraBlocks",
                          "What the source sends beyond m blocks in the same time, against losses.",
                          UintegerValue(0),
                          MakeUintegerAccessor(&Peer::m_extraBlocks),
                          MakeUintegerChecker<uint32_t>(0, 1000))
            .AddAttribute(
                "Jitter",
                "The longest wait before a relay combines, so that neighbours do not send at once.",
                TimeValue(MilliSeconds(10)),
                MakeTimeAccessor(&Peer::m_jitter),
                MakeTimeChecker(Seconds(0)))
            .AddTraceSource("Tx",
                            "A block is sent.",
                            MakeTraceSourceAccessor(&Peer::m_txTrace),
                            "ns3::Packet::TracedCallback")
            .AddTraceSource("Discard",
                            "A block is given up, with the reason.",
                            MakeTraceSourceAccessor(&Peer::m_discardTrace),
                            "ns3::charging::coding::Peer::DiscardTracedCallback")
            .AddTraceSource("Decode",
                            "The destination has decoded a generation.",
                            MakeTraceSourceAccessor(&Peer::m_decodeTrace),
                            "ns3::charging::coding::Peer::DecodeTracedCallback");
    return tid;
}

void
Peer::Install(Ptr<Node> node, const Parameters& parameters, Ptr<Protection> protection, Costs costs)
{
    if (!node->GetObject<UdpSocketFactory>() || node->GetObject<Peer>())
    {
        throw ConfigError("node " + std::to_string(node->GetId()) +
                          " has no IPv4 stack, or has coding already");
    }
    if (!node->GetObject<Cpu>())
    {
        node->AggregateObject(CreateObject<Cpu>());
    }
    node->AggregateObject(this);
    m_cpu = PeekPointer(node->GetObject<Cpu>());
    m_parameters = parameters;
    m_protection = protection;
    m_costs = std::move(costs);
    m_socket = Socket::CreateSocket(node, UdpSocketFactory::GetTypeId());
    m_socket->SetAllowBroadcast(true);
    m_socket->Bind(InetSocketAddress(Ipv4Address::GetAny(), PORT));
    m_socket->SetRecvCallback(MakeListener(&Peer::Receive, this));
}

void
Peer::DoDispose()
{
    m_socket = nullptr;
    Object::DoDispose();
}

int64_t
Peer::AssignStreams(int64_t stream)
{
    m_weights->SetStream(stream);
    m_waits->SetStream(stream + 1);
    return 2 + m_cpu->AssignStreams(stream + 2);
}

void
Peer::Send(const Bytes& data, Time interval)
{
    if (data.size() != m_parameters.blocks * BLOCK_BYTES)
    {
        throw ConfigError("a generation must have " +
                          std::to_string(m_parameters.blocks * BLOCK_BYTES) + " bytes");
    }
    const uint32_t generation = m_nextGeneration++;
    std::vector<Block> originals = Block::Split(generation, data, m_protection->CountSymbols());
    // As in the paper, this has been done beforehand and takes no time.
    m_protection->Publish(originals);
    m_generations.erase(generation - GENERATIONS_KEPT);
    for (const Block& block : originals)
    {
        m_generations[generation].Add(block);
    }
    const int64_t count = m_parameters.blocks + m_extraBlocks;
    for (int64_t i = 0; i < count; ++i)
    {
        Simulator::Schedule(interval * (i * m_parameters.blocks) / count,
                            &Peer::PlanCombination,
                            this,
                            generation);
    }
}

void
Peer::Submit(Cpu::Job job)
{
    if (!m_cpu->Submit(std::move(job)))
    {
        m_discardTrace(drop::CPU_QUEUE_FULL);
    }
}

Effort
Peer::Draw(const Cost& cost, std::optional<size_t> blocks) const
{
    const Effort whole = m_cpu->Draw(Operation::SIGN, cost, 0);
    const auto share = static_cast<int64_t>(blocks.value_or(m_parameters.blocks));
    return {whole.time * share / m_parameters.blocks, whole.joules * share / m_parameters.blocks};
}

void
Peer::Receive(Ptr<Socket> socket)
{
    const auto block = Block::Parse(CopyBytes(*socket->Recv()));
    if (!block || block->coefficients.size() != m_parameters.blocks ||
        block->symbols.size() != m_protection->CountSymbols())
    {
        m_discardTrace(drop::MALFORMED);
    }
    else if (block->distance < m_distance)
    {
        Submit([this, block] { return Admit(*block); });
    }
}

Cpu::Work
Peer::Admit(const Block& block)
{
    const uint32_t number = block.generation;
    const auto known = m_generations.find(number);
    if (m_protection->GetCheck() == Protection::Check::BEFORE_USE && known != m_generations.end() &&
        !known->second.IsNew(block))
    {
        known->second.AddSpare(block); // The block that makes it redundant is not yet checked.
    }
    if (known == m_generations.end()
            ? m_generations.size() >= GENERATIONS_KEPT && number < m_generations.begin()->first
            : known->second.IsComplete())
    {
        return {};
    }
    Effort effort = Draw(m_costs.independence);
    if (!(known == m_generations.end() ? Generation().IsNew(block) : known->second.IsNew(block)))
    {
        return {effort, nullptr};
    }
    if (m_protection->GetCheck() == Protection::Check::ON_ARRIVAL && !m_pollutes)
    {
        effort = effort + Draw(m_costs.verify.value());
        if (!m_protection->Verify(block))
        {
            return {effort, [this] { m_discardTrace(drop::POLLUTED); }};
        }
    }
    m_generations[number].Add(block);
    if (m_generations.size() > GENERATIONS_KEPT)
    {
        m_generations.erase(m_generations.begin());
    }
    if (m_isDestination)
    {
        const Cpu::Work finish = Finish(number);
        return {effort + finish.effort, finish.done};
    }
    return {effort, [this, number] {
                Simulator::Schedule(Seconds(m_waits->GetValue(0, m_jitter.GetSeconds())),
                                    &Peer::PlanCombination,
                                    this,
                                    number);
            }};
}

void
Peer::PlanCombination(uint32_t generation)
{
    Submit([this, generation] {
        Effort effort;
        const auto block = Mix(generation, effort);
        return Cpu::Work{effort,
                         block ? [this, block] { Broadcast(*block); } : std::function<void()>()};
    });
}

std::optional<Block>
Peer::Mix(uint32_t generation, Effort& effort)
{
    const auto held = m_generations.find(generation);
    if (held == m_generations.end() || held->second.GetBlocks().empty())
    {
        return std::nullopt;
    }
    const std::vector<Block>& blocks = held->second.GetBlocks();
    std::vector<uint32_t> weights(blocks.size());
    std::generate(weights.begin(), weights.end(), [this] {
        return m_weights->GetInteger(1, WEIGHT_LIMIT - 1);
    });
    Block mix = Block::Combine(blocks, weights);
    mix.signature = m_protection->CombineSignatures(blocks, weights);
    effort = effort + Draw(m_costs.encode, blocks.size()) +
             (m_costs.combine ? Draw(*m_costs.combine, blocks.size()) : Effort{});
    if (m_protection->GetCheck() != Protection::Check::BEFORE_USE || m_distance == 0 || m_pollutes)
    {
        return mix;
    }
    effort = effort + Draw(m_costs.verify.value());
    if (m_protection->Verify(mix))
    {
        return mix;
    }
    NS_LOG_INFO("A block of generation " << generation << " is polluted; checking each");
    const size_t before = blocks.size();
    held->second = Sift(held->second, effort);
    // A spare that has taken the polluted block's place is news for the next nodes.
    return !m_isDestination && held->second.GetBlocks().size() == before ? Mix(generation, effort)
                                                                         : std::nullopt;
}

Generation
Peer::Sift(const Generation& held, Effort& effort)
{
    Generation clean;
    for (const auto* blocks : {&held.GetBlocks(), &held.GetSpares()})
    {
        for (const Block& block : *blocks)
        {
            if (!clean.IsNew(block))
            {
                continue;
            }
            effort = effort + Draw(m_costs.verify.value());
            if (m_protection->Verify(block))
            {
                clean.Add(block);
            }
            else
            {
                m_discardTrace(drop::POLLUTED);
            }
        }
    }
    return clean;
}

Cpu::Work
Peer::Finish(uint32_t generation)
{
    const auto held = m_generations.find(generation);
    Effort effort;
    if (held == m_generations.end())
    {
        return {};
    }
    if (held->second.IsComplete() && m_protection->GetCheck() == Protection::Check::BEFORE_USE)
    {
        Mix(generation, effort); // Either it vouches for all blocks, or the polluted ones go.
    }
    if (!held->second.IsComplete())
    {
        return {effort, nullptr};
    }
    return {effort + Draw(m_costs.decode),
            [this, generation, data = held->second.Decode()] { m_decodeTrace(generation, data); }};
}

void
Peer::Broadcast(Block block)
{
    block.distance = m_distance;
    if (m_pollutes)
    {
        block.symbols[0] = block.symbols[0] + BigInt::PowerOfTwo(1000);
    }
    const Bytes bytes = block.Serialize();
    const auto packet = Create<Packet>(bytes.data(), bytes.size());
    m_txTrace(packet);
    m_socket->SendTo(packet, 0, InetSocketAddress(Ipv4Address::GetBroadcast(), PORT));
}

} // namespace ns3::charging::coding
