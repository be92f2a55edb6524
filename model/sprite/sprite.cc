// SPDX-License-Identifier: GPL-2.0-only

#include "sprite.h"

#include "sprite-clearance-service.h"

#include "ns3/charging-error.h"
#include "ns3/charging-timeout.h"
#include "ns3/double.h"

#include <algorithm>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Sprite);

namespace
{

/// Twice the longest range. Older numbers belong to ranges whose signature never came.
constexpr size_t MAX_UNCOVERED = 2000;

void
FixPathAhead(Datagram& datagram, size_t nextRelay)
{
    const auto& relays = datagram.GetExtension<SpriteHeader>().relays;
    datagram.pathAhead.assign(relays.begin() + static_cast<ptrdiff_t>(nextRelay), relays.end());
    datagram.pathAhead.push_back(datagram.flow.destination);
}

} // namespace

TypeId
Sprite::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Sprite")
            .SetParent<Protocol>()
            .SetGroupName("Charging")
            .AddConstructor<Sprite>()
            .AddAttribute("Alpha",
                          "Sprite: credits per packet for a relay that provably forwarded it.",
                          DoubleValue(100),
                          MakeNetworkWideAccessor(MakeDoubleAccessor(&Sprite::m_alpha)),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute(
                "Beta",
                "Sprite: credits per packet for the last node that reports it; below alpha.",
                DoubleValue(20),
                MakeNetworkWideAccessor(MakeDoubleAccessor(&Sprite::m_beta)),
                MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute(
                "Gamma",
                "Sprite: scales the payouts for a packet that the destination does not report.",
                DoubleValue(0.1),
                MakeNetworkWideAccessor(MakeDoubleAccessor(&Sprite::m_gamma)),
                MakeDoubleChecker<double>(0, 1))
            .AddAttribute(
                "ReceiptDeadline",
                "Sprite: how long after a packet's first receipt the service takes further ones.",
                LinkTimeout(Seconds(120)),
                MakeNetworkWideAccessor(MakeTimeAccessor(&Sprite::m_receiptDeadline)),
                MakeTimeChecker(Seconds(0)));
    return tid;
}

void
Sprite::Validate() const
{
    if (ToMicroCredits(m_alpha) <= ToMicroCredits(m_beta))
    {
        throw ConfigError(
            "Sprite needs alpha above beta, or a relay would gain nothing by forwarding");
    }
    if (m_gamma <= 0 || m_gamma >= 1)
    {
        throw ConfigError("Sprite needs gamma above 0 and below 1");
    }
}

Ptr<Operator>
Sprite::CreateOperator(Ptr<const Registry> registry, Ptr<Ledger> ledger) const
{
    return Create<SpriteClearanceService>(
        registry,
        ledger,
        SpritePrices{ToMicroCredits(m_alpha), ToMicroCredits(m_beta), m_gamma},
        m_receiptDeadline);
}

std::optional<RelayPay>
Sprite::GetRelayPay() const
{
    return RelayPay{ToMicroCredits(m_alpha), 0};
}

MicroCredits
Sprite::GetPrice(const Datagram& datagram) const
{
    const auto relays = static_cast<int64_t>(datagram.GetExtension<SpriteHeader>().relays.size());
    return relays * ToMicroCredits(m_alpha) + ToMicroCredits(m_beta);
}

DropReason
Sprite::ReceiveControl(Ipv4Address /* source */, uint8_t type, Ptr<Packet> /* message */)
{
    return type == SpriteReceipt::TYPE ? drop::BARE_RECEIPT : drop::MALFORMED;
}

uint8_t
Sprite::GetNumber() const
{
    return 1;
}

std::unique_ptr<ProtocolHeader>
Sprite::CreateHeader() const
{
    return std::make_unique<SpriteHeader>();
}

DropReason
Sprite::Originate(Datagram& datagram)
{
    const Path path = FindPath(datagram.flow.destination);
    if (path.failure)
    {
        return path.failure;
    }
    const uint32_t sequence = datagram.header.sequence;
    Range& range = m_ranges[datagram.flow];
    if (range.relays != path.relays)
    { // The unsigned packets on the old path stay unbilled.
        range = {path.relays, sequence};
        datagram.isSigned = true;
    }
    auto& header = datagram.GetExtension<SpriteHeader>();
    header.relays = path.relays;
    if (datagram.isSigned)
    {
        header.covers = sequence - range.first + 1;
        range.first = sequence + 1;
    }
    FixPathAhead(datagram, 0);
    ++m_billable.packets;
    return nullptr;
}

size_t
Sprite::FindOwnPosition(const Datagram& datagram) const
{
    const auto& relays = datagram.GetExtension<SpriteHeader>().relays;
    return std::find_if(relays.begin(),
                        relays.end(),
                        [this](Ipv4Address relay) { return IsOwn(relay); }) -
           relays.begin();
}

DropReason
Sprite::Screen(const Datagram& datagram) const
{
    const auto& header = datagram.GetExtension<SpriteHeader>();
    if (datagram.isSigned != (header.covers > 0) || header.covers > datagram.header.sequence)
    {
        return drop::MALFORMED;
    }
    return IsOwn(datagram.flow.destination) || FindOwnPosition(datagram) < header.relays.size()
               ? nullptr
               : drop::OFF_PATH;
}

void
Sprite::Relay(Datagram& datagram)
{
    Witness(datagram);
    FixPathAhead(datagram, FindOwnPosition(datagram) + 1);
}

void
Sprite::Deliver(const Datagram& datagram)
{
    Witness(datagram);
}

std::optional<Ipv4Address>
Sprite::FindPreviousHop(const Datagram& datagram) const
{
    const size_t position = FindOwnPosition(datagram);
    return position == 0 ? datagram.flow.source
                         : datagram.GetExtension<SpriteHeader>().relays[position - 1];
}

void
Sprite::AcceptSignature(const Datagram& stub)
{
    const auto receipt = MakeReceipt(stub);
    if (receipt->seen > 0)
    {
        File(receipt);
        return;
    }
    auto& empty = m_emptyReceipts[stub.flow];
    empty[stub.header.sequence] = receipt;
    if (empty.size() > MAX_UNCOVERED)
    {
        empty.erase(empty.begin());
    }
}

void
Sprite::Witness(const Datagram& datagram)
{
    const uint32_t sequence = datagram.header.sequence;
    auto& empty = m_emptyReceipts[datagram.flow];
    if (datagram.isSigned)
    {
        empty.erase(sequence);
        const auto receipt = MakeReceipt(datagram);
        ++receipt->seen;
        File(receipt);
    }
    else if (!empty.empty())
    { // A fetched signature pays for one packet, or a sender could keep the signed ones and ride
      // free.
        const auto later = empty.upper_bound(sequence);
        const auto receipt =
            empty.extract(later == empty.begin() ? later : std::prev(later)).mapped();
        receipt->seen = 1;
        File(receipt);
    }
    else
    {
        auto& uncovered = m_uncovered[datagram.flow];
        uncovered.insert(sequence);
        if (uncovered.size() > MAX_UNCOVERED)
        {
            uncovered.erase(uncovered.begin());
        }
    }
}

Ptr<SpriteReceipt>
Sprite::MakeReceipt(const Datagram& datagram)
{
    const uint32_t sequence = datagram.header.sequence;
    auto& uncovered = m_uncovered[datagram.flow];
    const auto receipt = Create<SpriteReceipt>();
    receipt->flow = datagram.flow;
    receipt->header = datagram.header;
    receipt->digest = datagram.digest;
    receipt->path = datagram.GetExtension<SpriteHeader>();
    const auto first = uncovered.lower_bound(sequence - receipt->path.covers + 1);
    const auto last = uncovered.lower_bound(sequence);
    receipt->seen = std::distance(first, last);
    uncovered.erase(first, last);
    return receipt;
}

} // namespace ns3::charging
