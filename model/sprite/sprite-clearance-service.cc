// SPDX-License-Identifier: GPL-2.0-only

#include "sprite-clearance-service.h"

#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

SpriteClearanceService::SpriteClearanceService(Ptr<const Registry> registry,
                                               Ptr<Ledger> ledger,
                                               SpritePrices prices,
                                               Time deadline)
    : Operator(registry, ledger),
      m_prices(prices),
      m_deadline(deadline)
{
}

void
SpriteClearanceService::ExpectLateReports()
{
    m_deadline.reset();
}

Ptr<Report>
SpriteClearanceService::ReadReport(FieldReader& in) const
{
    return SpriteReceipt::Read(in);
}

bool
SpriteClearanceService::Account(const Member& reporter, const Report& report)
{
    CloseExpired();
    const auto& receipt = dynamic_cast<const SpriteReceipt&>(report);
    const uint32_t sequence = receipt.header.sequence;
    const uint16_t covers = receipt.path.covers;
    if (receipt.seen < 1 || receipt.seen > covers || covers > sequence)
    {
        return false;
    }
    Book& book = m_books[receipt.flow];
    if (book.settled.Contains(sequence))
    {
        return true;
    }
    Claim* claim = book.expired.Contains(sequence) ? nullptr : FindOrOpenClaim(book, receipt);
    if (!claim)
    {
        return false;
    }
    const auto& path = claim->path;
    const size_t position = std::find(path.begin() + 1, path.end(), &reporter) - path.begin();
    if (position == path.size())
    {
        return false;
    }

    auto& seen = claim->seen;
    const auto before = Price(seen);
    m_billed.packets += std::max(0, receipt.seen - *std::max_element(seen.begin(), seen.end()));
    seen[position] = std::max(seen[position], receipt.seen);
    const auto after = Price(seen);
    m_ledger->Transfer(path[0]->nodeId, Ledger::OPERATOR, after[0] - before[0]);
    for (size_t i = 1; i < path.size(); ++i)
    {
        m_ledger->Transfer(Ledger::OPERATOR, path[i]->nodeId, after[i] - before[i]);
    }

    if (seen.back() == covers)
    { // No further receipt can change anything.
        book.open.erase(sequence);
        book.settled.Insert(sequence - covers + 1, sequence);
    }
    return true;
}

SpriteClearanceService::Claim*
SpriteClearanceService::FindOrOpenClaim(Book& book, const SpriteReceipt& receipt)
{
    const uint32_t sequence = receipt.header.sequence;
    Claim claim{GetSignedMessage(receipt.flow, receipt.header, receipt.digest, receipt.path),
                receipt.header.signature,
                {},
                {}};
    if (const auto known = book.open.find(sequence); known != book.open.end())
    {
        const bool isSame =
            known->second.message == claim.message && known->second.signature == claim.signature;
        return isSame ? &known->second : nullptr;
    }
    claim.path =
        m_registry->FindPath(receipt.flow.source, receipt.path.relays, receipt.flow.destination);
    if (claim.path.empty() || !claim.path[0]->keys->Verify(claim.message, claim.signature))
    {
        return nullptr;
    }
    claim.seen.resize(claim.path.size());
    if (m_deadline)
    {
        m_expiries.push_back({Simulator::Now() + *m_deadline, &book, sequence});
    }
    return &book.open.emplace(sequence, std::move(claim)).first->second;
}

std::vector<MicroCredits>
SpriteClearanceService::Price(const std::vector<uint16_t>& seen) const
{
    const auto [alpha, beta, gamma] = m_prices;
    const MicroCredits gammaAlpha = std::llround(gamma * static_cast<double>(alpha));
    const MicroCredits gammaBeta = std::llround(gamma * static_cast<double>(beta));
    const auto d = static_cast<int64_t>(seen.size()) - 1;

    // The j-th packet of the range ends at e, the furthest node that saw at least j.
    std::vector<MicroCredits> due(seen.size());
    int64_t endingFurther = 0;
    for (int64_t e = d; e >= 1; --e)
    {
        const int64_t endingHere = std::max<int64_t>(0, seen[e] - endingFurther);
        endingFurther += endingHere;
        due[0] += endingHere * ((d - 1) * alpha + beta - (d - e) * gammaBeta);
        due[e] += endingHere * (e == d ? beta : gammaBeta);
        for (int64_t i = 1; endingHere > 0 && i < e; ++i)
        {
            due[i] += endingHere * (e == d ? alpha : gammaAlpha);
        }
    }
    return due;
}

void
SpriteClearanceService::CloseExpired()
{
    for (; !m_expiries.empty() && m_expiries.front().time < Simulator::Now();
         m_expiries.pop_front())
    {
        const auto& [time, book, sequence] = m_expiries.front();
        if (book->open.erase(sequence) > 0)
        {
            book->expired.Insert(sequence, sequence);
        }
    }
}

size_t
SpriteClearanceService::CountOpenClaims() const
{
    size_t count = 0;
    for (const auto& entry : m_books)
    {
        count += entry.second.open.size();
    }
    return count;
}

} // namespace ns3::charging
