// SPDX-License-Identifier: GPL-2.0-only

#include "pay-per-forward.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/charging-hop-header.h"
#include "ns3/charging-timeout.h"
#include "ns3/double.h"
#include "ns3/node-list.h"
#include "ns3/node.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

/// What a node owes one neighbour.
struct PayPerForward::Tab
{
    MicroCredits credits{0};  ///< In all
    MicroCredits passedOn{0}; ///< Of those, for the packets of others
    uint64_t bytes{0};        ///< For which they are owed
    Usage own;                ///< The debtor's own traffic among those
    Time nextInvoice;         ///< Not before then
};

/// Both ends of a link count its bytes alike, and see each payment on a public ledger.
struct PayPerForward::Tabs : Operator
{
    using Operator::Operator;

    MicroCredits GetFunds(uint32_t node) const override
    {
        MicroCredits funds = Operator::GetFunds(node);
        if (const auto tabs = byDebtor.find(node); tabs != byDebtor.end())
        {
            for (const auto& entry : tabs->second)
            {
                funds -= entry.second.credits - entry.second.passedOn;
            }
        }
        return funds;
    }

    std::map<uint32_t, std::map<uint32_t, Tab>> byDebtor; ///< And then by creditor
};

NS_OBJECT_ENSURE_REGISTERED(PayPerForward);

TypeId
PayPerForward::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::PayPerForward")
            .SetParent<Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<PayPerForward>()
            .AddAttribute("Reward",
                          "Credits per byte of payload that a relay asks, on average.",
                          DoubleValue(0.2),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&PayPerForward::m_reward)),
                          MakeDoubleChecker<double>(0, MAX_PRICE))
            .AddAttribute("RewardSpread",
                          "Pay-per-forward: the most that a relay's own price differs from the "
                          "reward, as a share of that.",
                          DoubleValue(0),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&PayPerForward::m_spread)),
                          MakeDoubleChecker<double>(0, 1))
            .AddAttribute("PaymentBytes",
                          "A neighbour is asked to pay once it owes for so many bytes, and is "
                          "throttled at ten times that.",
                          UintegerValue(25000),
                          MakeWatchedAccessor(MakeUintegerAccessor(&PayPerForward::m_paymentBytes)),
                          MakeUintegerChecker<uint32_t>(1, 100000))
            .AddAttribute("InvoiceInterval",
                          "The least time before an unpaid invoice is repeated.",
                          LinkTimeout(MilliSeconds(100)),
                          MakeWatchedAccessor(MakeTimeAccessor(&PayPerForward::m_invoiceInterval)),
                          MakeTimeChecker(Seconds(0)));
    return tid;
}

Ptr<Operator>
PayPerForward::CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const
{
    return Create<Tabs>(registry, ledger);
}

bool
PayPerForward::PricesBytes() const
{
    return true;
}

bool
PayPerForward::UsesSignatures() const
{
    return false;
}

bool
PayPerForward::ReportsToOperator() const
{
    return false;
}

uint8_t
PayPerForward::GetNumber() const
{
    return 6;
}

std::unique_ptr<ProtocolHeader>
PayPerForward::CreateHeader() const
{
    return std::make_unique<HopHeader>();
}

Hashing
PayPerForward::PlanHashing(const Datagram& datagram) const
{
    return HopHeader::PlanHashing(datagram, *this);
}

int64_t
PayPerForward::AssignStreams(int64_t stream)
{
    m_random->SetStream(stream);
    return 1;
}

void
PayPerForward::SetPrice(double credits)
{
    if (std::isnan(credits) || credits < 0 || credits > MAX_PRICE)
    {
        throw ConfigError("a relay's price must be from 0 to 10000 credits a byte");
    }
    m_price = ToMicroCredits(credits);
}

std::optional<RelayPay>
PayPerForward::GetRelayPay() const
{
    if (!m_price)
    {
        m_price = ToMicroCredits(m_reward * (1 + m_spread * m_random->GetValue(-1, 1)));
    }
    return RelayPay{0, *m_price};
}

MicroCredits
PayPerForward::GetPrice(const Datagram& datagram) const
{
    return datagram.payloadBytes * datagram.GetExtension<HopHeader>().credits;
}

std::map<uint32_t, PayPerForward::Tab>&
PayPerForward::GetTabs(uint32_t debtor) const
{
    return static_cast<Tabs&>(GetOperator()).byDebtor[debtor];
}

DropReason
PayPerForward::Originate(Datagram& datagram)
{
    if (!IsOwn(datagram.flow.source))
    {
        return drop::UNREGISTERED; // A link's tunnel takes only the addresses of its end.
    }
    const Path path = FindPath(datagram.flow.destination);
    if (path.failure)
    {
        return path.failure;
    }
    MicroCredits onward = 0;
    for (const Ipv4Address& address : path.relays)
    {
        const Member* relay = GetRegistry().Find(address);
        onward +=
            relay ? NodeList::GetNode(relay->nodeId)->GetObject<Protocol>()->GetRelayPay()->perByte
                  : 0;
    }
    // A link's tunnel protects the data too, but not from the relays at its ends.
    HopHeader::Seal(datagram, GetSelf(), onward, false);
    return nullptr;
}

DropReason
PayPerForward::Screen(const Datagram& datagram) const
{
    return HopHeader::IsSealed(datagram, GetRegistry(), false) ? nullptr : drop::BAD_SIGNATURE;
}

void
PayPerForward::Relay(Datagram& datagram)
{
    constexpr uint64_t paymentsUntilThrottled = 10;
    const auto& header = datagram.GetExtension<HopHeader>();
    const Member& debtor = *GetRegistry().Find(header.previous);
    Tab& tab = GetTabs(debtor.nodeId)[GetSelf().nodeId];
    if (tab.bytes >= paymentsUntilThrottled * m_paymentBytes)
    {
        datagram.refusal = drop::THROTTLED;
    }
    else if (const MicroCredits bill = GetPrice(datagram); bill > 0)
    {
        tab.credits += bill;
        tab.bytes += datagram.payloadBytes;
        if (&debtor == GetRegistry().Find(datagram.flow.source))
        {
            tab.own.Add(datagram.payloadBytes);
            m_billable.Add(datagram.payloadBytes);
        }
        else
        {
            tab.passedOn += bill;
        }
    }
    if (tab.bytes >= m_paymentBytes && Simulator::Now() >= tab.nextInvoice)
    {
        tab.nextInvoice = Simulator::Now() + m_invoiceInterval;
        SendControl(debtor.address, INVOICE, Create<Packet>(), Way::DIRECT);
    }
    // If the route has grown dearer since the sender priced it, the last relays bear that.
    HopHeader::Seal(datagram,
                    GetSelf(),
                    std::max<MicroCredits>(0, header.credits - GetRelayPay()->perByte),
                    false);
}

void
PayPerForward::Deliver(const Datagram& /* datagram */)
{
}

DropReason
PayPerForward::ReceiveControl(Ipv4Address source, uint8_t type, Ptr<Packet> message)
{
    if (type != INVOICE || message->GetSize() > 0)
    {
        return drop::MALFORMED;
    }
    const uint32_t creditor = GetRegistry().Find(source)->nodeId;
    Pay(creditor, GetTabs(GetSelf().nodeId)[creditor]);
    return nullptr;
}

void
PayPerForward::CloseAccounts()
{
    for (auto& [creditor, tab] : GetTabs(GetSelf().nodeId))
    {
        Pay(creditor, tab);
    }
}

void
PayPerForward::Pay(uint32_t creditor, Tab& tab)
{
    if (GetBehaviour().Confirms())
    {
        Ledger& ledger = GetOperator().GetLedger();
        ledger.Transfer(GetSelf().nodeId, creditor, tab.credits);
        ledger.PassThrough(GetSelf().nodeId, tab.passedOn);
        GetOperator().AddBilled(tab.own);
        tab = {};
    }
}

} // namespace ns3::charging
