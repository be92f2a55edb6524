// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcaster.h"

#include "ns3/charging-checked-header.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-timeout.h"
#include "ns3/disk-net-device.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Broadcaster);

namespace
{

/// Of FloodJitter, for a node's own message. It need only outlast the time to notice a signal.
constexpr double QUEUED_JITTER_SHARE = 0.1;

} // namespace

TypeId
Broadcaster::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Broadcaster")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddConstructor<Broadcaster>()
            .AddAttribute("FloodJitter",
                          "The longest random wait before a flooded message is passed on.",
                          LinkTimeout(MilliSeconds(10)),
                          MakeTimeAccessor(&Broadcaster::m_maxJitter),
                          MakeTimeChecker(Seconds(0)));
    return tid;
}

void
Broadcaster::Copy::Account(Time spent)
{
    const Nanos since = std::exchange(journey.ready, NowInNanos());
    journey.cpu += spent.GetNanoSeconds();
    journey.cpuWait += journey.ready - since - spent.GetNanoSeconds();
}

void
Broadcaster::Attach(Host host)
{
    m_host = std::move(host);
    const auto node = m_host.radio->GetNode();
    m_slowdown = GetSlowdown(*node);
    StretchTimeouts(*this, m_slowdown);
    node->RegisterProtocolHandler(MakeListener(&Broadcaster::Receive, this),
                                  ETHERTYPE,
                                  m_host.radio);
}

void
Broadcaster::DoDispose()
{
    m_host = {};
    m_waiting = {};
    Object::DoDispose();
}

int64_t
Broadcaster::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
Broadcaster::Send(Kind kind, uint32_t bytes, uint32_t number)
{
    const auto copy = Create<Copy>();
    copy->journey.message = number;
    copy->journey.payloadBytes = bytes;
    copy->journey.created = copy->journey.ready = NowInNanos();
    Bytes& message = copy->claim.message = {kind};
    AppendInteger(message, m_host.address.Get());
    AppendInteger(message, ++m_lastNumber);
    AppendBlock(message, Bytes(bytes));
    if (!m_host.signer)
    {
        Transmit(*copy);
        return;
    }
    m_host.report(Step::HOLD, copy->journey, 0);
    m_host.signer->Sign(label::SIGN, message, [this, copy](const MessageSigner::Outcome& outcome) {
        if (outcome.failure)
        {
            m_host.report(Step::RELEASE, copy->journey, 0);
            m_host.drop(copy->journey, outcome.failure, true);
            return;
        }
        copy->claim.signature = outcome.signature;
        copy->Account(outcome.spent);
        // Neighbours that queued behind the same message would finish, and collide, in lockstep.
        const bool hasQueued = copy->journey.cpuWait > 0;
        Release(copy, hasQueued ? Stretch(m_maxJitter, QUEUED_JITTER_SHARE) : Time());
    });
}

void
Broadcaster::Transmit(const Copy& copy)
{
    if (!m_host.isPresent())
    {
        m_host.drop(copy.journey, drop::ABSENT, copy.journey.relays == 0);
        return;
    }
    Bytes bytes = copy.claim.message;
    AppendBlock(bytes, copy.claim.signature);
    const auto frames = m_splitter.Split(bytes, m_host.radio->GetMtu());
    uint32_t size = 0;
    for (const auto& frame : frames)
    {
        size += frame->GetSize();
        frame->AddByteTag(copy.journey);
        m_host.radio->Send(frame, m_host.radio->GetBroadcast(), ETHERTYPE);
    }
    m_host.report(Step::SEND, copy.journey, size);
}

void
Broadcaster::Receive(Ptr<NetDevice>,
                     Ptr<const Packet> frame,
                     uint16_t,
                     const Address& address,
                     const Address&,
                     NetDevice::PacketType)
{
    Bytes bytes = m_splitter.Join(address, *frame);
    const auto copy = Create<Copy>();
    const auto read = [&copy](FieldReader& in) {
        copy->kind = static_cast<Kind>(in.U8());
        copy->claim.signer = in.Address();
        copy->number = in.U32();
        in.Block();
        copy->claim.signature = in.Block();
        return copy->kind == BEACON || copy->kind == FLOOD;
    };
    if (bytes.empty() || !m_host.isPresent() || !frame->FindFirstMatchingByteTag(copy->journey) ||
        !ReadWhole(bytes, read))
    {
        return;
    }
    bytes.resize(bytes.size() - sizeof(uint16_t) - copy->claim.signature.size());
    copy->claim.message = std::move(bytes);
    const Nanos since = std::exchange(copy->journey.ready, NowInNanos());
    copy->journey.network += copy->journey.ready - since;
    m_host.report(Step::HEAR, copy->journey, 0);
    Consider(copy);
}

bool
Broadcaster::IsDuplicate(const Copy& copy)
{
    return copy.kind == FLOOD && (copy.claim.signer == m_host.address ||
                                  m_floods.Contains(copy.claim.signer, copy.number));
}

void
Broadcaster::Consider(Ptr<Copy> copy)
{
    if (!m_host.signer)
    {
        Accept(copy);
        return;
    }
    const uint64_t key = uint64_t{copy->claim.signer.Get()} << 32 | copy->number;
    if (copy->kind == FLOOD && !m_host.verifiesDuplicates &&
        (IsDuplicate(*copy) || m_waiting.Wait(key, [this, copy] { Consider(copy); })))
    {
        return;
    }
    const auto done = [this, copy, key](const MessageSigner::Outcome& outcome) {
        if (outcome.failure)
        {
            m_host.drop(copy->journey, outcome.failure, false);
        }
        else
        {
            copy->Account(outcome.spent);
            Accept(copy);
        }
        m_host.report(Step::RELEASE, copy->journey, 0);
        m_waiting.Release(key);
    };
    m_host.report(Step::HOLD, copy->journey, 0);
    m_host.signer->Verify(label::VERIFY, copy->claim, done);
}

void
Broadcaster::Accept(Ptr<Copy> copy)
{
    if (IsDuplicate(*copy))
    {
        return;
    }
    m_host.report(Step::ACCEPT, copy->journey, 0);
    if (copy->kind == BEACON)
    {
        return;
    }
    m_floods.Insert(copy->claim.signer, copy->number, m_slowdown);
    if (m_host.relays)
    { // Without a random wait, all who heard it would send at once.
        m_host.report(Step::HOLD, copy->journey, 0);
        ++copy->journey.relays;
        Release(copy, m_maxJitter);
    }
}

void
Broadcaster::Release(Ptr<Copy> copy, Time longestWait)
{
    if (longestWait.IsStrictlyPositive())
    {
        const Time wait = Stretch(longestWait, m_random->GetValue());
        Simulator::Schedule(wait, &Broadcaster::Release, this, copy, Time());
        return;
    }
    m_host.report(Step::RELEASE, copy->journey, 0);
    Transmit(*copy);
}

} // namespace ns3::charging
