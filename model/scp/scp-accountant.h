// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_ACCOUNTANT_H
#define SCP_ACCOUNTANT_H

#include "scp-confirmation.h"

#include "ns3/charging-operator.h"
#include "ns3/charging-sequence-set.h"

namespace ns3::charging
{

/// A confirmation on its way from the last relay to the operator.
struct ScpReport : Report
{
    void Write(Bytes& bytes) const override;

    ScpConfirmation confirmation; ///< As the destination sent it
};

/// SCP's prices per byte of application payload.
struct ScpPrices
{
    MicroCredits send{0};    ///< The sender pays
    MicroCredits receive{0}; ///< The destination pays
    MicroCredits reward{0};  ///< Each relay earns
};

/**
 * @ingroup charging
 * SCP's operator. It recomputes the hash chains over the claimed route, and pays once for each
 * confirmed sequence number.
 */
class ScpAccountant : public Operator
{
  public:
    /// Bill the members in @p registry at these @p prices, in @p ledger.
    ScpAccountant(Ptr<const Registry> registry, Ptr<Ledger> ledger, ScpPrices prices);

  private:
    bool Account(const Member& reporter, const Report& report) override;
    Ptr<Report> ReadReport(FieldReader& in) const override;

    ScpPrices m_prices;                 ///< The prices
    std::map<Flow, SequenceSet> m_paid; ///< By flow
};

} // namespace ns3::charging

#endif // SCP_ACCOUNTANT_H
