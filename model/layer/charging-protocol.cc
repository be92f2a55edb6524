// SPDX-License-Identifier: GPL-2.0-only

#include "charging-protocol.h"

#include "charging-layer.h"
#include "charging-segment.h"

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
                            "CPU time has been spent on a data packet's keyed hash.",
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
    m_layer = PeekPointer(node->GetObject<Layer>());
    m_cpu = PeekPointer(node->GetObject<Cpu>());
    m_cost = &m_cpu->GetCostTable()->GetSignatureCost(registry->GetScheme().name);
    m_registry = registry;
    m_self = &registry->GetMember(node->GetId());
    m_operator = networkOperator;
}

void
Protocol::DoDispose()
{
    m_upload.Cancel();
    Object::DoDispose();
}

Cpu::Work
Protocol::Seal(Ptr<Datagram> datagram, std::function<void()> sealed)
{
    Counter& counter = m_counters[datagram->flow];
    datagram->header.protocol = GetNumber();
    datagram->header.sequence = counter.lastSequence + 1;
    datagram->extension = CreateHeader();
    datagram->payloadBytes = InspectSegment(datagram->header.content, *datagram->segment)
                                 .value_or(SegmentInfo{})
                                 .payloadBytes;
    datagram->isSigned = datagram->header.sequence == counter.nextSignature;
    if (const DropReason refusal = Originate(*datagram))
    {
        m_layer->Drop(datagram->segment, refusal);
        return {};
    }
    ++counter.lastSequence;

    Time signTime;
    if (datagram->isSigned)
    {
        counter.nextSignature = counter.lastSequence + m_signEvery;
        datagram->digest = Sha256(datagram->ReadSegment());
        datagram->header.signature = m_self->keys->Sign(datagram->GetSignedMessage());
        signTime = m_cpu->DrawSignTime(*m_cost, datagram->segment->GetSize());
    }
    const Time hashTime = DrawHashTime();
    auto done = [this, datagram, signTime, hashTime, sealed = std::move(sealed)] {
        if (datagram->isSigned)
        {
            m_signTrace(datagram->segment, signTime);
        }
        if (hashTime.IsStrictlyPositive())
        {
            m_hashTrace(datagram->segment, hashTime);
        }
        sealed();
    };
    return {signTime + hashTime, std::move(done)};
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
        (datagram->isSigned && header.signature.size() != m_registry->GetScheme().signatureBytes) ||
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

Cpu::Work
Protocol::Check(Ptr<Datagram> datagram, std::function<void(Ptr<Datagram>)> accepted)
{
    const Flow& flow = datagram->flow;
    DropReason refusal = m_registry->Find(flow.source) && m_registry->Find(flow.destination)
                             ? Screen(*datagram)
                             : drop::UNREGISTERED;
    if (!refusal)
    {
        refusal = GetGuard(flow).Screen(datagram->header.sequence, datagram->isSigned);
    }
    if (refusal)
    {
        m_layer->Drop(datagram->segment, refusal);
        return {};
    }

    // The CPU serves one job at a time, so nothing changes the guard before this one is done.
    const bool isRelay = !IsOwn(flow.destination);
    const Time verifyTime =
        datagram->isSigned ? m_cpu->DrawVerifyTime(*m_cost, datagram->segment->GetSize()) : Time();
    const Time hashTime = isRelay ? DrawHashTime() : Time();
    auto done = [this, datagram, isRelay, verifyTime, hashTime, accepted = std::move(accepted)] {
        if (hashTime.IsStrictlyPositive())
        {
            m_hashTrace(datagram->segment, hashTime);
        }
        FlowGuard& guard = GetGuard(datagram->flow);
        if (!IsAuthentic(*datagram, verifyTime))
        {
            guard.Stop();
            m_layer->Drop(datagram->segment, drop::BAD_SIGNATURE);
            return;
        }
        guard.Accept(datagram->header.sequence, datagram->isSigned);
        if (isRelay)
        {
            Relay(*datagram);
        }
        else
        {
            Deliver(*datagram);
        }
        accepted(datagram);
    };
    return {verifyTime + hashTime, std::move(done)};
}

bool
Protocol::IsAuthentic(Datagram& datagram, Time cost)
{
    if (!datagram.isSigned)
    {
        return true;
    }
    const Member& sender = *m_registry->Find(datagram.flow.source);
    const bool valid = sender.verifier.Verify(*sender.keys, datagram);
    NS_LOG_LOGIC("Packet " << datagram.header.sequence << " of " << datagram.flow.source
                           << (valid ? " is good" : " is bad"));
    m_verifyTrace(datagram.segment, cost, valid);
    return valid;
}

FlowGuard&
Protocol::GetGuard(const Flow& flow)
{
    const uint32_t maxUnsigned = m_signEvery == 1 ? 0 : m_signEvery + GetTolerance() - 1;
    return m_guards.try_emplace(flow, maxUnsigned, m_replayWindow).first->second;
}

Time
Protocol::DrawHashTime()
{
    return GetHashedBytes() > 0 ? m_cpu->DrawKeyedHashTime(GetHashedBytes()) : Time();
}

void
Protocol::File(Ptr<const Report> report)
{
    if (m_outbox.empty())
    {
        m_upload = Simulator::Schedule(m_reportDelay, &Protocol::UploadReports, this);
    }
    m_outbox.push_back(report);
}

void
Protocol::UploadReports()
{
    m_upload.Cancel();
    for (const auto& report : std::exchange(m_outbox, {}))
    {
        m_operator->Receive(*m_self, *report);
    }
}

void
Protocol::SendControl(Ipv4Address destination, uint8_t type, const Header& message)
{
    ChargingHeader header;
    header.kind = ChargingHeader::CONTROL;
    header.protocol = GetNumber();
    header.content = type;
    const auto packet = Create<Packet>();
    packet->AddHeader(message);
    packet->AddHeader(header);
    m_controlTxTrace(packet);
    m_layer->SendUncharged(packet, destination);
}

void
Protocol::HandleControl(Ipv4Address source, const ChargingHeader& header, Ptr<Packet> message)
{
    if (const DropReason refusal = header.protocol == GetNumber()
                                       ? ReceiveControl(source, header.content, message)
                                       : drop::MALFORMED)
    {
        m_layer->Drop(message, refusal);
    }
}

void
Protocol::WorkOnControl(Operation operation, const Header& message, std::function<void()> done)
{
    const uint32_t bytes = message.GetSerializedSize();
    const Time cost = operation == Operation::SIGN     ? m_cpu->DrawSignTime(*m_cost, bytes)
                      : operation == Operation::VERIFY ? m_cpu->DrawVerifyTime(*m_cost, bytes)
                                                       : m_cpu->DrawKeyedHashTime(bytes);
    if (cost.IsZero())
    {
        done();
        return;
    }
    const auto packet = Create<Packet>();
    packet->AddHeader(message);
    const auto finish = [this, packet, cost, done = std::move(done)] {
        m_controlWorkTrace(packet, cost);
        done();
    };
    if (!m_cpu->Submit([cost, finish] { return Cpu::Work{cost, finish}; }))
    {
        m_layer->Drop(packet, drop::CPU_QUEUE_FULL);
    }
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

Usage
Protocol::GetBillable() const
{
    return m_billable;
}

bool
Protocol::ExemptsAcks() const
{
    return m_exemptAcks;
}

const Member&
Protocol::GetSelf() const
{
    return *m_self;
}

const Registry&
Protocol::GetRegistry() const
{
    return *m_registry;
}

bool
Protocol::IsOwn(Ipv4Address address) const
{
    return m_registry->Find(address) == m_self;
}

Path
Protocol::FindPath(const Flow& flow)
{
    return m_layer->FindPath(flow);
}

void
Protocol::Validate() const
{
}

bool
Protocol::PricesBytes() const
{
    return false;
}

bool
Protocol::IsIdle() const
{
    return true;
}

DropReason
Protocol::Screen(const Datagram& /* datagram */) const
{
    return nullptr;
}

DropReason
Protocol::ReceiveControl(Ipv4Address /* source */, uint8_t /* type */, Ptr<Packet> /* message */)
{
    return drop::MALFORMED;
}

uint32_t
Protocol::GetHashedBytes() const
{
    return 0;
}

} // namespace ns3::charging
