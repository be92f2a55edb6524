// SPDX-License-Identifier: GPL-2.0-only

#ifndef SPRITE_CLEARANCE_SERVICE_H
#define SPRITE_CLEARANCE_SERVICE_H

#include "sprite-receipt.h"

#include "ns3/charging-sequence-set.h"
#include "ns3/nstime.h"

#include <deque>
#include <map>

namespace ns3::charging
{

/// Sprite's prices per packet.
struct SpritePrices
{
    MicroCredits alpha{0}; ///< For a relay that provably forwarded
    MicroCredits beta{0};  ///< For the last node that reported
    double gamma{0};       ///< Scales both if the destination did not report
};

/**
 * @ingroup charging
 * Sprite's Credit Clearance Service. A receipt from further down a path only ever raises what is
 * due, so each upload pays the difference and the order of uploads does not matter.
 */
class SpriteClearanceService : public Operator
{
  public:
    /// Bill the members in @p registry at these @p prices, in @p ledger. After a packet's first
    /// receipt, further ones are taken until the @p deadline.
    SpriteClearanceService(Ptr<const Registry> registry,
                           Ptr<Ledger> ledger,
                           SpritePrices prices,
                           Time deadline);

    /// @return How many signed packets still wait for receipts, and so take up memory.
    size_t CountOpenClaims() const;

    /// Claims then have no deadline, or a receipt that was acknowledged could go unpaid.
    void ExpectLateReports() override;

  private:
    /// What is known of one signed packet.
    struct Claim
    {
        Bytes message;                   ///< What the sender signed
        Bytes signature;                 ///< Its verified signature
        std::vector<const Member*> path; ///< Sender, relays, destination
        std::vector<uint16_t> seen;      ///< By position on the path
    };

    /// What is known of one flow.
    struct Book
    {
        std::map<uint32_t, Claim> open; ///< By sequence number
        SequenceSet settled;            ///< Paid in full
        SequenceSet expired;            ///< Closed by the deadline
    };

    /// When a claim closes.
    struct Expiry
    {
        Time time;         ///< The deadline
        Book* book;        ///< Its flow
        uint32_t sequence; ///< Its packet
    };

    bool Account(const Member& reporter, const Report& report) override;
    Ptr<Report> ReadReport(FieldReader& in) const override;

    /// @return The open claim in @p book that @p receipt proves, or null if it proves none.
    Claim* FindOrOpenClaim(Book& book, const SpriteReceipt& receipt);

    /// @return What the sender owes, then what each node is owed, given what each has @p seen.
    std::vector<MicroCredits> Price(const std::vector<uint16_t>& seen) const;

    /// Close the claims whose deadline has passed.
    void CloseExpired();

    SpritePrices m_prices;          ///< The prices
    std::optional<Time> m_deadline; ///< How long claims stay open
    std::map<Flow, Book> m_books;   ///< By flow
    std::deque<Expiry> m_expiries;  ///< Earliest first
};

} // namespace ns3::charging

#endif // SPRITE_CLEARANCE_SERVICE_H
