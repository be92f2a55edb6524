// SPDX-License-Identifier: GPL-2.0-only

#include "charging-sender-cheats.h"

#include "charging-cheats.h"

#include "ns3/charging-error.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-protocol.h"
#include "ns3/sprite-header.h"
#include "ns3/uinteger.h"

namespace ns3::charging
{

namespace
{

/// Sign @p datagram for itself alone if it @p isSigned, or else not at all.
void
Overrule(Datagram& datagram, bool isSigned)
{
    datagram.isSigned = isSigned;
    if (auto* header = dynamic_cast<SpriteHeader*>(datagram.extension.get()))
    {
        header->covers = isSigned ? 1 : 0;
    }
}

} // namespace

TypeId
Forge::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Forge, Partnered>("Forge");
    return tid;
}

void
Forge::Validate() const
{
    if (!GetNode().GetObject<Protocol>())
    {
        return; // It forges only routing messages or broadcasts.
    }
    Partnered::Validate();
    if (GetProtocol().GetRegistry().GetMembers().size() < 3)
    {
        throw ConfigError("forge needs a third node as its victim");
    }
}

bool
Forge::ForgesMessages() const
{
    return true;
}

Ipv4Address
Forge::ChooseSender(const Flow& flow)
{
    const Registry& registry = GetProtocol().GetRegistry();
    const Member* destination = registry.Find(flow.destination);
    const Member* victim = GetPartner();
    for (auto other = registry.GetMembers().rbegin();
         !victim || victim == destination || victim == &GetProtocol().GetSelf();
         ++other)
    {
        victim = &other->second;
    }
    return victim->address;
}

TypeId
ForgeCertificate::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<ForgeCertificate>("ForgeCertificate");
    return tid;
}

bool
ForgeCertificate::Registers() const
{
    return false;
}

TypeId
Lapse::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Lapse>("Lapse");
    return tid;
}

void
Lapse::Validate() const
{
    if (!GetNode().GetObject<Membership>())
    {
        throw ConfigError("lapse needs certificates that are exchanged, since only those expire");
    }
}

bool
Lapse::Renews() const
{
    return false;
}

TypeId
FreeRide::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<FreeRide>("FreeRide")
                            .AddAttribute("HonestPackets",
                                          "How many packets of each flow it sends honestly first.",
                                          UintegerValue(1),
                                          MakeUintegerAccessor(&FreeRide::m_honestPackets),
                                          MakeUintegerChecker<uint32_t>());
    return tid;
}

void
FreeRide::Originate(Datagram& datagram)
{
    if (datagram.header.sequence > m_honestPackets)
    {
        Overrule(datagram, false);
    }
}

TypeId
SignRarely::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<SignRarely>("SignRarely");
    return tid;
}

void
SignRarely::Originate(Datagram& datagram)
{
    const uint32_t period = GetProtocol().GetSignEvery() + GetProtocol().GetTolerance();
    Overrule(datagram, (datagram.header.sequence - 1) % period == 0);
}

} // namespace ns3::charging
