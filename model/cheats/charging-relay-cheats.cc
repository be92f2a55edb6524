// SPDX-License-Identifier: GPL-2.0-only

#include "charging-relay-cheats.h"

#include "charging-cheats.h"

#include "ns3/boolean.h"

namespace ns3::charging
{

TypeId
Drop::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Drop>("Drop");
    return tid;
}

bool
Drop::AppliesTo(const Protocol* /* protocol */) const
{
    return true;
}

DropReason
Drop::Relay(Datagram& /* datagram */)
{
    return drop::CHEAT;
}

bool
Drop::RelaysUnpaid() const
{
    return false;
}

TypeId
Withhold::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Withhold>("Withhold");
    return tid;
}

uint32_t
Withhold::CountUploads(Report& /* report */)
{
    return 0;
}

bool
Withhold::Confirms() const
{
    return false;
}

TypeId
Tamper::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Tamper>("Tamper").AddAttribute(
        "SpareSigned",
        "Whether it leaves signed packets alone, so as not to be found out.",
        BooleanValue(false),
        MakeBooleanAccessor(&Tamper::m_sparesSigned),
        MakeBooleanChecker());
    return tid;
}

DropReason
Tamper::Relay(Datagram& datagram)
{
    if (!m_sparesSigned || !datagram.isSigned)
    {
        AlterPayload(datagram);
    }
    return nullptr;
}

TypeId
Replay::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<Replay>("Replay");
    return tid;
}

uint32_t
Replay::CountTransmissions() const
{
    return 2;
}

uint32_t
Replay::CountUploads(Report& /* report */)
{
    return 2;
}

} // namespace ns3::charging
