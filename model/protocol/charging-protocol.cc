// SPDX-License-Identifier: GPL-2.0-only

#include "charging-protocol.h"

#include "ns3/boolean.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-timeout.h"
#include "ns3/charging-uplink.h"
#include "ns3/integer.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Protocol);

TypeId
Protocol::GetTypeId()
{
    using Signing = Authenticator::Settings;
    static TypeId tid =
        TypeId("ns3::charging::Protocol")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddAttribute("SignEvery",
                          "l: the sender signs a flow's first packet and every l-th after it.",
                          UintegerValue(1),
                          MakeWatchedAccessor(MakeUintegerAccessor(&Protocol::SetSignEvery,
                                                                   &Protocol::GetSignEvery)),
                          MakeUintegerChecker<uint32_t>(1, 1000))
            .AddAttribute("Tolerance",
                          "s: at l > 1, at most l + s - 1 unsigned packets pass in a row. -1 "
                          "stands for max(2, l - 1), which survives one lost signature.",
                          IntegerValue(-1),
                          MakeWatchedAccessor(MakeIntegerAccessor(&Protocol::SetTolerance,
                                                                  &Protocol::GetTolerance)),
                          MakeIntegerChecker<int32_t>(-1, 10000))
            .AddAttribute(
                "ReplayWindow",
                "How many sequence numbers, up to the highest signed one, may still "
                "arrive. 1 admits no reordering.",
                UintegerValue(MAX_REORDERING),
                MakeWatchedAccessor(
                    MakeFieldAccessor<UintegerValue>(&Protocol::m_signing, &Signing::replayWindow)),
                MakeUintegerChecker<uint32_t>(1, MAX_REORDERING))
            .AddAttribute(
                "ExemptAcks",
                "Whether TCP acknowledgements without data travel unsigned and uncharged.",
                BooleanValue(false),
                MakeWatchedAccessor(MakeBooleanAccessor(&Protocol::m_exemptAcks)),
                MakeBooleanChecker())
            .AddAttribute(
                "RelaysVerify",
                "Whether relays check signatures, or take them on trust.",
                BooleanValue(true),
                MakeWatchedAccessor(
                    MakeFieldAccessor<BooleanValue>(&Protocol::m_signing, &Signing::relaysVerify)),
                MakeBooleanChecker())
            .AddAttribute(
                "DestinationVerifies",
                "Whether the destination checks signatures, or takes them on trust.",
                BooleanValue(true),
                MakeWatchedAccessor(MakeFieldAccessor<BooleanValue>(&Protocol::m_signing,
                                                                    &Signing::destinationVerifies)),
                MakeBooleanChecker())
            .AddAttribute("ReportDelay",
                          "How long a node collects reports before it uploads them.",
                          LinkTimeout(Seconds(1)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Protocol::m_reportDelay)),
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
Protocol::Attach(const Parts& parts)
{
    m_station.host = parts.host;
    m_station.cpu = &parts.host->GetCpu();
    m_station.signer = CreateObject<Signer>(m_station.cpu, parts.registry, parts.nodeId);
    m_station.cost = m_station.signer->cost;
    m_station.registry = parts.registry;
    m_station.self = m_station.signer->self;
    m_station.protocolNumber = GetNumber();
    m_station.reportsToOperator = ReportsToOperator();
    m_station.workTrace = &m_controlWorkTrace;

    m_authenticator = std::make_unique<Authenticator>(
        &m_station,
        parts.policy,
        &m_signing,
        Authenticator::Traces{&m_signTrace, &m_verifyTrace, &m_hashTrace});
    m_uplink = parts.uplink;
    m_uplink->Attach(&m_station, &m_reportDelay);
    if (parts.membership)
    {
        parts.membership->Attach(&m_station, &parts.networkOperator->GetLedger(), [this] {
            return m_behaviour->Renews();
        });
    }
    m_services = std::make_unique<Services>(&m_station, parts.uplink, parts.membership);
    SetOperator(parts.networkOperator);
    // By then the script has named the access point, the newcomers and the cheats.
    Simulator::ScheduleWithContext(parts.nodeId, Time(), &Protocol::Start, this);
}

void
Protocol::SetOperator(Ptr<Operator> networkOperator)
{
    m_operator = networkOperator;
    m_services->SetOperator(networkOperator);
}

void
Protocol::SetBehaviour(Ptr<Behaviour> behaviour)
{
    m_behaviour = behaviour;
}

void
Protocol::Start()
{
    m_services->Start(m_behaviour->WatchesBalance());
}

bool
Protocol::File(Ptr<Report> report)
{
    bool isStored = true;
    for (uint32_t uploads = GetBehaviour().CountUploads(*report); uploads > 0; --uploads)
    {
        isStored = m_uplink->File(report) && isStored;
    }
    return isStored;
}

void
Protocol::SendControl(Ipv4Address destination, uint8_t type, Ptr<Packet> message, Way way)
{
    if (!m_station.cpu->IsPowered())
    {
        return;
    }
    ChargingHeader header;
    header.kind = ChargingHeader::CONTROL;
    header.protocol = GetNumber();
    header.content = type;
    message->AddHeader(header);
    m_controlTxTrace(message);
    m_station.Transmit(message, destination, way);
}

void
Protocol::WorkOnControl(Operation operation,
                        const Header& message,
                        std::function<void()> done) const
{
    Bytes bytes;
    AppendSerialized(bytes, message);
    m_station.Work(operation, bytes, std::move(done), Urgency::URGENT);
}

void
Protocol::RequireCertificate(const Member& subject,
                             Ptr<const Packet> message,
                             std::function<void()> next)
{
    m_services->RequireCertificate(subject, message, std::move(next));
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

uint32_t
Protocol::GetSignEvery() const
{
    return m_signing.signEvery;
}

void
Protocol::SetSignEvery(uint32_t signEvery)
{
    m_signing.signEvery = signEvery;
    if (m_authenticator)
    {
        m_authenticator->NotifySignEvery();
    }
}

int32_t
Protocol::GetTolerance() const
{
    return m_signing.GetTolerance();
}

void
Protocol::SetTolerance(int32_t tolerance)
{
    m_signing.tolerance = tolerance;
}

MicroCredits
Protocol::GetFunds() const
{
    return m_uplink->GetFunds();
}

Behaviour&
Protocol::GetBehaviour() const
{
    return *m_behaviour;
}

const Member&
Protocol::GetSelf() const
{
    return *m_station.self;
}

const Registry&
Protocol::GetRegistry() const
{
    return *m_station.registry;
}

bool
Protocol::IsOwn(Ipv4Address address) const
{
    return GetRegistry().Find(address) == m_station.self;
}

double
Protocol::GetSlowdown() const
{
    return m_station.host->GetSlowdown();
}

Path
Protocol::FindPath(Ipv4Address destination) const
{
    return m_station.host->FindPath(destination);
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
Protocol::UsesSignatures() const
{
    return true;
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
Protocol::ScreenHop(const Datagram& /* datagram */, Ipv4Address /* nextHop */)
{
    return nullptr;
}

bool
Protocol::Detain(const Datagram& /* datagram */,
                 Time /* since */,
                 std::function<void()> /* retry */)
{
    return false;
}

void
Protocol::NotifyLoss(const Packet& /* packet */)
{
}

std::optional<Ipv4Address>
Protocol::FindPreviousHop(const Datagram& /* datagram */) const
{
    return std::nullopt;
}

void
Protocol::AcceptSignature(const Datagram& /* stub */)
{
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

Hashing
Protocol::PlanHashing(const Datagram& /* datagram */) const
{
    const uint32_t bytes = GetHashedBytes();
    return {bytes > 0 ? 1U : 0U, bytes};
}

Authenticator::Demands
Protocol::GetDemands(const Datagram& datagram) const
{
    const auto [count, bytes] = PlanHashing(datagram);
    return {UsesSignatures(), count, bytes};
}

std::optional<RelayPay>
Protocol::GetRelayPay() const
{
    return std::nullopt;
}

double
Protocol::ExpectRelayJoules(const Datagram& datagram) const
{
    return m_authenticator->ExpectJoules(datagram, GetDemands(datagram)) +
           m_station.host->ExpectPassingJoules(datagram);
}

Operator&
Protocol::GetOperator() const
{
    return *m_operator;
}

bool
Protocol::ReportsToOperator() const
{
    return true;
}

bool
Protocol::RoutesThroughAccessPoint() const
{
    return false;
}

void
Protocol::CloseAccounts()
{
}

int64_t
Protocol::AssignStreams(int64_t /* stream */)
{
    return 0;
}

} // namespace ns3::charging
