// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LEDGER_H
#define CHARGING_LEDGER_H

#include "ns3/object.h"
#include "ns3/traced-callback.h"

#include <optional>
#include <unordered_map>

namespace ns3::charging
{

/// An amount in whole millionths of a credit, so that sums are exact.
using MicroCredits = int64_t;

/// @return @p credits, rounded to the nearest millionth.
MicroCredits ToMicroCredits(double credits);

/// @return @p amount in credits.
double ToCredits(MicroCredits amount);

/**
 * @ingroup charging
 * The accounts of the nodes, by node id, and of the operator. All start at zero and change only by
 * transfers, so they always sum to zero.
 */
class Ledger : public Object
{
  public:
    static constexpr uint32_t OPERATOR = UINT32_MAX; ///< The operator's account

    /// Signature of the Payment trace source. The @p payer and the @p payee are node ids or
    /// OPERATOR, and the @p amount is above zero.
    typedef void (*PaymentTracedCallback)(uint32_t payer, uint32_t payee, MicroCredits amount);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Move an @p amount of zero or more from @p payer to @p payee.
    /// @throws ConfigError if an account's sums would overflow; nothing is moved then.
    void Transfer(uint32_t payer, uint32_t payee, MicroCredits amount);

    /// Of what @p account has received and paid, it has only passed this @p amount on. That counts
    /// as neither.
    void PassThrough(uint32_t account, MicroCredits amount);

    /// @return What transfers have brought @p account, a node id or OPERATOR.
    MicroCredits GetBalance(uint32_t account) const;

    /// @return All that @p account has received. Its balance is that, less what it has paid.
    MicroCredits GetEarned(uint32_t account) const;

    /// Give every node an @p opening sum besides its balance. A node must stop sending once its
    /// funds go further below zero than the @p limit.
    void SetCredit(MicroCredits opening, std::optional<MicroCredits> limit);

    /// @return The opening balance and the balance of the node @p account together.
    MicroCredits GetFunds(uint32_t account) const;

    /// @return Whether there is a credit limit.
    bool HasLimit() const;

    /// @return Whether a node with @p funds may send.
    bool AllowsSending(MicroCredits funds) const;

  private:
    /// The sums of one account's transfers.
    struct Account
    {
        MicroCredits earned{0}; ///< To it
        MicroCredits paid{0};   ///< From it
    };

    MicroCredits m_opening{0};                                       ///< Of every node
    std::optional<MicroCredits> m_limit;                             ///< The overdraft allowed
    std::unordered_map<uint32_t, Account> m_accounts;                ///< By node id or OPERATOR
    TracedCallback<uint32_t, uint32_t, MicroCredits> m_paymentTrace; ///< A transfer
};

} // namespace ns3::charging

#endif // CHARGING_LEDGER_H
