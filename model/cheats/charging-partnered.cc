// SPDX-License-Identifier: GPL-2.0-only

#include "charging-partnered.h"

#include "ns3/charging-error.h"
#include "ns3/charging-protocol.h"
#include "ns3/integer.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Partnered);

TypeId
Partnered::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Partnered")
            .SetParent<Behaviour>()
            .SetGroupName("Charging")
            .AddAttribute("Partner",
                          "The id of the cheat's victim or accomplice; -1 for the cheat's default.",
                          IntegerValue(-1),
                          MakeIntegerAccessor(&Partnered::m_partner),
                          MakeIntegerChecker<int32_t>(-1));
    return tid;
}

void
Partnered::Validate() const
{
    if (m_partner >= 0 && (!GetPartner() || GetPartner() == &GetProtocol().GetSelf()))
    {
        throw ConfigError("the partner of node " + std::to_string(GetNode().GetId()) +
                          " must be another node with charging, not " + std::to_string(m_partner));
    }
}

const Member*
Partnered::GetPartner() const
{
    const auto& members = GetProtocol().GetRegistry().GetMembers();
    const auto entry = members.find(m_partner);
    return entry == members.end() ? nullptr : &entry->second;
}

} // namespace ns3::charging
