// SPDX-License-Identifier: GPL-2.0-only

#include "source-route-control.h"

#include "ns3/charging-timeout.h"
#include "ns3/log.h"
#include "ns3/simulator.h"

#include <algorithm>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("SourceRouteControl");
NS_OBJECT_ENSURE_REGISTERED(RequestLog);

namespace
{

/// IP's default TTL ends a longer route anyway.
constexpr uint32_t MAX_ROUTE_NODES = 65;

/// In a data frame: IP's header, the rest of the route's, and the smallest fragment.
constexpr uint32_t BESIDE_THE_ROUTE_BYTES = 20 + 6 + 8;

/// Far longer than a flood lasts.
constexpr int REQUEST_MEMORY_SECONDS = 30;

/// A signed one can wait in the full queue of a slow CPU at each hop.
constexpr int SIGNED_REQUEST_MEMORY_SECONDS = 3600;

Bytes
GetWhole(const SourceRouteHeader& message)
{
    Bytes bytes;
    AppendSerialized(bytes, message);
    return bytes;
}

/// @return The message as its originator sent it.
Bytes
GetFixedPart(SourceRouteHeader message)
{
    message.hop = 1;
    message.cost = message.cost ? std::optional<int64_t>(0) : std::nullopt;
    if (message.type == SourceRouteHeader::REQUEST)
    {
        message.route.resize(1);
    }
    return GetWhole(message);
}

RouteSigner::Arrival
DescribeArrival(const SourceRouteHeader& message, const Packet& packet, Ipv4Address neighbour)
{
    Bytes proof = CopyBytes(packet);
    proof.erase(proof.begin(), proof.begin() + message.GetSerializedSize());
    return {GetFixedPart(message), GetWhole(message), proof, neighbour, message.route.front()};
}

} // namespace

SourceRouteControl::SourceRouteControl(Host host,
                                       const Time* maxJitter,
                                       Ptr<UniformRandomVariable> random)
    : m_log(host.log ? host.log : CreateObject<RequestLog>()),
      m_repeats{PeekPointer(m_log), m_log->Join(), host.address.Get()},
      m_memory(Stretch(Seconds(REQUEST_MEMORY_SECONDS), host.slowdown)),
      m_host(std::move(host)),
      m_maxJitter(maxJitter),
      m_random(random)
{
}

void
SourceRouteControl::SetSigner(RouteSigner* signer)
{
    m_signer = signer;
    m_memory = Stretch(Seconds(SIGNED_REQUEST_MEMORY_SECONDS), m_host.slowdown);
}

void
SourceRouteControl::Request(Ipv4Address target, bool byCost)
{
    NS_LOG_INFO(m_host.address << " asks for " << target);
    SourceRouteHeader request;
    request.type = SourceRouteHeader::REQUEST;
    request.route = {m_host.address};
    request.requestNumber = ++m_lastRequest;
    request.subject = target;
    request.cost = byCost ? std::optional<int64_t>(0) : std::nullopt;
    Flood(request, {});
}

void
SourceRouteControl::Seal(const SourceRouteHeader& message,
                         const Bytes& proof,
                         const RouteSigner::Send& send) const
{
    if (!m_signer || message.type == SourceRouteHeader::ROUTE_ERROR)
    {
        send({});
    }
    else if (proof.empty())
    {
        m_signer->Originate(m_host.address, GetFixedPart(message), send);
    }
    else
    {
        m_signer->PassOn(GetWhole(message), proof, send);
    }
}

void
SourceRouteControl::Flood(SourceRouteHeader request, const Bytes& proof)
{
    const auto passOn = [this](SourceRouteHeader message, const Bytes& sealed) {
        auto send = [this, message = std::move(message), sealed] {
            m_host.send(message, sealed, Ipv4Address::GetBroadcast());
        };
        Flooder::PassOn(*m_random, *m_maxJitter, std::move(send), true);
    };
    m_signer
        ? Seal(request, proof, [passOn, request](const Bytes& sealed) { passOn(request, sealed); })
        : passOn(std::move(request), {});
}

void
SourceRouteControl::Forward(const SourceRouteHeader& message, const Bytes& proof) const
{
    Seal(message, proof, [this, message](const Bytes& sealed) {
        m_host.send(message, sealed, message.route[message.hop]);
    });
}

void
SourceRouteControl::ReceiveRequest(Ptr<const Packet> packet)
{
    const auto id = SourceRouteHeader::PeekRequestId(PeekStart(*packet));
    if (m_repeats.Contain(id))
    {
        return;
    }
    SourceRouteHeader request;
    const SourceRoute& route = request.route;
    if (packet->PeekHeader(request) == 0 || request.type != SourceRouteHeader::REQUEST ||
        route.size() >= std::min(MAX_ROUTE_NODES, (m_host.mtu - BESIDE_THE_ROUTE_BYTES) / 4) ||
        std::find(route.begin(), route.end(), m_host.address) != route.end())
    {
        return;
    }
    const int64_t link = request.cost ? m_host.getLinkCost(route.back()) : 0;
    const auto isNew = [this, id, cost = request.cost.value_or(0) + link, nodes = route.size()] {
        const auto known = m_log->Find(id.key, m_repeats.index);
        // The target also takes a shorter copy.
        return !known || cost < known->cost ||
               (id.target == m_repeats.address && cost == known->cost && nodes < known->nodes);
    };
    const auto arrival =
        m_signer ? DescribeArrival(request, *packet, route.back()) : RouteSigner::Arrival();
    if (request.cost)
    {
        *request.cost += link;
    }
    if (m_signer)
    {
        m_flooder.Hear(
            id.key,
            isNew,
            [this, arrival](auto done) { m_signer->Check(arrival, done); },
            [this, request, id, proof = arrival.proof] { AcceptRequest(request, id.key, proof); });
    }
    else if (isNew())
    {
        AcceptRequest(std::move(request), id.key, {});
    }
}

void
SourceRouteControl::AcceptRequest(SourceRouteHeader request, uint64_t key, const Bytes& proof)
{
    SourceRoute& route = request.route;
    const bool isTarget = request.subject == m_host.address;
    const auto nodes = static_cast<uint32_t>(isTarget || request.cost ? route.size() : 0);
    m_log->Note(key, m_repeats.index, {request.cost.value_or(0), nodes}, m_memory);
    route.push_back(m_host.address);
    if (!isTarget)
    {
        AddOwnPrice(request);
        Flood(std::move(request), proof);
        return;
    }
    SourceRouteHeader reply;
    reply.type = SourceRouteHeader::REPLY;
    reply.cost = request.cost ? std::optional<int64_t>(0) : std::nullopt;
    reply.route.assign(route.rbegin(), route.rend());
    Forward(reply, {});
}

void
SourceRouteControl::Receive(const SourceRouteHeader& message, const Packet& packet) const
{
    if (message.type == SourceRouteHeader::REQUEST || message.route[message.hop] != m_host.address)
    {
        return;
    }
    if (!m_signer || message.type == SourceRouteHeader::ROUTE_ERROR)
    {
        Accept(message, {});
        return;
    }
    const auto arrival = DescribeArrival(message, packet, message.route[message.hop - 1]);
    m_signer->Check(arrival, [this, message, proof = arrival.proof](bool holds) {
        if (holds)
        {
            Accept(message, proof);
        }
    });
}

void
SourceRouteControl::Accept(SourceRouteHeader message, const Bytes& proof) const
{
    const SourceRoute& route = message.route;
    if (message.cost)
    {
        *message.cost += m_host.getLinkCost(route[message.hop - 1]);
    }
    if (message.type == SourceRouteHeader::ROUTE_ERROR)
    {
        m_host.forget(route.front(), message.subject);
    }
    else if (!message.cost || message.hop + 1U == route.size())
    { // A search by cost tells only the node that asked which way is cheapest.
        m_host.learn({route.rend() - message.hop - 1, route.rend()}, message.cost.value_or(0));
    }
    if (++message.hop < route.size())
    {
        AddOwnPrice(message);
        Forward(message, proof);
    }
}

void
SourceRouteControl::AddOwnPrice(SourceRouteHeader& message) const
{
    if (message.cost)
    {
        *message.cost += m_host.getPrice();
    }
}

void
SourceRouteControl::HandleBrokenLink(const SourceRouteHeader& header) const
{
    const SourceRoute& route = header.route;
    NS_LOG_INFO(m_host.address << " lost " << route[header.hop]);
    m_host.forget(m_host.address, route[header.hop]);
    if (header.type == SourceRouteHeader::DATA && header.hop > 1)
    {
        SourceRouteHeader error;
        error.type = SourceRouteHeader::ROUTE_ERROR;
        error.route.assign(route.rend() - header.hop, route.rend());
        error.subject = route[header.hop];
        Forward(error, {});
    }
}

} // namespace ns3::charging
