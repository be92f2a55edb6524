// SPDX-License-Identifier: GPL-2.0-only

// What a protocol's subclass and a behaviour can call, and the defaults of what they can override.
// The path of a data packet is in charging-protocol.cc.

#include "charging-layer.h"
#include "charging-membership.h"
#include "charging-protocol.h"
#include "charging-uplink.h"

namespace ns3::charging
{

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
Protocol::SendControl(Ipv4Address destination, uint8_t type, Ptr<Packet> message)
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
    m_station.layer->SendUncharged(message, destination);
}

void
Protocol::HandleMessage(const Ipv4Header& ip, const ChargingHeader& header, Ptr<Packet> message)
{
    const Member* source = GetRegistry().Find(ip.GetSource());
    DropReason refusal = nullptr;
    if (header.protocol != GetNumber() || !source)
    {
        refusal = drop::MALFORMED;
    }
    else if (header.kind == ChargingHeader::SERVICE)
    {
        refusal = ReceiveService(*source,
                                 {static_cast<ServiceMessage::Type>(header.content),
                                  header.sequence,
                                  CopyBytes(*message),
                                  header.signature},
                                 ip.GetDestination().IsBroadcast());
    }
    else if (!GetBehaviour().Intercept(header.content, message))
    {
        refusal = ReceiveControl(ip.GetSource(), header.content, message);
    }
    if (refusal)
    {
        m_station.layer->Drop(message, refusal);
    }
}

DropReason
Protocol::ReceiveService(const Member& source, const ServiceMessage& message, bool isFlooded)
{
    if (message.type == ServiceMessage::UPLOAD && GetRegistry().accessPoint == &GetSelf())
    {
        return m_accessPoint.ReceiveUpload(source, message);
    }
    if (message.type == ServiceMessage::UPLOAD_ACK)
    {
        return m_uplink->ReceiveAck(message);
    }
    return m_membership ? m_membership->Receive(source, message, isFlooded) : drop::MALFORMED;
}

void
Protocol::WorkOnControl(Operation operation,
                        const Header& message,
                        std::function<void()> done) const
{
    Bytes bytes;
    AppendSerialized(bytes, message);
    m_station.Work(operation, bytes, std::move(done));
}

void
Protocol::RequireCertificate(const Member& subject,
                             Ptr<const Packet> message,
                             std::function<void()> next)
{
    if (m_membership)
    {
        m_membership->Require(subject, message, std::move(next));
    }
    else
    {
        next();
    }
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
    return m_signEvery;
}

MicroCredits
Protocol::GetFunds() const
{
    return m_uplink->GetFunds();
}

Behaviour&
Protocol::GetBehaviour() const
{
    return m_station.GetBehaviour();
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

Path
Protocol::FindPath(Ipv4Address destination) const
{
    return m_station.layer->FindPath(destination);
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
