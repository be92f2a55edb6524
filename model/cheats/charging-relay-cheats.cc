// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "ns3/boolean.h"

namespace ns3::charging
{

namespace
{

/// Takes its receipt or its place in the chain, and does not forward.
struct Drop : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeBehaviourType<Drop>("Drop");
        return tid;
    }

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

NS_OBJECT_ENSURE_REGISTERED(Drop);

/// Neither reports nor confirms.
struct Withhold : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeBehaviourType<Withhold>("Withhold");
        return tid;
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

NS_OBJECT_ENSURE_REGISTERED(Withhold);

/// Alters the payload of what it forwards.
struct Tamper : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeBehaviourType<Tamper>("Tamper").AddAttribute(
            "SpareSigned",
            "Whether it leaves signed packets alone, so as not to be found out.",
            BooleanValue(false),
            MakeBooleanAccessor(&Tamper::m_sparesSigned),
            MakeBooleanChecker());
        return tid;
    }

    DropReason Relay(Datagram& datagram) override
    {
        if (!m_sparesSigned || !datagram.isSigned)
        {
            AlterPayload(datagram);
        }
        return nullptr;
    }

  private:
    bool m_sparesSigned{false}; ///< Whether it alters only unsigned packets
};

NS_OBJECT_ENSURE_REGISTERED(Tamper);

/// Sends each data packet and uploads each report twice.
struct Replay : Behaviour
{
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeBehaviourType<Replay>("Replay");
        return tid;
    }

    uint32_t CountTransmissions() const override
    {
        return 2;
    }

    uint32_t CountUploads(Report& /* report */) override
    {
        return 2;
    }
};

NS_OBJECT_ENSURE_REGISTERED(Replay);

} // namespace

} // namespace ns3::charging
