// SPDX-License-Identifier: GPL-2.0-only

#include "charging-pipeline.h"

#include "ns3/charging-segment.h"

#include <utility>

namespace ns3::charging
{

Pipeline::Pipeline(Protocol& protocol)
    : m_protocol(protocol),
      m_host(*protocol.m_station.host),
      m_authenticator(*protocol.m_authenticator),
      m_services(*protocol.m_services),
      m_fetcher(&protocol.m_station,
                &m_authenticator,
                {[&protocol] { return protocol.CreateHeader(); },
                 [&protocol](const Datagram& stub) { return protocol.Screen(stub); },
                 [&protocol](const Datagram& stub) { protocol.AcceptSignature(stub); }})
{
}

Cpu::Work
Pipeline::Seal(Ptr<Datagram> datagram, std::function<void()> sealed)
{
    if (!m_host.IsRunning(datagram->segment))
    {
        return {};
    }
    if (const DropReason refusal = Originate(*datagram))
    {
        m_host.Drop(datagram->segment, refusal);
        return {};
    }
    return m_authenticator.Seal(datagram, m_protocol.GetDemands(*datagram), std::move(sealed));
}

DropReason
Pipeline::Originate(Datagram& datagram)
{
    const auto& ends = datagram.header.ends;
    if ((!ends || m_protocol.IsOwn(ends->source)) && !m_services.MaySend())
    {
        return drop::NO_CREDIT;
    }
    Behaviour& behaviour = m_protocol.GetBehaviour();
    datagram.flow.source = behaviour.ChooseSender(datagram.flow);
    const Flow flow = datagram.flow; // The hooks may change the datagram's.
    datagram.header.protocol = m_protocol.GetNumber();
    datagram.extension = m_protocol.CreateHeader();
    datagram.payloadBytes = InspectSegment(datagram.header.content, *datagram.segment)
                                .value_or(SegmentInfo{})
                                .payloadBytes;
    m_authenticator.Number(datagram, m_protocol.GetDemands(datagram));
    if (const DropReason refusal = m_protocol.Originate(datagram))
    {
        return refusal;
    }
    behaviour.Originate(datagram);
    m_authenticator.UseNumber(flow, datagram.isSigned);
    return nullptr;
}

Ptr<Datagram>
Pipeline::Parse(const Flow& flow, ChargingHeader header, Ptr<Packet> rest) const
{
    auto datagram = Create<Datagram>();
    datagram->flow = {header.entry ? header.entry->gateway : flow.source,
                      header.exit ? header.exit->gateway : flow.destination};
    datagram->isSigned = !header.signature.empty();
    datagram->extension = m_protocol.CreateHeader();
    datagram->segment = rest;
    if (header.protocol != m_protocol.GetNumber() ||
        (header.entry && header.entry->outsider != flow.source) ||
        (header.exit && header.exit->outsider != flow.destination) ||
        (header.ends && !m_protocol.RoutesThroughAccessPoint()) ||
        (datagram->isSigned &&
         header.signature.size() != m_protocol.GetRegistry().GetScheme().signatureBytes) ||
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
Pipeline::Admit(Ptr<Datagram> datagram, Accepted accepted)
{
    const Registry& registry = m_protocol.GetRegistry();
    const Member* sender = registry.Find(datagram->flow.source);
    if (!sender || !registry.Find(datagram->flow.destination) ||
        m_services.IsKnownUncertified(*sender))
    {
        m_host.Drop(datagram->segment, drop::UNREGISTERED);
        return;
    }
    if (!m_protocol.IsOwn(datagram->flow.destination) &&
        !m_protocol.GetBehaviour().IsWorthRelaying(*datagram))
    {
        m_host.Drop(datagram->segment, drop::CHEAT);
        return;
    }
    auto job = [this, datagram, accepted = std::move(accepted)]() mutable {
        return Check(datagram, std::move(accepted), {});
    };
    m_services.RequireCertificate(*sender,
                                  datagram->segment,
                                  [this, datagram, job = std::move(job)]() mutable {
                                      m_host.Submit(datagram->segment, std::move(job));
                                  });
}

Cpu::Work
Pipeline::Check(Ptr<Datagram> datagram, Accepted accepted, const ProofFetcher::Search& search)
{
    if (!m_host.IsRunning(datagram->segment))
    {
        return {};
    }
    const bool isRelay = !m_protocol.IsOwn(datagram->flow.destination);
    if (search.stage == ProofFetcher::Stage::UNASKED)
    {
        DropReason refusal = isRelay ? m_protocol.GetBehaviour().Consider(*datagram) : nullptr;
        refusal = refusal ? refusal : m_protocol.Screen(*datagram);
        if (refusal)
        {
            m_host.Drop(datagram->segment, refusal);
            return {};
        }
    }
    const auto demands = m_protocol.GetDemands(*datagram);
    if (const DropReason refusal = m_authenticator.Screen(*datagram, demands))
    {
        Refuse(datagram, refusal, accepted, search);
        return {};
    }
    const auto check = m_authenticator.PlanCheck(*datagram, demands, isRelay);
    auto done = [this, datagram, isRelay, check, search, accepted = std::move(accepted)] {
        if (const DropReason failure = m_authenticator.Verify(*datagram, check))
        {
            Refuse(datagram, failure, accepted, search);
        }
        else if (const DropReason refusal = Accept(*datagram, isRelay))
        {
            m_host.Drop(datagram->segment, refusal);
        }
        else
        {
            accepted(datagram);
        }
    };
    return {check.signature + check.hashes, std::move(done)};
}

void
Pipeline::Refuse(Ptr<Datagram> datagram,
                 DropReason reason,
                 const Accepted& accepted,
                 const ProofFetcher::Search& search)
{
    using Stage = ProofFetcher::Stage;
    const auto neighbour = m_protocol.FindPreviousHop(*datagram);
    if (!neighbour || search.stage == Stage::SENDER_ANSWERED ||
        !m_authenticator.MayLackBasis(*datagram, reason))
    {
        m_host.Drop(datagram->segment, reason);
    }
    else if (search.stage == Stage::UNANSWERED)
    {
        m_host.Drop(datagram->segment, drop::NO_PROOF);
    }
    else
    {
        const auto retry = [this, datagram, accepted](const ProofFetcher::Search& further) {
            m_host.Submit(datagram->segment, [this, datagram, accepted, further] {
                return Check(datagram, accepted, further);
            });
        };
        m_fetcher.Hold(*datagram, *neighbour, search, retry);
    }
}

DropReason
Pipeline::Accept(Datagram& datagram, bool isRelay)
{
    if (!isRelay)
    {
        m_protocol.Deliver(datagram);
        return nullptr;
    }
    m_protocol.Relay(datagram);
    return datagram.refusal ? datagram.refusal : m_protocol.GetBehaviour().Relay(datagram);
}

void
Pipeline::HandleMessage(const Flow& ends, const ChargingHeader& header, Ptr<Packet> message)
{
    const Member* source = m_protocol.GetRegistry().Find(ends.source);
    DropReason refusal = nullptr;
    if (header.protocol != m_protocol.GetNumber() || !source)
    {
        refusal = drop::MALFORMED;
    }
    else if (header.kind == ChargingHeader::SERVICE)
    {
        const ServiceMessage service{static_cast<ServiceMessage::Type>(header.content),
                                     header.sequence,
                                     CopyBytes(*message),
                                     header.signature};
        refusal =
            service.type == ServiceMessage::PROOF_REQUEST || service.type == ServiceMessage::PROOF
                ? m_fetcher.Receive(ends.source, service)
                : m_services.Receive(*source, service, ends.destination.IsBroadcast());
    }
    else if (!m_protocol.GetBehaviour().Intercept(header.content, message))
    {
        refusal = m_protocol.ReceiveControl(ends.source, header.content, message);
    }
    if (refusal)
    {
        m_host.Drop(message, refusal);
    }
}

} // namespace ns3::charging
