// SPDX-License-Identifier: GPL-2.0-only

#ifndef SALEM_ACCOUNTANT_H
#define SALEM_ACCOUNTANT_H

#include "ns3/charging-operator.h"
#include "ns3/charging-sequence-set.h"
#include "ns3/scp-header.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * The word of a leg's last node that a packet has arrived, and through which relays.
 *
 * @verbatim
   leg's sender (4) | its destination (4) | initiator (4) | sequence (4) | bytes (2) | SCP's header
   @endverbatim
 */
struct SalemArrival : Report
{
    void Write(Bytes& bytes) const override;

    Flow leg;                 ///< To the access point, or from it
    Ipv4Address initiator;    ///< The packet's true sender
    uint32_t sequence{0};     ///< In the leg's flow
    uint16_t payloadBytes{0}; ///< Application bytes
    ScpHeader way;            ///< The leg's relays, and their chain
};

/**
 * @ingroup charging
 * The operator of Salem's protocol. It pays the relays of each leg whose chain is true, and bills
 * the initiator for the first leg.
 */
class SalemAccountant : public Operator
{
  public:
    /// Keep the accounts of @p registry in @p ledger, at a @p price and a @p reward for each byte.
    SalemAccountant(Ptr<const Registry> registry,
                    Ptr<Ledger> ledger,
                    MicroCredits price,
                    MicroCredits reward);

  private:
    bool Account(const Member& reporter, const Report& report) override;
    Ptr<Report> ReadReport(FieldReader& in) const override;

    MicroCredits m_price;               ///< From the initiator
    MicroCredits m_reward;              ///< For each relay
    std::map<Flow, SequenceSet> m_paid; ///< By leg
};

} // namespace ns3::charging

#endif // SALEM_ACCOUNTANT_H
