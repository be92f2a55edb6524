// SPDX-License-Identifier: GPL-2.0-only

#include "charging-proof-fetcher.h"

#include "ns3/charging-timeout.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

namespace
{

constexpr int64_t FIRST_WAIT_MS = 125;
constexpr uint32_t MAX_DOUBLINGS = 3;
constexpr int64_t LEARNING_WAIT_MS = 10000;
constexpr size_t MAX_PACKETS_ASKED = 64;

/// An answer takes on no further packet beyond this size, so that it seldom needs fragments.
constexpr size_t ANSWER_BYTES = 1000;

/// Only the chain of a bundle of hundreds is longer.
constexpr size_t MAX_ANSWER_BYTES = 60000;

Bytes
WriteSubject(const Flow& flow, const std::vector<uint32_t>& sequences)
{
    Bytes body;
    AppendInteger(body, flow.source.Get());
    AppendInteger(body, flow.destination.Get());
    AppendInteger(body, static_cast<uint8_t>(sequences.size()));
    for (uint32_t sequence : sequences)
    {
        AppendInteger(body, sequence);
    }
    return body;
}

} // namespace

ProofFetcher::ProofFetcher(const Station* station, Authenticator* authenticator, Hooks hooks)
    : m_station(station),
      m_authenticator(authenticator),
      m_hooks(std::move(hooks))
{
}

ProofFetcher::~ProofFetcher()
{
    for (auto& entry : m_inquiries)
    {
        entry.second.timer.Cancel();
    }
}

void
ProofFetcher::Hold(const Datagram& datagram, Ipv4Address neighbour, Search search, Retry retry)
{
    const bool isNew = search.stage == Stage::UNASKED;
    search.start = isNew ? Simulator::Now() : search.start;
    Inquiry& inquiry = m_inquiries[datagram.flow];
    inquiry.held.emplace(
        datagram.header.sequence,
        Held{isNew ? std::optional(neighbour) : std::nullopt, search, std::move(retry)});
    if (inquiry.timer.IsExpired())
    {
        inquiry.requests = 0;
        inquiry.timer = Simulator::ScheduleNow(&ProofFetcher::Ask, this, datagram.flow);
    }
}

void
ProofFetcher::Ask(Flow flow)
{
    Inquiry& inquiry = m_inquiries[flow];
    inquiry.isLearning = false;
    const double slowdown = m_station->host->GetSlowdown();
    std::vector<Held> expired;
    std::vector<uint32_t> sequences;
    std::optional<Ipv4Address> neighbour;
    for (auto next = inquiry.held.begin(); next != inquiry.held.end();)
    {
        auto& [sequence, held] = *next;
        if (Simulator::Now() - held.search.start >= Stretch(Seconds(MAX_HOLD_SECONDS), slowdown))
        {
            expired.push_back(std::move(held));
            next = inquiry.held.erase(next);
            continue;
        }
        if (sequences.size() < MAX_PACKETS_ASKED)
        {
            sequences.push_back(sequence);
        }
        neighbour = held.neighbour ? held.neighbour : neighbour; // The latest is the likeliest.
        ++next;
    }
    if (!sequences.empty())
    {
        const bool isDirect = neighbour && inquiry.requests % 2 == 0;
        const Way way = isDirect ? Way::DIRECT : Way::ROUTED;
        const int64_t waitMs = FIRST_WAIT_MS << std::min(inquiry.requests++, MAX_DOUBLINGS);
        inquiry.timer = Simulator::Schedule(Stretch(MilliSeconds(waitMs), slowdown),
                                            &ProofFetcher::Ask,
                                            this,
                                            flow);
        m_station->Send({ServiceMessage::PROOF_REQUEST,
                         static_cast<uint32_t>(way),
                         WriteSubject(flow, sequences),
                         {}},
                        isDirect ? *neighbour : flow.source,
                        way);
    }
    for (const Held& held : expired)
    {
        held.retry({Stage::UNANSWERED, held.search.start});
    }
}

DropReason
ProofFetcher::Receive(Ipv4Address source, const ServiceMessage& message)
{
    const bool isAnswer = message.type == ServiceMessage::PROOF;
    const auto content = Create<Message>();
    const auto read = [&](FieldReader& in) {
        content->flow = {in.Address(), in.Address()};
        content->sequences.resize(in.U8());
        std::generate(content->sequences.begin(), content->sequences.end(), [&in] {
            return in.U32();
        });
        while (isAnswer && in.IsOk() && !in.IsAtEnd())
        {
            const auto stub = StubArchive::Read(in, content->flow, m_hooks.createHeader());
            if (!stub || (stub->isSigned && stub->header.signature.size() !=
                                                m_station->registry->GetScheme().signatureBytes))
            {
                return false;
            }
            content->stubs.push_back(stub);
        }
        return true;
    };
    if (!ReadWhole(message.body, read))
    {
        return drop::MALFORMED;
    }
    if (!isAnswer)
    {
        const bool isDirect = message.number == static_cast<uint32_t>(Way::DIRECT);
        Answer(*content, source, isDirect ? Way::DIRECT : Way::ROUTED);
        return nullptr;
    }
    const auto entry = m_inquiries.find(content->flow);
    if (entry == m_inquiries.end() || entry->second.isLearning ||
        std::none_of(content->sequences.begin(), content->sequences.end(), [&](uint32_t sequence) {
            return entry->second.held.count(sequence) > 0;
        }))
    {
        return nullptr; // An earlier answer has served.
    }
    const Registry& registry = *m_station->registry;
    content->isFromSender = registry.Find(source) == registry.Find(content->flow.source);
    Inquiry& inquiry = entry->second;
    inquiry.isLearning = true;
    inquiry.timer.Cancel(); // The new one only matters if the CPU gives the work up.
    inquiry.timer = Simulator::Schedule(MilliSeconds(LEARNING_WAIT_MS),
                                        &ProofFetcher::Ask,
                                        this,
                                        content->flow);
    Learn(content, 0);
    return nullptr;
}

void
ProofFetcher::Answer(const Message& request, Ipv4Address asker, Way way) const
{
    std::vector<uint32_t> answered;
    StubArchive::Stubs stubs;
    Bytes bytes;
    for (uint32_t sequence : request.sequences)
    {
        m_authenticator->GetArchive().Collect(request.flow, sequence, stubs);
        Bytes grown;
        for (const auto& [number, stub] : stubs)
        {
            if (grown.size() + stub.size() > MAX_ANSWER_BYTES)
            {
                break;
            }
            AppendBytes(grown, stub);
        }
        if (!answered.empty() && grown.size() > std::max(bytes.size(), ANSWER_BYTES))
        {
            break;
        }
        answered.push_back(sequence);
        bytes = std::move(grown);
    }
    Bytes body = WriteSubject(request.flow, answered);
    AppendBytes(body, bytes);
    m_station->Send({ServiceMessage::PROOF, 0, std::move(body), {}}, asker, way);
}

void
ProofFetcher::Learn(Ptr<const Message> answer, size_t index)
{
    if (index == answer->stubs.size())
    {
        Conclude(*answer);
        return;
    }
    const Ptr<const Datagram> stub = answer->stubs[index];
    const bool isRelay = m_station->registry->Find(stub->flow.destination) != m_station->self;
    const bool isNewSignature = stub->isSigned && !m_authenticator->GetArchive().Has(*stub);
    const auto accept = [this, answer, index, stub, isRelay, isNewSignature] {
        if (!m_hooks.screen(*stub) && m_authenticator->AcceptStub(*stub, isRelay) && isNewSignature)
        {
            m_hooks.acceptSignature(*stub);
        }
        Learn(answer, index + 1);
    };
    if (m_authenticator->Verifies(isRelay))
    {
        m_station->Work(isNewSignature ? Operation::VERIFY : Operation::KEYED_HASH,
                        stub->GetSignedMessage(),
                        accept,
                        Urgency::URGENT);
    }
    else
    {
        accept();
    }
}

void
ProofFetcher::Conclude(const Message& answer)
{
    Inquiry& inquiry = m_inquiries[answer.flow];
    std::vector<Held> served;
    for (uint32_t sequence : answer.sequences)
    {
        while (auto entry = inquiry.held.extract(sequence))
        {
            served.push_back(std::move(entry.mapped()));
        }
    }
    inquiry.requests = 0;
    inquiry.timer.Cancel();
    inquiry.timer = Simulator::ScheduleNow(&ProofFetcher::Ask, this, answer.flow);
    for (const Held& held : served)
    {
        held.retry({answer.isFromSender ? Stage::SENDER_ANSWERED : Stage::NEIGHBOUR_ANSWERED,
                    held.search.start});
    }
}

} // namespace ns3::charging
