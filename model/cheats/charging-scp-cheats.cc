// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"
#include "charging-partnered.h"

#include "ns3/charging-error.h"
#include "ns3/salem.h"
#include "ns3/scp-header.h"
#include "ns3/scp.h"

namespace ns3::charging
{

namespace
{

/// Lists its partner, or an invented address, as the relay before itself, without that one's key.
struct PadRoute : Under<Partnered, Scp, Salem>
{
    DropReason Consider(Datagram& datagram) override
    {
        Pad(datagram,
            GetPartner() ? GetPartner()->address : Ipv4Address("192.0.2.1")); // Of RFC 5737.
        return nullptr;
    }

  protected:
    /// Add @p address to the relays of @p datagram.
    /// @return False if it is on the route already.
    bool Pad(Datagram& datagram, Ipv4Address address) const
    {
        auto& header = datagram.GetExtension<ScpHeader>();
        const bool fits = address != datagram.flow.source && address != datagram.flow.destination &&
                          !header.HasPassed(address) && header.relays.size() + 2 < UINT8_MAX;
        if (fits)
        {
            header.relays.push_back(address);
        }
        return fits;
    }
};

const TypeId g_padRoute = RegisterCheat<PadRoute, Partnered>("pad-route", "PadRoute");

/// Lists its partner likewise, but has the partner's key and extends the chain for it.
struct ShareKeys : PadRoute
{
    void Validate() const override
    {
        PadRoute::Validate();
        if (!GetPartner())
        {
            throw ConfigError(
                "share-keys needs the attribute Partner, as in 1:share-keys:Partner=4");
        }
    }

    DropReason Consider(Datagram& datagram) override
    {
        const Member& partner = *GetPartner();
        if (Pad(datagram, partner.address))
        {
            ChainValue& chain = datagram.GetExtension<ScpHeader>().chain;
            chain = ExtendChain(partner.operatorKey, chain, partner.address);
        }
        return nullptr;
    }
};

const TypeId g_shareKeys = RegisterCheat<ShareKeys, Partnered>("share-keys", "ShareKeys");

/// Strikes the relay before itself off the route.
struct CutRoute : Under<Behaviour, Scp, Salem>
{
    DropReason Consider(Datagram& datagram) override
    {
        if (auto& relays = datagram.GetExtension<ScpHeader>().relays; !relays.empty())
        {
            relays.pop_back();
        }
        return nullptr;
    }
};

const TypeId g_cutRoute = RegisterCheat<CutRoute>("cut-route", "CutRoute");

} // namespace

} // namespace ns3::charging
