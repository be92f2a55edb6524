// SPDX-License-Identifier: GPL-2.0-only

#include "charging-signing-policy.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(SigningPolicy);

TypeId
SigningPolicy::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::SigningPolicy")
                            .SetParent<Object>()
                            .SetGroupName("Charging")
                            .AddConstructor<SigningPolicy>();
    return tid;
}

void
SigningPolicy::Attach(const Station* station, uint32_t signEvery)
{
    m_station = station;
    m_signEvery = signEvery;
}

void
SigningPolicy::Validate(const CostTable& /* device */, uint32_t /* signEvery */) const
{
}

bool
SigningPolicy::IsDue(const Flow& /* flow */, uint32_t sinceSignature) const
{
    return sinceSignature >= m_signEvery;
}

bool
SigningPolicy::ProvesEveryPacket() const
{
    return false;
}

bool
SigningPolicy::Prove(Ptr<Datagram> /* datagram */, std::function<void()> /* proven */)
{
    return true;
}

bool
SigningPolicy::Accept(const Datagram& /* datagram */, const Member& /* sender */)
{
    return true;
}

SigningPolicy::Basis
SigningPolicy::GetBasis() const
{
    return ProvesEveryPacket() ? Basis::UNKNOWN : Basis::SIGNED_PACKET;
}

Effort
SigningPolicy::Draw(Operation /* operation */, uint32_t /* bytes */) const
{
    return {};
}

Effort
SigningPolicy::DrawFor(Operation operation, const Datagram& datagram) const
{
    return Draw(operation, datagram.segment->GetSize());
}

void
SigningPolicy::Thin(const Flow& /* flow */)
{
}

} // namespace ns3::charging
