// SPDX-License-Identifier: GPL-2.0-only

#include "scp.h"

#include "scp-accountant.h"

#include "ns3/boolean.h"
#include "ns3/charging-accessors.h"
#include "ns3/charging-timeout.h"
#include "ns3/double.h"
#include "ns3/scp-header.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Scp);

TypeId
Scp::GetTypeId()
{
    using Timing = ScpConfirmer::Timing;
    static TypeId tid =
        TypeId("ns3::charging::Scp")
            .SetParent<Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<Scp>()
            .AddAttribute("PriceSend",
                          "SCP and Salem: credits per byte of payload that the sender pays.",
                          DoubleValue(0.4),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Scp::m_priceSend)),
                          MakeDoubleChecker<double>(0, 1e4))
            .AddAttribute("PriceReceive",
                          "SCP: credits per byte of payload that the destination pays.",
                          DoubleValue(0.2),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Scp::m_priceReceive)),
                          MakeDoubleChecker<double>(0, 1e4))
            .AddAttribute("Reward",
                          "All but Sprite: credits per byte of payload that each relay earns.",
                          DoubleValue(0.2),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Scp::m_reward)),
                          MakeDoubleChecker<double>(0, 1e4))
            .AddAttribute("ConfirmEvery",
                          "SCP: the destination confirms after this many packets on one route.",
                          UintegerValue(10),
                          MakeWatchedAccessor(
                              MakeFieldAccessor<UintegerValue>(&Scp::m_timing, &Timing::every)),
                          MakeUintegerChecker<uint32_t>(1, ScpConfirmation::MAX_PACKETS / 2))
            .AddAttribute(
                "ConfirmTimeout",
                "SCP: the longest wait before a confirmation, and between its repeats.",
                LinkTimeout(Seconds(2)),
                MakeWatchedAccessor(MakeFieldAccessor<TimeValue>(&Scp::m_timing, &Timing::timeout)),
                MakeTimeChecker(MilliSeconds(1)))
            .AddAttribute("ConfirmRetries",
                          "SCP: how often an unacknowledged confirmation is repeated once its "
                          "route is quiet.",
                          UintegerValue(3),
                          MakeWatchedAccessor(
                              MakeFieldAccessor<UintegerValue>(&Scp::m_timing, &Timing::retries)),
                          MakeUintegerChecker<uint32_t>(0, 1000))
            .AddAttribute("OverduePackets",
                          "SCP: how many more packets a last relay forwards to a destination that "
                          "has confirmed nothing for twice ConfirmTimeout.",
                          UintegerValue(20),
                          MakeWatchedAccessor(MakeUintegerAccessor(&Scp::m_overduePackets)),
                          MakeUintegerChecker<uint32_t>(1))
            .AddAttribute(
                "ForgetDebtsAfter",
                "SCP: the pause in the traffic after which it serves that destination again.",
                LinkTimeout(Seconds(60)),
                MakeWatchedAccessor(MakeTimeAccessor(&Scp::m_forgetDebtsAfter)),
                MakeTimeChecker(Seconds(0)))
            .AddAttribute("SignConfirmations",
                          "SCP: whether the destination signs confirmations, so that the last "
                          "relay can check them.",
                          BooleanValue(false),
                          MakeWatchedAccessor(MakeBooleanAccessor(&Scp::m_signConfirmations)),
                          MakeBooleanChecker());
    return tid;
}

Ptr<Operator>
Scp::CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const
{
    return Create<ScpAccountant>(registry,
                                 ledger,
                                 ScpPrices{ToMicroCredits(m_priceSend),
                                           ToMicroCredits(m_priceReceive),
                                           ToMicroCredits(m_reward)});
}

void
Scp::DoDispose()
{
    m_confirmer.reset();
    m_creditor.Reset();
    Protocol::DoDispose();
}

bool
Scp::PricesBytes() const
{
    return true;
}

bool
Scp::IsIdle() const
{
    return !m_confirmer || m_confirmer->IsIdle();
}

std::optional<RelayPay>
Scp::GetRelayPay() const
{
    return RelayPay{0, ToMicroCredits(m_reward)};
}

MicroCredits
Scp::GetPrice(const Datagram& datagram) const
{
    return datagram.payloadBytes * ToMicroCredits(m_priceSend);
}

DropReason
Scp::ScreenHop(const Datagram& datagram, Ipv4Address nextHop)
{
    const Member* destination = GetRegistry().Find(datagram.flow.destination);
    const bool serves =
        GetRegistry().Find(nextHop) != destination ||
        m_creditor.Serve(
            destination->address,
            datagram.segment->GetUid(),
            {m_timing.timeout * 2, m_overduePackets, m_forgetDebtsAfter, GetSlowdown()});
    return serves ? nullptr : drop::UNCONFIRMED;
}

bool
Scp::Detain(const Datagram& datagram, Time since, std::function<void()> retry)
{
    return m_creditor.Hold(GetRegistry().Find(datagram.flow.destination)->address,
                           since,
                           std::move(retry));
}

void
Scp::NotifyLoss(const Packet& packet)
{
    m_creditor.Refund(packet.GetUid());
}

std::optional<Ipv4Address>
Scp::FindPreviousHop(const Datagram& datagram) const
{
    const auto& relays = datagram.GetExtension<ScpHeader>().relays;
    return relays.empty() ? datagram.flow.source : relays.back();
}

uint8_t
Scp::GetNumber() const
{
    return 2;
}

uint32_t
Scp::GetHashedBytes() const
{
    return CHAIN_INPUT_BYTES;
}

std::unique_ptr<ProtocolHeader>
Scp::CreateHeader() const
{
    return std::make_unique<ScpHeader>();
}

DropReason
Scp::Originate(Datagram& datagram)
{
    datagram.GetExtension<ScpHeader>().chain = StartChain(GetSelf().operatorKey,
                                                          datagram.flow,
                                                          datagram.header.sequence,
                                                          datagram.payloadBytes);
    return nullptr;
}

DropReason
Scp::Screen(const Datagram& datagram) const
{
    // The replay check would refuse it too, under a reason that suggests a cheat.
    return datagram.GetExtension<ScpHeader>().HasPassed(GetSelf().address) ? drop::ROUTING_LOOP
                                                                           : nullptr;
}

void
Scp::Relay(Datagram& datagram)
{
    datagram.GetExtension<ScpHeader>().Extend(GetSelf().operatorKey, GetSelf().address);
}

void
Scp::Deliver(const Datagram& datagram)
{
    if (!m_confirmer)
    {
        m_confirmer =
            std::make_unique<ScpConfirmer>(&m_timing,
                                           [this](const ScpConfirmation& confirmation, Way way) {
                                               SendConfirmation(confirmation, way);
                                           });
    }
    m_billable.Add(datagram.payloadBytes);
    if (GetBehaviour().Confirms())
    {
        m_confirmer->Add(datagram);
    }
}

template <typename Message>
void
Scp::Send(Ipv4Address destination, const Message& message, Way way)
{
    const auto packet = Create<Packet>();
    packet->AddHeader(message);
    SendControl(destination, Message::TYPE, packet, way);
}

void
Scp::SendConfirmation(ScpConfirmation confirmation, Way way)
{
    const Ipv4Address reporter = confirmation.reference.GetReporter();
    if (!GetRegistry().Find(reporter))
    {
        return; // An altered path: no one there could report it.
    }
    confirmation.isSigned = m_signConfirmations;
    const Bytes message = confirmation.GetAuthenticatedMessage();
    confirmation.authenticator = m_signConfirmations
                                     ? GetSelf().keys->Sign(message)
                                     : charging::Authenticate(GetSelf().operatorKey, message);
    WorkOnControl(m_signConfirmations ? Operation::SIGN : Operation::KEYED_HASH,
                  confirmation,
                  [this, reporter, confirmation, way] { Send(reporter, confirmation, way); });
}

DropReason
Scp::ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message)
{
    if (ScpConfirmation confirmation;
        type == ScpConfirmation::TYPE && confirmation.RemoveFrom(message))
    {
        return ReceiveConfirmation(source, confirmation);
    }
    ScpReference acknowledged;
    if (type != ScpReference::TYPE || !acknowledged.RemoveFrom(message) ||
        GetRegistry().Find(source) != GetRegistry().Find(acknowledged.GetReporter()))
    {
        return drop::MALFORMED;
    }
    if (m_confirmer)
    {
        m_confirmer->Acknowledge(acknowledged);
    }
    return nullptr;
}

DropReason
Scp::ReceiveConfirmation(Ipv4Address source, const ScpConfirmation& confirmation)
{
    const Member* destination = GetRegistry().Find(confirmation.reference.flow.destination);
    if (!destination || destination != GetRegistry().Find(source) ||
        !IsOwn(confirmation.reference.GetReporter()) ||
        confirmation.isSigned != m_signConfirmations)
    {
        return drop::MALFORMED;
    }
    if (!confirmation.isSigned)
    {
        Acknowledge(confirmation);
        return nullptr;
    }
    const bool valid = destination->keys->Verify(confirmation.GetAuthenticatedMessage(),
                                                 confirmation.authenticator);
    RequireCertificate(*destination, Create<Packet>(), [this, confirmation, valid] {
        WorkOnControl(Operation::VERIFY, confirmation, [this, confirmation, valid] {
            if (valid)
            {
                Acknowledge(confirmation);
            }
        });
    });
    return valid ? nullptr : drop::BAD_SIGNATURE;
}

void
Scp::Acknowledge(const ScpConfirmation& confirmation)
{
    const Ipv4Address destination = confirmation.reference.flow.destination;
    m_creditor.Clear(GetRegistry().Find(destination)->address);
    const auto report = Create<ScpReport>();
    report->confirmation = confirmation;
    if (File(report))
    {
        Send(destination, confirmation.reference);
    }
}

} // namespace ns3::charging
