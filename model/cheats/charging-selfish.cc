// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "ns3/charging-protocol.h"
#include "ns3/double.h"

namespace ns3::charging
{

namespace
{

/**
 * Forwards only while its funds would pay for fewer packets than its battery could still send, and
 * so never without charging. It takes the packet at hand for a sample of its own.
 */
struct Selfish : Behaviour
{
    bool AppliesTo(const Protocol* /* protocol */) const override
    {
        return true;
    }

    bool WatchesBalance() const override
    {
        return true;
    }

    DropReason Consider(Datagram& datagram) override
    {
        const Protocol& protocol = GetProtocol();
        const auto price = static_cast<double>(protocol.GetPrice(datagram));
        const auto cpu = GetNode().GetObject<Cpu>();
        const auto battery = cpu->GetUsableEnergy();
        if (price == 0 || !battery)
        { // Free packets need no funds, and no funds outlast a battery that never empties.
            return price == 0 ? drop::CHEAT : nullptr;
        }
        const Cost& cost =
            cpu->GetCostTable()->GetSignatureCost(protocol.GetRegistry().GetScheme().name);
        const double signJoules =
            cost.signMj ? *cost.signMj / 1e3 : cpu->GetEffort(Seconds(*cost.signMs / 1e3)).joules;
        const double packetJoules =
            m_joulesPerByte * datagram.segment->GetSize() + signJoules / protocol.GetSignEvery();
        const double affordable = static_cast<double>(protocol.GetFunds()) / price;
        return affordable < *battery / packetJoules ? nullptr : drop::CHEAT;
    }

    bool RelaysUnpaid() const override
    {
        return false;
    }

    double m_joulesPerByte{0}; ///< What it reckons that its radio needs
};

const TypeId g_selfish =
    RegisterCheat<Selfish>("selfish", "Selfish")
        .AddAttribute(
            "JoulesPerByte",
            "What it reckons that sending a byte costs. The default is ns-3's 1.14 W at 2 Mb/s.",
            DoubleValue(4.56e-6),
            MakeDoubleAccessor(&Selfish::m_joulesPerByte),
            MakeDoubleChecker<double>(1e-15));

} // namespace

} // namespace ns3::charging
