// SPDX-License-Identifier: GPL-2.0-only

#include "charging-station.h"

#include "charging-layer.h"

namespace ns3::charging
{

Bytes
ServiceMessage::Authenticate(const Member& member) const
{
    Bytes input{ChargingHeader::SERVICE,
                type}; // The first byte sets it apart from other keyed hashes.
    AppendInteger(input, number);
    AppendBytes(input, body);
    const Digest digest = member.operatorKey.Compute(input);
    return {digest.begin(), digest.begin() + 16};
}

Behaviour&
Station::GetBehaviour() const
{
    return layer->GetBehaviour();
}

bool
Station::HasRemoteOperator() const
{
    return registry->accessPoint && registry->accessPoint != self;
}

bool
Station::Work(Operation operation, const Bytes& message, std::function<void()> done) const
{
    const Effort effort = cpu->Draw(operation, *cost, message.size());
    if (effort.time.IsZero())
    {
        done();
        return true;
    }
    const auto packet = Create<Packet>(message.data(), message.size());
    const auto finish = [this, packet, effort, done = std::move(done)] {
        (*workTrace)(packet, effort.time);
        done();
    };
    return layer->Submit(packet, [this, packet, effort, finish] {
        return layer->IsRunning(packet) ? Cpu::Work{effort, finish} : Cpu::Work{};
    });
}

void
Station::Send(const ServiceMessage& message, Ipv4Address destination) const
{
    ChargingHeader header;
    header.kind = ChargingHeader::SERVICE;
    header.protocol = protocolNumber;
    header.content = message.type;
    header.sequence = message.number;
    header.signature = message.authenticator;
    const auto packet = message.body.empty()
                            ? Create<Packet>()
                            : Create<Packet>(message.body.data(), message.body.size());
    packet->AddHeader(header);
    layer->SendService(packet, destination);
}

void
Station::SendAuthentic(ServiceMessage message, const Member& member, Ipv4Address destination) const
{
    message.authenticator = message.Authenticate(member);
    Work(Operation::KEYED_HASH, message.body, [this, message, destination] {
        Send(message, destination);
    });
}

} // namespace ns3::charging
