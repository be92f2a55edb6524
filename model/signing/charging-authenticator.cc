// SPDX-License-Identifier: GPL-2.0-only

#include "charging-authenticator.h"

#include "ns3/charging-timeout.h"
#include "ns3/log.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingProtocol"); // Users know these messages by that name.

int32_t
Authenticator::Settings::GetTolerance() const
{
    return tolerance >= 0 ? tolerance : std::max(2, static_cast<int32_t>(signEvery) - 1);
}

Authenticator::Authenticator(const Station* station,
                             SigningPolicy* policy,
                             const Settings* settings,
                             Traces traces)
    : m_station(station),
      m_policy(policy),
      m_settings(settings),
      m_traces(traces)
{
    NotifySignEvery();
}

void
Authenticator::NotifySignEvery()
{
    m_policy->Attach(m_station, m_settings->signEvery);
}

void
Authenticator::Number(Datagram& datagram, const Demands& demands)
{
    const Counter& counter = m_counters[datagram.flow];
    const uint32_t sequence = datagram.header.sequence = counter.lastSequence + 1;
    datagram.isSigned =
        demands.usesSignatures &&
        (sequence == 1 || m_policy->IsDue(datagram.flow, sequence - counter.lastSigned));
}

void
Authenticator::UseNumber(const Flow& flow, bool isSigned)
{
    Counter& counter = m_counters[flow];
    ++counter.lastSequence;
    counter.lastSigned = isSigned ? counter.lastSequence : counter.lastSigned;
}

Cpu::Work
Authenticator::Seal(Ptr<Datagram> datagram, const Demands& demands, std::function<void()> sealed)
{
    if (datagram->isSigned || m_policy->ProvesEveryPacket())
    {
        datagram->UpdateDigest();
    }
    if (m_policy->ProvesEveryPacket())
    {
        const auto signLater = [this, datagram, demands, sealed] {
            m_station->host->Submit(datagram->segment, [this, datagram, demands, sealed] {
                return m_station->host->IsRunning(datagram->segment)
                           ? Sign(datagram, demands, sealed)
                           : Cpu::Work{};
            });
        };
        if (!m_policy->Prove(datagram, signLater))
        {
            return {};
        }
    }
    return Sign(datagram, demands, std::move(sealed));
}

Cpu::Work
Authenticator::Sign(Ptr<Datagram> datagram, const Demands& demands, std::function<void()> sealed)
{
    const uint32_t bytes = datagram->segment->GetSize();
    Effort signing;
    if (datagram->isSigned)
    {
        datagram->header.signature = m_station->signer->Sign(datagram->GetSignedMessage());
        signing = m_station->signer->Draw(Operation::SIGN, bytes);
    }
    Archive(*datagram);
    const Effort hashing = DrawKeyedHash(demands) + m_policy->DrawFor(Operation::SIGN, *datagram);
    auto done = [this, datagram, signing, hashing, sealed = std::move(sealed)] {
        if (datagram->isSigned)
        {
            (*m_traces.sign)(datagram->segment, signing.time);
        }
        if (hashing.time.IsStrictlyPositive())
        {
            (*m_traces.hash)(datagram->segment, hashing.time);
        }
        sealed();
    };
    return {signing + hashing, std::move(done)};
}

DropReason
Authenticator::Screen(const Datagram& datagram, const Demands& demands)
{
    return GetGuard(datagram.flow)
        .Screen(datagram.header.sequence, IsVouchedFor(datagram, demands));
}

Authenticator::Check
Authenticator::PlanCheck(const Datagram& datagram, const Demands& demands, bool isRelay)
{
    const uint32_t bytes = datagram.segment->GetSize();
    const bool verifies = Verifies(isRelay);
    const Effort signature = verifies && datagram.isSigned
                                 ? m_station->signer->Draw(Operation::VERIFY, bytes)
                                 : Effort{};
    const Effort hashes = (isRelay || !demands.usesSignatures ? DrawKeyedHash(demands) : Effort{}) +
                          (verifies ? m_policy->DrawFor(Operation::VERIFY, datagram) : Effort{});
    return {verifies, IsVouchedFor(datagram, demands), signature, hashes};
}

DropReason
Authenticator::Verify(Datagram& datagram, const Check& check)
{
    if (check.hashes.time.IsStrictlyPositive())
    {
        (*m_traces.hash)(datagram.segment, check.hashes.time);
    }
    if (!check.verifies)
    {
        datagram.UpdateDigest(); // A receipt needs it.
    }
    else if (const DropReason failure = CheckSignatureAndProof(datagram, check.signature.time))
    {
        return failure;
    }
    // The CPU serves one job at a time, so no other packet has passed the guard since Screen().
    GetGuard(datagram.flow).Accept(datagram.header.sequence, check.isVouchedFor);
    Archive(datagram);
    return nullptr;
}

void
Authenticator::Archive(const Datagram& datagram)
{
    using Basis = SigningPolicy::Basis;
    const Basis basis = m_settings->signEvery == 1 ? Basis::UNKNOWN : m_policy->GetBasis();
    if (basis == Basis::CHAIN || (basis == Basis::SIGNED_PACKET && datagram.isSigned))
    {
        // Each node on the way may hold a packet while it asks for the stubs before it.
        const Time longestWay =
            Stretch(Seconds(4 * MAX_HOLD_SECONDS), m_station->host->GetSlowdown());
        m_archive.Add(datagram, longestWay);
        ThinIdleFlows();
    }
}

void
Authenticator::ThinIdleFlows()
{
    constexpr int pauseSeconds = 240; // Far longer than a packet is on its way.
    if (Simulator::Now() < m_nextThinning)
    {
        return;
    }
    const Time pause = Stretch(Seconds(pauseSeconds), m_station->host->GetSlowdown());
    m_nextThinning = Simulator::Now() + pause / 8;
    for (const Flow& flow : m_archive.Thin(pause))
    {
        m_policy->Thin(flow);
    }
}

const StubArchive&
Authenticator::GetArchive() const
{
    return m_archive;
}

bool
Authenticator::Verifies(bool isRelay) const
{
    return isRelay ? m_settings->relaysVerify : m_settings->destinationVerifies;
}

bool
Authenticator::MayLackBasis(const Datagram& datagram, DropReason reason)
{
    const std::string_view text = reason;
    return (text == drop::FLOW_STOPPED || text == drop::UNPROVEN) && !datagram.isSigned &&
           m_settings->signEvery > 1 && m_policy->GetBasis() != SigningPolicy::Basis::UNKNOWN &&
           !GetGuard(datagram.flow).IsStopped();
}

bool
Authenticator::AcceptStub(const Datagram& stub, bool isRelay)
{
    const Member& sender = *m_station->registry->Find(stub.flow.source);
    if (Verifies(isRelay) &&
        ((stub.isSigned &&
          !m_station->registry->Verify(sender, stub.GetSignedMessage(), stub.header.signature)) ||
         !m_policy->Accept(stub, sender)))
    {
        return false;
    }
    if (stub.isSigned && !m_policy->ProvesEveryPacket())
    {
        GetGuard(stub.flow).AcceptSignature(stub.header.sequence);
    }
    Archive(stub);
    return true;
}

DropReason
Authenticator::CheckSignatureAndProof(Datagram& datagram, Time cost)
{
    const Member& sender = *m_station->registry->Find(datagram.flow.source);
    if (datagram.isSigned || m_policy->ProvesEveryPacket())
    {
        datagram.UpdateDigest();
    }
    if (datagram.isSigned)
    {
        const bool valid = m_station->registry->Verify(sender,
                                                       datagram.GetSignedMessage(),
                                                       datagram.header.signature);
        NS_LOG_LOGIC("Packet " << datagram.header.sequence << " of " << datagram.flow.source
                               << (valid ? " is good" : " is bad"));
        (*m_traces.verify)(datagram.segment, cost, valid);
        if (!valid)
        {
            GetGuard(datagram.flow).Stop();
            return drop::BAD_SIGNATURE;
        }
    }
    return m_policy->Accept(datagram, sender) ? nullptr : drop::UNPROVEN;
}

bool
Authenticator::IsVouchedFor(const Datagram& datagram, const Demands& demands) const
{
    return datagram.isSigned || m_policy->ProvesEveryPacket() || !demands.usesSignatures;
}

Effort
Authenticator::DrawKeyedHash(const Demands& demands) const
{
    Effort effort;
    for (uint32_t i = 0; i < demands.hashes; ++i)
    {
        effort = effort + m_station->signer->Draw(Operation::KEYED_HASH,
                                                  demands.hashedBytes / demands.hashes);
    }
    return effort;
}

double
Authenticator::ExpectJoules(const Datagram& datagram, const Demands& demands) const
{
    Cpu& cpu = *m_station->cpu;
    double joules = cpu.ExpectJoules([&] { return DrawKeyedHash(demands); });
    if (demands.usesSignatures && Verifies(true))
    {
        joules += cpu.ExpectJoules([&] { return m_policy->DrawFor(Operation::VERIFY, datagram); });
        joules += cpu.ExpectJoules([&] {
            return m_station->signer->Draw(Operation::VERIFY, datagram.segment->GetSize());
        }) / m_settings->signEvery;
    }
    return joules;
}

FlowGuard&
Authenticator::GetGuard(const Flow& flow)
{
    const uint32_t signEvery = m_settings->signEvery;
    const uint32_t maxUnsigned = signEvery == 1 ? 0 : signEvery + m_settings->GetTolerance() - 1;
    if (!m_lastGuard || m_lastGuard->first.source != flow.source ||
        m_lastGuard->first.destination != flow.destination)
    {
        m_lastGuard = &*m_guards.try_emplace(flow, maxUnsigned, m_settings->replayWindow).first;
    }
    FlowGuard& guard = m_lastGuard->second;
    guard.SetLimits(maxUnsigned,
                    m_settings->replayWindow,
                    m_policy->ProvesEveryPacket() ? 0 : signEvery - 1);
    return guard;
}

} // namespace ns3::charging
