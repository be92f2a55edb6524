// SPDX-License-Identifier: GPL-2.0-only

#include "charging-ledger.h"

#include "ns3/charging-error.h"
#include "ns3/log.h"

#include <algorithm>
#include <cmath>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingLedger");
NS_OBJECT_ENSURE_REGISTERED(Ledger);

MicroCredits
ToMicroCredits(double credits)
{
    return std::llround(credits * 1e6);
}

double
ToCredits(MicroCredits amount)
{
    return static_cast<double>(amount) / 1e6;
}

TypeId
Ledger::GetTypeId()
{
    static TypeId tid = TypeId("ns3::charging::Ledger")
                            .SetParent<Object>()
                            .SetGroupName("Charging")
                            .AddConstructor<Ledger>()
                            .AddTraceSource("Payment",
                                            "Credits move from one account to another.",
                                            MakeTraceSourceAccessor(&Ledger::m_paymentTrace),
                                            "ns3::charging::Ledger::PaymentTracedCallback");
    return tid;
}

void
Ledger::Transfer(uint32_t payer, uint32_t payee, MicroCredits amount)
{
    NS_ASSERT_MSG(amount >= 0, "A refund is a transfer in the other direction");
    if (amount == 0)
    {
        return;
    }
    MicroCredits& paid = m_accounts[payer].paid;
    MicroCredits& earned = m_accounts[payee].earned;
    if (std::max(paid, earned) > INT64_MAX - amount)
    {
        throw ConfigError(
            "an account exceeds the ledger's limit of 9.2e12 credits; use lower prices");
    }
    paid += amount;
    earned += amount;
    NS_LOG_LOGIC(payer << " pays " << payee << " " << ToCredits(amount));
    m_paymentTrace(payer, payee, amount);
}

void
Ledger::PassThrough(uint32_t account, MicroCredits amount)
{
    m_accounts[account].earned -= amount;
    m_accounts[account].paid -= amount;
}

void
Ledger::SetCredit(MicroCredits opening, std::optional<MicroCredits> limit)
{
    m_opening = opening;
    m_limit = limit;
}

MicroCredits
Ledger::GetFunds(uint32_t account) const
{
    return m_opening + std::min(GetBalance(account), INT64_MAX - m_opening);
}

bool
Ledger::HasLimit() const
{
    return m_limit.has_value();
}

bool
Ledger::AllowsSending(MicroCredits funds) const
{
    return !m_limit || funds > -*m_limit;
}

MicroCredits
Ledger::GetBalance(uint32_t account) const
{
    const auto entry = m_accounts.find(account);
    return entry == m_accounts.end() ? 0 : entry->second.earned - entry->second.paid;
}

MicroCredits
Ledger::GetEarned(uint32_t account) const
{
    const auto entry = m_accounts.find(account);
    return entry == m_accounts.end() ? 0 : entry->second.earned;
}

} // namespace ns3::charging
