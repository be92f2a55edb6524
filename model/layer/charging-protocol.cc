// SPDX-License-Identifier: GPL-2.0-only

#include "charging-protocol.h"

#include "charging-layer.h"
#include "charging-membership.h"
#include "charging-segment.h"
#include "charging-signing-policy.h"
#include "charging-uplink.h"

#include "ns3/boolean.h"
#include "ns3/integer.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingProtocol");
NS_OBJECT_ENSURE_REGISTERED(Protocol);

TypeId
Protocol::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Protocol")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddAttribute("SignEvery",
                          "l: the sender signs a flow's first packet and every l-th after it.",
                          UintegerValue(1),
                          MakeUintegerAccessor(&Protocol::m_signEvery),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("Tolerance",
                          "s: at l > 1, at most l + s - 1 unsigned packets pass in a row. -1 "
                          "stands for max(2, l - 1), which survives one lost signature.",
                          IntegerValue(-1),
                          MakeIntegerAccessor(&Protocol::SetTolerance, &Protocol::GetTolerance),
                          MakeIntegerChecker<int32_t>(-1, 10000))
            .AddAttribute("ReplayWindow",
                          "How many sequence numbers, up to the highest signed one, may still "
                          "arrive. 1 admits no reordering.",
                          UintegerValue(64),
                          MakeUintegerAccessor(&Protocol::m_replayWindow),
                          MakeUintegerChecker<uint32_t>(1, 10000))
            .AddAttribute(
                "ExemptAcks",
                "Whether TCP acknowledgements without data travel unsigned and uncharged.",
                BooleanValue(false),
                MakeBooleanAccessor(&Protocol::m_exemptAcks),
                MakeBooleanChecker())
            .AddAttribute("RelaysVerify",
                          "Whether relays check signatures, or take them on trust.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&Protocol::m_relaysVerify),
                          MakeBooleanChecker())
            .AddAttribute("DestinationVerifies",
                          "Whether the destination checks signatures, or takes them on trust.",
                          BooleanValue(true),
                          MakeBooleanAccessor(&Protocol::m_destinationVerifies),
                          MakeBooleanChecker())
            .AddAttribute("ReportDelay",
                          "How long a node collects reports before it uploads them.",
                          TimeValue(Seconds(1)),
                          MakeTimeAccessor(&Protocol::m_reportDelay),
                          MakeTimeChecker(Seconds(0)))
            .AddTraceSource("Sign",
                            "A data packet has been signed.",
                            MakeTraceSourceAccessor(&Protocol::m_signTrace),
                            "ns3::charging::Protocol::WorkTracedCallback")
            .AddTraceSource("Verify",
                            "A data packet's signature has been checked.",
                            MakeTraceSourceAccessor(&Protocol::m_verifyTrace),
                            "ns3::charging::Protocol::VerifyTracedCallback")
            .AddTraceSource("Hash",
                            "CPU time has been spent on a data packet's keyed hash or proof.",
                            MakeTraceSourceAccessor(&Protocol::m_hashTrace),
                            "ns3::charging::Protocol::WorkTracedCallback")
            .AddTraceSource("ControlWork",
                            "CPU time has been spent on a control message.",
                            MakeTraceSourceAccessor(&Protocol::m_controlWorkTrace),
                            "ns3::charging::Protocol::WorkTracedCallback")
            .AddTraceSource("ControlTx",
                            "A control message is sent.",
                            MakeTraceSourceAccessor(&Protocol::m_controlTxTrace),
                            "ns3::Packet::TracedCallback");
    return tid;
}

void
Protocol::Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Operator> networkOperator)
{
    m_station.layer = PeekPointer(node->GetObject<Layer>());
    m_station.cpu = PeekPointer(node->GetObject<Cpu>());
    m_station.cost = &m_station.cpu->GetCostTable()->GetSignatureCost(registry->GetScheme().name);
    m_station.registry = registry;
    m_station.self = &registry->GetMember(node->GetId());
    m_station.networkOperator = networkOperator;
    m_station.protocolNumber = GetNumber();
    m_station.workTrace = &m_controlWorkTrace;

    m_policy = PeekPointer(node->GetObject<SigningPolicy>());
    m_policy->Attach(&m_station, m_signEvery);
    m_uplink = PeekPointer(node->GetObject<Uplink>());
    m_uplink->Attach(&m_station, m_reportDelay);
    m_membership = PeekPointer(node->GetObject<Membership>());
    if (m_membership)
    {
        m_membership->Attach(&m_station);
    }
    // By then the script has named the access point, the newcomers and the cheats.
    Simulator::ScheduleWithContext(node->GetId(), Time(), &Protocol::Start, this);
}

void
Protocol::Start()
{
    m_uplink->Start();
    if (m_membership)
    {
        m_membership->Start();
    }
}

Cpu::Work
Protocol::Seal(Ptr<Datagram> datagram, std::function<void()> sealed)
{
    Layer& layer = *m_station.layer;
    if (!layer.IsRunning(datagram->segment))
    {
        return {};
    }
    if (const DropReason refusal = Number(*datagram))
    {
        layer.Drop(datagram->segment, refusal);
        return {};
    }
    if (datagram->isSigned || m_policy->ProvesEveryPacket())
    {
        datagram->digest = Sha256(datagram->ReadSegment());
    }
    if (m_policy->ProvesEveryPacket())
    {
        const auto signLater = [this, datagram, sealed] {
            m_station.layer->Submit(datagram->segment, [this, datagram, sealed] {
                return m_station.layer->IsRunning(datagram->segment) ? Sign(datagram, sealed)
                                                                     : Cpu::Work{};
            });
        };
        if (!m_policy->Prove(datagram, signLater))
        {
            return {};
        }
    }
    return Sign(datagram, std::move(sealed));
}

DropReason
Protocol::Number(Datagram& datagram)
{
    if (const Ledger& ledger = m_station.networkOperator->GetLedger();
        ledger.HasLimit() && !ledger.AllowsSending(GetFunds()))
    {
        return drop::NO_CREDIT;
    }
    Behaviour& behaviour = GetBehaviour();
    datagram.flow.source = behaviour.ChooseSender(datagram.flow);
    Counter& counter = m_counters[datagram.flow];
    const uint32_t sequence = counter.lastSequence + 1;
    datagram.header.protocol = GetNumber();
    datagram.header.sequence = sequence;
    datagram.extension = CreateHeader();
    datagram.payloadBytes = InspectSegment(datagram.header.content, *datagram.segment)
                                .value_or(SegmentInfo{})
                                .payloadBytes;
    datagram.isSigned =
        UsesSignatures() &&
        (sequence == 1 || m_policy->IsDue(datagram.flow, sequence - counter.lastSigned));
    if (const DropReason refusal = Originate(datagram))
    {
        return refusal;
    }
    behaviour.Originate(datagram);
    counter = {sequence, datagram.isSigned ? sequence : counter.lastSigned};
    return nullptr;
}

Cpu::Work
Protocol::Sign(Ptr<Datagram> datagram, std::function<void()> sealed)
{
    const uint32_t bytes = datagram->segment->GetSize();
    Effort signing;
    if (datagram->isSigned)
    {
        datagram->header.signature = GetSelf().keys->Sign(datagram->GetSignedMessage());
        signing = m_station.cpu->Draw(Operation::SIGN, *m_station.cost, bytes);
    }
    const Effort hashing = DrawKeyedHash() + m_policy->Draw(Operation::SIGN, bytes);
    auto done = [this, datagram, signing, hashing, sealed = std::move(sealed)] {
        if (datagram->isSigned)
        {
            m_signTrace(datagram->segment, signing.time);
        }
        if (hashing.time.IsStrictlyPositive())
        {
            m_hashTrace(datagram->segment, hashing.time);
        }
        sealed();
    };
    return {signing + hashing, std::move(done)};
}

Ptr<Datagram>
Protocol::Parse(const Flow& flow, ChargingHeader header, Ptr<Packet> rest) const
{
    auto datagram = Create<Datagram>();
    datagram->flow = flow;
    datagram->isSigned = !header.signature.empty();
    datagram->extension = CreateHeader();
    datagram->segment = rest;
    if (header.protocol != GetNumber() ||
        (datagram->isSigned &&
         header.signature.size() != GetRegistry().GetScheme().signatureBytes) ||
        !datagram->extension->RemoveFrom(rest))
    {
        return nullptr;
    }
    const auto info = InspectSegment(header.content, *rest);
    if (!info)
    {
        return nullptr;
    }
    datagram->payloadBytes = info->payloadBytes;
    datagram->header = std::move(header);
    return datagram;
}

void
Protocol::Admit(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted)
{
    const Member* sender = GetRegistry().Find(datagram->flow.source);
    if (!sender || !GetRegistry().Find(datagram->flow.destination) ||
        (!m_membership && !sender->isCertified))
    {
        m_station.layer->Drop(datagram->segment, drop::UNREGISTERED);
        return;
    }
    auto job = [this, datagram, accepted = std::move(accepted)]() mutable {
        return Check(datagram, std::move(accepted));
    };
    if (!m_membership)
    {
        m_station.layer->Submit(datagram->segment, std::move(job));
        return;
    }
    m_membership->Require(*sender, datagram->segment, [this, datagram, job] {
        m_station.layer->Submit(datagram->segment, job);
    });
}

Cpu::Work
Protocol::Check(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted)
{
    if (!m_station.layer->IsRunning(datagram->segment))
    {
        return {};
    }
    const bool isRelay = !IsOwn(datagram->flow.destination);
    DropReason refusal = isRelay ? GetBehaviour().Consider(*datagram) : nullptr;
    refusal = refusal ? refusal : Screen(*datagram);
    refusal =
        refusal
            ? refusal
            : GetGuard(datagram->flow).Screen(datagram->header.sequence, IsVouchedFor(*datagram));
    if (refusal)
    {
        m_station.layer->Drop(datagram->segment, refusal);
        return {};
    }
    // The CPU serves one job at a time, so nothing changes the guard before this one is done.
    const uint32_t bytes = datagram->segment->GetSize();
    const bool verifies = isRelay ? m_relaysVerify : m_destinationVerifies;
    const Effort verifying = verifies && datagram->isSigned
                                 ? m_station.cpu->Draw(Operation::VERIFY, *m_station.cost, bytes)
                                 : Effort{};
    const Effort hashing = (isRelay || !UsesSignatures() ? DrawKeyedHash() : Effort{}) +
                           (verifies ? m_policy->Draw(Operation::VERIFY, bytes) : Effort{});
    auto done =
        [this, datagram, isRelay, verifies, verifying, hashing, accepted = std::move(accepted)] {
            if (hashing.time.IsStrictlyPositive())
            {
                m_hashTrace(datagram->segment, hashing.time);
            }
            if (!verifies)
            {
                datagram->digest = Sha256(datagram->ReadSegment()); // A receipt needs it.
            }
            DropReason failure = verifies ? Authenticate(*datagram, verifying.time) : nullptr;
            failure = failure ? failure : Accept(*datagram, isRelay);
            if (failure)
            {
                m_station.layer->Drop(datagram->segment, failure);
            }
            else
            {
                accepted(datagram);
            }
        };
    return {verifying + hashing, std::move(done)};
}

bool
Protocol::IsVouchedFor(const Datagram& datagram) const
{
    return datagram.isSigned || m_policy->ProvesEveryPacket() || !UsesSignatures();
}

DropReason
Protocol::Authenticate(Datagram& datagram, Time cost)
{
    const Member& sender = *GetRegistry().Find(datagram.flow.source);
    if (datagram.isSigned)
    {
        const bool valid = sender.verifier.Verify(*sender.keys, datagram);
        NS_LOG_LOGIC("Packet " << datagram.header.sequence << " of " << datagram.flow.source
                               << (valid ? " is good" : " is bad"));
        m_verifyTrace(datagram.segment, cost, valid);
        if (!valid)
        {
            GetGuard(datagram.flow).Stop();
            return drop::BAD_SIGNATURE;
        }
    }
    else if (m_policy->ProvesEveryPacket())
    {
        datagram.digest = Sha256(datagram.ReadSegment());
    }
    return m_policy->Accept(datagram, sender) ? nullptr : drop::UNPROVEN;
}

DropReason
Protocol::Accept(Datagram& datagram, bool isRelay)
{
    GetGuard(datagram.flow).Accept(datagram.header.sequence, IsVouchedFor(datagram));
    if (!isRelay)
    {
        Deliver(datagram);
        return nullptr;
    }
    Relay(datagram);
    return GetBehaviour().Relay(datagram);
}

FlowGuard&
Protocol::GetGuard(const Flow& flow)
{
    const uint32_t maxUnsigned = m_signEvery == 1 ? 0 : m_signEvery + GetTolerance() - 1;
    return m_guards.try_emplace(flow, maxUnsigned, m_replayWindow).first->second;
}

Effort
Protocol::DrawKeyedHash()
{
    return GetHashedBytes() > 0
               ? m_station.cpu->Draw(Operation::KEYED_HASH, *m_station.cost, GetHashedBytes())
               : Effort{};
}

int32_t
Protocol::GetTolerance() const
{
    return m_tolerance >= 0 ? m_tolerance : std::max(2, static_cast<int32_t>(m_signEvery) - 1);
}

void
Protocol::SetTolerance(int32_t tolerance)
{
    m_tolerance = tolerance;
}

} // namespace ns3::charging
