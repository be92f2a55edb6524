// SPDX-License-Identifier: GPL-2.0-only

#include "charging-station.h"

namespace ns3::charging
{

bool
Station::HasRemoteOperator() const
{
    return reportsToOperator && registry->accessPoint && !self->isAccessPoint;
}

bool
Station::Work(Operation operation,
              const Bytes& message,
              std::function<void()> done,
              Urgency urgency,
              std::function<void()> failed) const
{
    const Effort effort = signer->Draw(operation, message.size());
    if (effort.time.IsZero())
    {
        done();
        return true;
    }
    const auto packet = Create<Packet>(message.data(), message.size());
    return host->Spend(
        packet,
        effort,
        urgency,
        [this, packet, effort, done = std::move(done), failed = std::move(failed)](bool isSpent) {
            if (isSpent)
            {
                (*workTrace)(packet, effort.time);
                done();
            }
            else if (failed)
            {
                failed();
            }
        });
}

void
Station::Send(const ServiceMessage& message, Ipv4Address destination, Way way) const
{
    if (!cpu->IsPowered())
    {
        return;
    }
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
    Transmit(packet, destination, way);
}

void
Station::Transmit(Ptr<Packet> packet, Ipv4Address destination, Way way) const
{
    if (way == Way::DIRECT)
    {
        host->SendToNeighbour(packet, destination);
    }
    else
    {
        host->SendMessage(packet, destination);
    }
}

void
Station::SendAuthentic(ServiceMessage message, const Member& member, Ipv4Address destination) const
{
    message.authenticator = message.Authenticate(member.operatorKey);
    Work(Operation::KEYED_HASH, message.body, [this, message, destination] {
        Send(message, destination);
    });
}

} // namespace ns3::charging
