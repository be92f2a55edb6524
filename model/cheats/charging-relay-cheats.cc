// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "ns3/boolean.h"
#include "ns3/nuglets.h"

namespace ns3::charging
{

namespace
{

/// Takes its receipt or its place in the chain, and does not forward.
struct Drop : Behaviour
{
    bool AppliesTo(const Protocol* /* protocol */) const override
    {
        return true;
    }

    DropReason Relay(Datagram& /* datagram */) override
    {
        return drop::CHEAT;
    }

    bool RelaysUnpaid() const override
    {
        return false;
    }
};

const TypeId g_drop = RegisterCheat<Drop>("drop", "Drop");

/// Neither reports nor confirms, and pays no bills.
struct Withhold : Behaviour
{
    bool AppliesTo(const Protocol* protocol) const override
    {
        return protocol && !dynamic_cast<const Nuglets*>(protocol);
    }

    uint32_t CountUploads(Report& /* report */) override
    {
        return 0;
    }

    bool Confirms() const override
    {
        return false;
    }
};

const TypeId g_withhold = RegisterCheat<Withhold>("withhold", "Withhold");

/// Alters the payload of what it forwards.
struct Tamper : Behaviour
{
    DropReason Relay(Datagram& datagram) override
    {
        if (!m_sparesSigned || !datagram.isSigned)
        {
            AlterPayload(datagram);
        }
        return nullptr;
    }

    bool m_sparesSigned{false}; ///< Whether it alters only unsigned packets
};

const TypeId g_tamper =
    RegisterCheat<Tamper>("tamper", "Tamper")
        .AddAttribute("SpareSigned",
                      "Whether it leaves signed packets alone, so as not to be found out.",
                      BooleanValue(false),
                      MakeBooleanAccessor(&Tamper::m_sparesSigned),
                      MakeBooleanChecker());

/// Has broken its hardware, and takes the whole purse of what it relays.
struct RaidPurse : Under<Behaviour, Nuglets>
{
    DropReason Relay(Datagram& datagram) override
    {
        dynamic_cast<Nuglets&>(GetProtocol()).EmptyPurse(datagram);
        return nullptr;
    }
};

const TypeId g_raidPurse = RegisterCheat<RaidPurse>("raid-purse", "RaidPurse");

/// Sends each data packet and uploads each report twice.
struct Replay : Behaviour
{
    uint32_t CountTransmissions() const override
    {
        return 2;
    }

    uint32_t CountUploads(Report& /* report */) override
    {
        return 2;
    }
};

const TypeId g_replay = RegisterCheat<Replay>("replay", "Replay");

} // namespace

} // namespace ns3::charging
