// SPDX-License-Identifier: GPL-2.0-only

#include "charging-broadcaster.h"

#include "ns3/boolean.h"
#include "ns3/charging-checked-header.h"
#include "ns3/charging-error.h"
#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/integer.h"
#include "ns3/node.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Broadcaster);

namespace
{

constexpr uint8_t HAS_HOP_LIMIT = 16;
constexpr uint8_t HAS_CREDENTIAL = 32;

/// Read @p copy from @p bytes, which are used up.
bool
ParseBroadcast(Bytes& bytes, Broadcaster::Message& copy)
{
    size_t payloadBytes = 0;
    copy.content = Create<Broadcaster::Content>();
    const bool isValid = ReadWhole(bytes, [&](FieldReader& in) {
        const uint8_t first = in.U8();
        copy.content->kind =
            static_cast<Broadcaster::Kind>(first & ~(HAS_HOP_LIMIT | HAS_CREDENTIAL));
        copy.content->signer = in.Address();
        copy.content->number = in.U32();
        payloadBytes = in.Block().size();
        copy.content->signature = in.Block();
        copy.hopsLeft = first & HAS_HOP_LIMIT ? std::optional(in.U8()) : std::nullopt;
        copy.content->credential = first & HAS_CREDENTIAL ? in.Block() : Bytes();
        return copy.content->kind == Broadcaster::BEACON ||
               copy.content->kind == Broadcaster::FLOOD;
    });
    bytes.resize(Broadcaster::SIGNED_HEADER_BYTES + payloadBytes);
    copy.content->message = std::move(bytes);
    return isValid;
}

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
                          MakeTimeChecker(Seconds(0)))
            .AddAttribute("VerifyDuplicates",
                          "Whether every copy of a flood is verified, and only then filtered.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Broadcaster::m_verifiesDuplicates),
                          MakeBooleanChecker())
            .AddAttribute(
                "HopLimit",
                "How often a flood of this node is passed on at most, or -1 for no limit.",
                IntegerValue(-1),
                MakeIntegerAccessor(&Broadcaster::m_hopLimit),
                MakeIntegerChecker<int32_t>(-1, UINT8_MAX))
            .AddAttribute("ManagedFlooding",
                          "Whether the node drops its copy of a flood if it hears another first.",
                          BooleanValue(false),
                          MakeBooleanAccessor(&Broadcaster::m_isManaged),
                          MakeBooleanChecker())
            .AddAttribute("CertificateEvery",
                          "Every so many messages carry the node's certificate, and the others its "
                          "digest. With zero, it knows all keys beforehand.",
                          TypeId::ATTR_GET | TypeId::ATTR_CONSTRUCT,
                          UintegerValue(0),
                          MakeUintegerAccessor(&Broadcaster::m_certificateEvery),
                          MakeUintegerChecker<uint32_t>())
            .AddTraceSource("Meet",
                            "Where certificates travel, a first frame of a sender has come.",
                            MakeTraceSourceAccessor(&Broadcaster::m_meetTrace),
                            "ns3::TracedValueCallback::Void")
            .AddTraceSource("Trust",
                            "Its certificate has held, so long after that message was made.",
                            MakeTraceSourceAccessor(&Broadcaster::m_trustTrace),
                            "ns3::Time::TracedCallback")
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

Ipv4Address
Broadcaster::Message::GetSender() const
{
    return content->signer;
}

Bytes
Broadcaster::Message::GetPayload() const
{
    return {content->message.begin() + SIGNED_HEADER_BYTES, content->message.end()};
}

void
Broadcaster::Attach(Ptr<NetDevice> radio,
                    Ipv4Address address,
                    Signer* signer,
                    std::shared_ptr<Commons> commons)
{
    m_radio = radio;
    m_address = address;
    m_signer = signer;
    m_commons = std::move(commons);
    m_nodeId = radio->GetNode()->GetId();
    if (signer && m_certificateEvery > 0)
    {
        m_trust.emplace(signer, &m_meetTrace, &m_trustTrace);
    }
    m_slowdown = GetSlowdown(*radio->GetNode());
    ReceiveFrames(radio, ETHERTYPE, [this](const Packet& frame, const Address& from) {
        Receive(frame, from);
    });
}

void
Broadcaster::DoDispose()
{
    m_radio = nullptr;
    m_commons = nullptr;
    m_relaying.reset();
    m_trust.reset();
    Object::DoDispose();
}

void
Broadcaster::Conclude(Message& copy, DropReason failure, Time spent) const
{
    Journey& journey = copy.journey;
    const Nanos since = std::exchange(journey.ready, NowInNanos());
    journey.cpu += spent.GetNanoSeconds();
    journey.cpuWait += journey.ready - since - spent.GetNanoSeconds();
    if (failure)
    {
        m_dropTrace(copy, failure);
    }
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
    m_signer->Submit(name,
                     operation,
                     copy->content,
                     [this, copy, done](DropReason failure, Time spent) {
                         Conclude(*copy, failure, spent);
                         done(!failure);
                         m_holdTrace(*copy, -1);
                     });
}

template <typename Done>
void
Broadcaster::Verify(const Ptr<Message>& copy, Done done)
{
    if (!m_trust)
    {
        Process(Operation::VERIFY, copy, done);
        return;
    }
    m_holdTrace(*copy, 1);
    m_trust->Require(copy->content->signer,
                     copy->content->credential,
                     [this, copy, done](DropReason failure, Time spent) {
                         Conclude(*copy, failure, spent);
                         failure ? done(false) : Process(Operation::VERIFY, copy, done);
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
    copy->content = Create<Content>();
    copy->content->kind = kind;
    copy->content->signer = m_address;
    if (kind == FLOOD && m_hopLimit >= 0)
    {
        copy->hopsLeft = m_hopLimit;
    }
    if (m_trust)
    { // The nodes take turns, or all their long messages would fall into one period.
        copy->content->credential =
            m_trust->GetCredential((m_lastNumber + m_nodeId) % m_certificateEvery == 0);
    }
    copy->content->message = {static_cast<uint8_t>(kind | (copy->hopsLeft ? HAS_HOP_LIMIT : 0) |
                                                   (m_trust ? HAS_CREDENTIAL : 0))};
    AppendInteger(copy->content->message, m_address.Get());
    AppendInteger(copy->content->message, ++m_lastNumber);
    AppendBlock(copy->content->message, payload);
    copy->journey.sender = m_nodeId;
    copy->content->number = copy->journey.number = m_lastNumber;
    copy->journey.payloadBytes = payload.size();
    copy->journey.isFlood = kind == FLOOD;
    copy->journey.created = copy->journey.ready = NowInNanos();
    m_sendTrace(*copy,
                static_cast<int32_t>(kind == FLOOD
                                         ? m_commons->audience.CountOthers()
                                         : m_commons->audience.CountNeighbours(m_nodeId)));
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
    Bytes bytes = copy->content->message;
    AppendBlock(bytes, copy->content->signature);
    if (copy->hopsLeft)
    {
        bytes.push_back(*copy->hopsLeft);
    }
    if (!copy->content->credential.empty())
    {
        AppendBlock(bytes, copy->content->credential);
    }
    copy->journey.lastNode = m_nodeId;
    PlainTag<Journey> tag;
    static_cast<Journey&>(tag) = copy->journey;
    uint32_t size = 0;
    for (const auto& frame : m_splitter.Split(bytes, m_radio->GetMtu()))
    {
        size += frame->GetSize();
        frame->AddByteTag(tag);
        m_radio->Send(frame, m_radio->GetBroadcast(), ETHERTYPE);
    }
    m_txTrace(*copy, static_cast<int32_t>(size));
}

bool
Broadcaster::Read(const Packet& frame, const Address& address, Message& copy)
{
    if (PeekPointer(m_commons->frame) == &frame)
    { // The disk radio hands one frame to all its hearers, one after the other.
        copy = m_commons->copy;
        return true;
    }
    Bytes bytes = m_splitter.Join(address, frame);
    PlainTag<Journey> tag;
    if (!frame.FindFirstMatchingByteTag(tag))
    {
        return false;
    }
    copy.journey = static_cast<const Journey&>(tag);
    if (bytes.empty() || !ParseBroadcast(bytes, copy))
    {
        copy.content = nullptr;
    }
    else if (!MessageSplitter::IsPiece(frame))
    {
        m_commons->frame = &frame;
        m_commons->copy = copy;
    }
    return true;
}

void
Broadcaster::Receive(const Packet& frame, const Address& address)
{
    Message heard;
    if (!Read(frame, address, heard) || !isPresent)
    {
        return;
    }
    Journey& journey = heard.journey;
    heard.isDue = journey.isFlood || m_commons->audience.IsFor(journey.sender, m_nodeId);
    if (m_trust && heard.isDue && journey.sender != m_nodeId)
    { // With any piece, or a certificate that never comes whole would seem to take no time.
        m_trust->Meet(journey.sender, journey.created);
    }
    if (!heard.content)
    {
        return;
    }
    const Nanos since = std::exchange(journey.ready, NowInNanos());
    journey.network += journey.ready - since;
    m_rxTrace(heard);
    if (!m_verifiesDuplicates && Filter(heard))
    {
        return;
    }

    const auto copy = Create<Message>(heard);
    const auto verify = [this, copy](auto done) { Verify(copy, done); };
    if (copy->content->kind == FLOOD && !m_verifiesDuplicates)
    {
        m_flooder.Hear(
            uint64_t{copy->content->signer.Get()} << 32 | copy->content->number,
            [this, copy] { return !Filter(*copy); },
            verify,
            [this, copy] { Accept(copy); });
        return;
    }
    verify([this, copy](bool holds) {
        if (holds && !Filter(*copy))
        {
            Accept(copy);
        }
    });
}

bool
Broadcaster::Filter(const Message& copy)
{
    const bool isDuplicate = copy.content->kind == FLOOD &&
                             (copy.content->signer == m_address ||
                              m_floods.Contains(copy.content->signer, copy.content->number));
    if (isDuplicate && m_relaying)
    {
        m_relaying->Cancel(*copy.content);
    }
    return isDuplicate;
}

void
Broadcaster::Accept(const Ptr<Message>& copy)
{
    m_acceptTrace(*copy);
    if (copy->content->kind == FLOOD)
    {
        m_floods.Insert(copy->content->signer, copy->content->number, m_slowdown);
        if (relays && (!copy->hopsLeft || (*copy->hopsLeft)-- > 0))
        {
            ++copy->journey.relays;
            m_isManaged ? Manage(copy) : Transmit(copy, m_maxJitter);
        }
    }
}

void
Broadcaster::Manage(const Ptr<Message>& copy)
{
    if (!m_relaying)
    {
        m_relaying.emplace(PeekPointer(m_radio), random);
    }
    // 802.11 needs a DIFS more to start sending, so its own slot would be too short.
    const auto disk = DynamicCast<DiskNetDevice>(m_radio);
    const Time slot = disk && disk->mac.timing.lora
                          ? NanoSeconds(disk->mac.timing.slot)
                          : Max(Stretch(m_maxJitter, 1.0 / 64), MicroSeconds(1));
    const Time longest = disk ? NanoSeconds(disk->mac.GetMaxDelay()) : MilliSeconds(500);
    m_holdTrace(*copy, 1);
    m_relaying->Add(copy->content,
                    m_commons->audience.FindMarginDb(copy->journey.lastNode, m_nodeId),
                    slot,
                    longest + 256 * slot,
                    [this, copy](bool sends, DropReason failure) {
                        m_holdTrace(*copy, -1);
                        if (sends)
                        {
                            Transmit(copy, Time());
                        }
                        else if (failure)
                        {
                            m_dropTrace(*copy, failure);
                        }
                    });
}

} // namespace ns3::charging
