// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cheats.h"

#include "ns3/charging-error.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/double.h"
#include "ns3/lora-net-device.h"
#include "ns3/tcp-l4-protocol.h"

#include <map>

namespace ns3::charging
{

namespace
{

/// Relays nothing without pay, under any protocol or none.
struct Unwilling : Behaviour
{
    bool AppliesTo(const Protocol* /* protocol */) const override
    {
        return true;
    }

    bool RelaysUnpaid() const override
    {
        return false;
    }
};

/// Relays nothing, and spends nothing on the packets of others.
struct Refuse : Unwilling
{
    bool MayRefuse() const override
    {
        return true;
    }

    bool IsWorthRelaying(const Datagram& /* datagram */) override
    {
        return false;
    }
};

const TypeId g_refuse = RegisterCheat<Refuse>("refuse", "Refuse");

/// Relays a packet only if its pay for it covers the energy of checking and sending it.
struct Rational : Refuse
{
    void RequireReady() const override
    {
        if (!GetProtocol().GetRelayPay())
        {
            throw ConfigError(
                "rational needs a protocol that says what a relay earns; override GetRelayPay");
        }
        if (GetNode().GetObject<Cpu>()->GetEnergyPrice() == 0)
        {
            throw ConfigError("rational needs what a joule is worth; give --energy-price (the "
                              "attribute EnergyPrice)");
        }
    }

    bool IsWorthRelaying(const Datagram& datagram) override
    {
        const RelayPay pay = GetProtocol().GetRelayPay().value();
        const double cost = GetNode().GetObject<Cpu>()->GetEnergyPrice() *
                            GetProtocol().ExpectRelayJoules(datagram);
        const double gain = ToCredits(pay.perPacket + pay.perByte * datagram.payloadBytes) - cost;
        if (datagram.header.content != TcpL4Protocol::PROT_NUMBER)
        {
            return gain >= 0;
        }
        // No data comes without handshake and acknowledgements, so all are weighed together.
        const auto [a, b] = datagram.flow;
        Venture& venture = m_ventures[a < b ? Flow{a, b} : Flow{b, a}];
        venture.stake = std::max(venture.stake, STAKED_SEGMENTS * cost);
        if (venture.gain < -venture.stake)
        {
            return false;
        }
        venture.gain += gain;
        return true;
    }

    /// The TCP traffic between two nodes, in credits.
    struct Venture
    {
        double gain{0};  ///< So far
        double stake{0}; ///< The loss at which it gives up
    };

    static constexpr double STAKED_SEGMENTS = 5; ///< A handshake alone takes three.
    std::map<Flow, Venture> m_ventures;          ///< By their ends, the lower address first
};

const TypeId g_rational = RegisterCheat<Rational>("rational", "Rational");

/**
 * Forwards only while its funds would pay for fewer packets than its battery could still send, and
 * so never without charging. It takes the packet at hand for a sample of its own.
 */
struct Selfish : Unwilling
{
    void RequireReady() const override
    {
        if (!GetNode().GetObject<Cpu>()->GetUsableEnergy())
        {
            throw ConfigError(
                "selfish weighs a node's funds against its battery, and node " +
                std::to_string(GetNode().GetId()) +
                " has none; give --battery (AttachBatteries), or choose rational or refuse");
        }
    }

    bool WatchesBalance() const override
    {
        return true;
    }

    DropReason Consider(Datagram& datagram) override
    {
        const Protocol& protocol = GetProtocol();
        const auto price = static_cast<double>(protocol.GetPrice(datagram));
        if (price == 0)
        {
            return drop::CHEAT; // Free packets need no funds.
        }
        const auto cpu = GetNode().GetObject<Cpu>();
        const Cost& cost =
            cpu->GetCostTable()->GetSignatureCost(protocol.GetRegistry().GetScheme().name);
        const double signJoules = cpu->ExpectJoules([&] {
            return protocol.UsesSignatures() ? cpu->Draw(Operation::SIGN, cost, 0) : Effort{};
        });
        const double packetJoules =
            GetJoulesPerByte() * datagram.segment->GetSize() + signJoules / protocol.GetSignEvery();
        const double affordable = static_cast<double>(protocol.GetFunds()) / price;
        return affordable < cpu->GetUsableEnergy().value() / packetJoules ? nullptr : drop::CHEAT;
    }

    double GetJoulesPerByte() const
    {
        const auto lora = DynamicCast<LoraNetDevice>(GetNode().GetDevice(0));
        if (m_joulesPerByte > 0 || !lora)
        {
            return m_joulesPerByte > 0 ? m_joulesPerByte : 4.56e-6;
        }
        const Time frame = ExpectAirTime(lora, LoraModem::MTU, 0);
        return GetTransmitWatts(GetNode()) * frame.GetSeconds() / LoraModem::MTU;
    }

    double m_joulesPerByte{0}; ///< What it reckons that its radio needs, if that is given
};

const TypeId g_selfish =
    RegisterCheat<Selfish>("selfish", "Selfish")
        .AddAttribute("JoulesPerByte",
                      "What it reckons that sending a byte costs. Zero stands for ns-3's 1.14 W at "
                      "2 Mb/s, and on LoRa for a byte of a full frame.",
                      DoubleValue(0),
                      MakeDoubleAccessor(&Selfish::m_joulesPerByte),
                      MakeDoubleChecker<double>(0));

} // namespace

} // namespace ns3::charging
