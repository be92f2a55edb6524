// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"
#include "charging-partnered.h"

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

/// Sends under its partner's name, or else under that of the last member outside the flow.
struct Forge : Partnered
{
    void Validate() const override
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

    bool ForgesMessages() const override
    {
        return true;
    }

    Ipv4Address ChooseSender(const Flow& flow) override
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
};

const TypeId g_forge = RegisterCheat<Forge, Partnered>("forge", "Forge");

/// Sends without the operator's certificate. Where certificates are exchanged, it signs its own.
struct ForgeCertificate : Behaviour
{
    bool Registers() const override
    {
        return false;
    }
};

const TypeId g_forgeCertificate =
    RegisterCheat<ForgeCertificate>("forge-certificate", "ForgeCertificate");

/// Does not renew its certificate, and goes on sending.
struct Lapse : Behaviour
{
    void Validate() const override
    {
        if (!GetNode().GetObject<Membership>())
        {
            throw ConfigError(
                "lapse needs certificates that are exchanged, since only those expire");
        }
    }

    bool Renews() const override
    {
        return false;
    }
};

const TypeId g_lapse = RegisterCheat<Lapse>("lapse", "Lapse");

/// A cheat on signatures, which not every protocol has.
struct Undersigner : Behaviour
{
    bool AppliesTo(const Protocol* protocol) const override
    {
        return protocol && protocol->UsesSignatures();
    }
};

/// Stops signing after the first packets of each flow.
struct FreeRide : Undersigner
{
    void Originate(Datagram& datagram) override
    {
        if (datagram.header.sequence > m_honestPackets)
        {
            Overrule(datagram, false);
        }
    }

    uint32_t m_honestPackets{0}; ///< Of each flow
};

const TypeId g_freeRide =
    RegisterCheat<FreeRide>("free-ride", "FreeRide")
        .AddAttribute("HonestPackets",
                      "How many packets of each flow it sends honestly first.",
                      UintegerValue(1),
                      MakeUintegerAccessor(&FreeRide::m_honestPackets),
                      MakeUintegerChecker<uint32_t>());

/// Signs only every (l + s)-th packet, and under Sprite owns up to none of the others.
struct SignRarely : Undersigner
{
    void Originate(Datagram& datagram) override
    {
        const uint32_t period = GetProtocol().GetSignEvery() + GetProtocol().GetTolerance();
        Overrule(datagram, (datagram.header.sequence - 1) % period == 0);
    }
};

const TypeId g_signRarely = RegisterCheat<SignRarely>("sign-rarely", "SignRarely");

} // namespace

} // namespace ns3::charging
