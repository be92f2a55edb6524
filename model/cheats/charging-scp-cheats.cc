// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scp-cheats.h"

#include "charging-cheats.h"

#include "ns3/charging-error.h"
#include "ns3/scp-header.h"
#include "ns3/scp.h"

#include <algorithm>

namespace ns3::charging
{

TypeId
PadRoute::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<PadRoute, Partnered>("PadRoute");
    return tid;
}

bool
PadRoute::AppliesTo(const Protocol* protocol) const
{
    return dynamic_cast<const Scp*>(protocol) != nullptr;
}

bool
PadRoute::Pad(Datagram& datagram, Ipv4Address address) const
{
    auto& relays = datagram.GetExtension<ScpHeader>().relays;
    const bool fits = address != datagram.flow.source && address != datagram.flow.destination &&
                      std::count(relays.begin(), relays.end(), address) == 0 &&
                      relays.size() + 2 < UINT8_MAX;
    if (fits)
    {
        relays.push_back(address);
    }
    return fits;
}

DropReason
PadRoute::Consider(Datagram& datagram)
{
    Pad(datagram, GetPartner() ? GetPartner()->address : Ipv4Address("192.0.2.1")); // Of RFC 5737.
    return nullptr;
}

TypeId
ShareKeys::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<ShareKeys, PadRoute>("ShareKeys");
    return tid;
}

void
ShareKeys::Validate() const
{
    PadRoute::Validate();
    if (!GetPartner())
    {
        throw ConfigError("share-keys needs the attribute Partner, as in 1:share-keys:Partner=4");
    }
}

DropReason
ShareKeys::Consider(Datagram& datagram)
{
    const Member& partner = *GetPartner();
    if (Pad(datagram, partner.address))
    {
        ChainValue& chain = datagram.GetExtension<ScpHeader>().chain;
        chain = ExtendChain(partner.operatorKey, chain, partner.address);
    }
    return nullptr;
}

TypeId
CutRoute::GetTypeId()
{
    static TypeId tid = MakeBehaviourType<CutRoute>("CutRoute");
    return tid;
}

bool
CutRoute::AppliesTo(const Protocol* protocol) const
{
    return dynamic_cast<const Scp*>(protocol) != nullptr;
}

DropReason
CutRoute::Consider(Datagram& datagram)
{
    if (auto& relays = datagram.GetExtension<ScpHeader>().relays; !relays.empty())
    {
        relays.pop_back();
    }
    return nullptr;
}

} // namespace ns3::charging
