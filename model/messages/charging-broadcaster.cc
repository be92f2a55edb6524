// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcaster.h"

#include "ns3/boolean.h"
#include "ns3/charging-checked-header.h"
#include "ns3/charging-error.h"
#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/node.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Broadcaster);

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
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("VerifyDuplicates",
                          "Whether every copy of a flood is verified, and only then filtered.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Broadcaster::m_verifiesDuplicates),
                          MakeBooleanChecker())
            .AddTraceSource("Send",
                            "A message is made, for so many nodes.",
                            MakeTraceSourceAccessor(&Broadcaster::m_sendTrace),
                            "ns3::charging::Broadcaster::CountTracedCallback")
            .AddTraceSource("Tx",
                            "A copy of so many bytes is given to the radio.",
                            MakeTraceSourceAccessor(&Broadcaster::m_txTrace),
                            "ns3::charging::Broadcaster::CountTracedCallback")
            .AddTraceSource("Hold",
                            "A copy starts (1) or stops (-1) to wait in the node.",
                            MakeTraceSourceAccessor(&Broadcaster::m_holdTrace),
                            "ns3::charging::Broadcaster::CountTracedCallback")
            .AddTraceSource("Rx",
                            "A copy has arrived whole, and is not yet verified.",
                            MakeTraceSourceAccessor(&Broadcaster::m_rxTrace),
                            "ns3::charging::Broadcaster::MessageTracedCallback")
            .AddTraceSource("Accept",
                            "A copy is new, and its signature holds.",
                            MakeTraceSourceAccessor(&Broadcaster::m_acceptTrace),
                            "ns3::charging::Broadcaster::MessageTracedCallback")
            .AddTraceSource("Drop",
                            "A copy ends at this node, with the reason.",
                            MakeTraceSourceAccessor(&Broadcaster::m_dropTrace),
                            "ns3::charging::Broadcaster::DropTracedCallback");
    return tid;
}

Bytes
Broadcaster::Message::GetPayload() const
{
    return {message.begin() + SIGNED_HEADER_BYTES, message.end()};
}

void
Broadcaster::Attach(Ptr<NetDevice> radio,
                    Ipv4Address address,
                    Signer* signer,
                    std::function<uint32_t(Kind)> countAudience)
{
    m_radio = radio;
    m_address = address;
    m_signer = signer;
    m_countAudience = std::move(countAudience);
    m_slowdown = GetSlowdown(*radio->GetNode());
    const auto receive = [this](Ptr<NetDevice>,
                                Ptr<const Packet> frame,
                                uint16_t,
                                const Address& from,
                                const Address&,
                                NetDevice::PacketType) { Receive(*frame, from); };
    radio->GetNode()->RegisterProtocolHandler(MakeListener(receive), ETHERTYPE, radio);
}

void
Broadcaster::DoDispose()
{
    m_radio = nullptr;
    m_countAudience = nullptr;
    Object::DoDispose();
}

template <typename Done>
void
Broadcaster::Process(Operation operation, const Ptr<Message>& copy, Done done)
{
    if (!m_signer)
    {
        done(true);
        return;
    }
    m_holdTrace(*copy, 1);
    const char* name = operation == Operation::SIGN ? label::SIGN : label::VERIFY;
    m_signer->Submit(name, operation, copy, [this, copy, done](DropReason failure, Time spent) {
        Journey& journey = copy->journey;
        const Nanos since = std::exchange(journey.ready, NowInNanos());
        journey.cpu += spent.GetNanoSeconds();
        journey.cpuWait += journey.ready - since - spent.GetNanoSeconds();
        if (failure)
        {
            m_dropTrace(*copy, failure);
        }
        done(!failure);
        m_holdTrace(*copy, -1);
    });
}

void
Broadcaster::Send(Kind kind, const Bytes& payload)
{
    if (payload.size() > UINT16_MAX)
    {
        throw ConfigError("a broadcast has room for at most 65,535 bytes");
    }
    if (!isPresent)
    {
        return;
    }
    const auto copy = Create<Message>();
    copy->kind = kind;
    copy->signer = m_address;
    copy->message = {kind};
    AppendInteger(copy->message, m_address.Get());
    AppendInteger(copy->message, ++m_lastNumber);
    AppendBlock(copy->message, payload);
    copy->journey.sender = m_radio->GetNode()->GetId();
    copy->number = copy->journey.number = m_lastNumber;
    copy->journey.payloadBytes = payload.size();
    copy->journey.created = copy->journey.ready = NowInNanos();
    m_sendTrace(*copy, static_cast<int32_t>(m_countAudience(kind)));
    Process(Operation::SIGN, copy, [this, copy](bool isSigned) {
        // Neighbours that queued behind the same message would finish, and collide, in lockstep.
        constexpr double jitterShare = 0.1; // It need only outlast the time to notice a signal.
        if (isSigned)
        {
            Transmit(copy, copy->journey.cpuWait > 0 ? Stretch(m_maxJitter, jitterShare) : Time());
        }
    });
}

void
Broadcaster::Transmit(const Ptr<Message>& copy, Time longestWait)
{
    if (longestWait.IsStrictlyPositive())
    {
        m_holdTrace(*copy, 1);
        Flooder::PassOn(*random, longestWait, [this, copy] {
            m_holdTrace(*copy, -1);
            Transmit(copy, Time());
        });
        return;
    }
    if (!isPresent)
    {
        m_dropTrace(*copy, drop::ABSENT);
        return;
    }
    Bytes bytes = copy->message;
    AppendBlock(bytes, copy->signature);
    uint32_t size = 0;
    for (const auto& frame : m_splitter.Split(bytes, m_radio->GetMtu()))
    {
        size += frame->GetSize();
        frame->AddByteTag(copy->journey);
        m_radio->Send(frame, m_radio->GetBroadcast(), ETHERTYPE);
    }
    m_txTrace(*copy, static_cast<int32_t>(size));
}

void
Broadcaster::Receive(const Packet& frame, const Address& address)
{
    Bytes bytes = m_splitter.Join(address, frame);
    const auto copy = Create<Message>();
    const auto read = [&copy](FieldReader& in) {
        copy->kind = static_cast<Kind>(in.U8());
        copy->signer = in.Address();
        copy->number = in.U32();
        in.Block();
        copy->signature = in.Block();
        return copy->kind == BEACON || copy->kind == FLOOD;
    };
    if (bytes.empty() || !isPresent || !frame.FindFirstMatchingByteTag(copy->journey) ||
        !ReadWhole(bytes, read))
    {
        return;
    }
    bytes.resize(bytes.size() - sizeof(uint16_t) - copy->signature.size());
    copy->message = std::move(bytes);
    const Nanos since = std::exchange(copy->journey.ready, NowInNanos());
    copy->journey.network += copy->journey.ready - since;
    m_rxTrace(*copy);

    const auto verify = [this, copy](auto done) { Process(Operation::VERIFY, copy, done); };
    if (copy->kind == FLOOD && !m_verifiesDuplicates)
    {
        m_flooder.Hear(
            uint64_t{copy->signer.Get()} << 32 | copy->number,
            [this, copy] { return !IsDuplicate(*copy); },
            verify,
            [this, copy] { Accept(copy); });
        return;
    }
    verify([this, copy](bool holds) {
        if (holds && !IsDuplicate(*copy))
        {
            Accept(copy);
        }
    });
}

bool
Broadcaster::IsDuplicate(const Message& copy) const
{
    return copy.kind == FLOOD &&
           (copy.signer == m_address || m_floods.Contains(copy.signer, copy.number));
}

void
Broadcaster::Accept(const Ptr<Message>& copy)
{
    m_acceptTrace(*copy);
    if (copy->kind == FLOOD)
    {
        m_floods.Insert(copy->signer, copy->number, m_slowdown);
        if (relays)
        {
            ++copy->journey.relays;
            Transmit(copy, m_maxJitter);
        }
    }
}

} // namespace ns3::charging
