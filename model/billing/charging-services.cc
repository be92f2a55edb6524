// SPDX-License-Identifier: GPL-2.0-only

#include "charging-services.h"

#include "charging-uplink.h"

#include "ns3/charging-membership.h"

namespace ns3::charging
{

Services::Services(const Station* station, Uplink* uplink, Membership* membership)
    : m_station(station),
      m_uplink(uplink),
      m_membership(membership),
      m_accessPoint(station)
{
}

void
Services::SetOperator(Ptr<Operator> networkOperator)
{
    m_operator = networkOperator;
    m_uplink->SetOperator(networkOperator);
}

void
Services::Start(bool watchesBalance)
{
    m_uplink->Start(watchesBalance);
    if (m_membership)
    {
        m_membership->Start();
    }
}

bool
Services::MaySend() const
{
    const Ledger& ledger = m_operator->GetLedger();
    return !ledger.HasLimit() || ledger.AllowsSending(m_uplink->GetFunds());
}

bool
Services::IsKnownUncertified(const Member& subject) const
{
    return !m_membership && !subject.isCertified;
}

void
Services::AwaitCertificate(const Member& subject,
                           Ptr<const Packet> packet,
                           std::function<void()> next)
{
    m_membership->Require(subject, packet, std::move(next));
}

DropReason
Services::Receive(const Member& source, const ServiceMessage& message, bool isFlooded)
{
    if (message.type == ServiceMessage::UPLOAD && m_station->self->isAccessPoint)
    {
        return m_accessPoint.ReceiveUpload(source, message, *m_operator);
    }
    if (message.type == ServiceMessage::UPLOAD_ACK)
    {
        return m_uplink->ReceiveAck(message);
    }
    return m_membership ? m_membership->Receive(source, message, isFlooded) : drop::MALFORMED;
}

} // namespace ns3::charging
