// SPDX-License-Identifier: GPL-2.0-only

#include "scp-creditor.h"

#include "ns3/charging-host.h"
#include "ns3/charging-timeout.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

namespace
{

/// A trial may be due by then, or routing may know another way.
constexpr int64_t RETRY_MS = 500;

} // namespace

ScpCreditor::~ScpCreditor()
{
    Reset();
}

void
ScpCreditor::Reset()
{
    for (auto& entry : m_debts)
    {
        entry.second.timer.Cancel();
    }
    m_debts.clear();
}

bool
ScpCreditor::Debt::IsClosed() const
{
    return !served.empty() && standing.isStopped &&
           Simulator::Now() - standing.since < standing.trialInterval;
}

bool
ScpCreditor::Serve(Ipv4Address destination, uint64_t uid, const Patience& patience)
{
    m_patience = patience;
    const Time now = Simulator::Now();
    Debt& debt = m_debts[destination];
    if (!m_isRetrying && now - std::exchange(debt.latestOffer, now) > patience.forgetAfter)
    {
        debt.served.clear();
    }
    if (debt.IsClosed())
    {
        return false;
    }
    debt.served.emplace_back(uid, now);
    Count(debt, debt.served.size() - 1);
    return true;
}

void
ScpCreditor::Count(Debt& debt, size_t index) const
{
    const Time time = debt.served[index].second;
    Standing& standing = debt.standing;
    if (index == 0)
    {
        standing = {time, time, m_patience.overdueAfter};
    }
    const Time pause = time - std::exchange(standing.latest, time);
    if (standing.isStopped)
    {
        standing.since = time;
        standing.trialInterval = standing.trialInterval * 2;
    }
    else if (time - standing.since > m_patience.overdueAfter)
    {
        standing.isStopped = ++standing.overduePackets >= m_patience.packets;
        standing.since =
            standing.isStopped || pause > m_patience.overdueAfter ? time : standing.since;
    }
}

bool
ScpCreditor::Hold(Ipv4Address destination, Time since, std::function<void()> retry)
{
    Debt& debt = m_debts[destination];
    if (Simulator::Now() - std::max(since, debt.latestConfirmation) >=
        Stretch(Seconds(MAX_HOLD_SECONDS), m_patience.slowdown))
    {
        return false;
    }
    debt.held.emplace(since, std::move(retry));
    if (debt.timer.IsExpired())
    {
        debt.timer = Simulator::Schedule(Stretch(MilliSeconds(RETRY_MS), m_patience.slowdown),
                                         &ScpCreditor::Release,
                                         this,
                                         destination);
    }
    return true;
}

void
ScpCreditor::Refund(uint64_t uid)
{
    for (auto& [destination, debt] : m_debts)
    {
        const auto lost = std::find_if(debt.served.begin(),
                                       debt.served.end(),
                                       [uid](const auto& packet) { return packet.first == uid; });
        if (lost != debt.served.end())
        {
            debt.served.erase(lost);
            for (size_t index = 0; index < debt.served.size(); ++index)
            {
                Count(debt, index);
            }
            return;
        }
    }
}

void
ScpCreditor::Clear(Ipv4Address destination)
{
    Debt& debt = m_debts[destination];
    debt.served.clear();
    debt.latestConfirmation = Simulator::Now();
}

void
ScpCreditor::Release(Ipv4Address destination)
{
    Debt& debt = m_debts[destination];
    decltype(debt.held) due;
    if (debt.IsClosed())
    {
        due.swap(debt.held); // They may have expired, or have another way by now.
    }
    else
    {
        due.insert(debt.held.extract(debt.held.begin()));
    }
    if (!debt.held.empty())
    {
        const Time gap = std::min(debt.held.begin()->first - due.begin()->first,
                                  Stretch(MilliSeconds(RETRY_MS), m_patience.slowdown));
        debt.timer = Simulator::Schedule(gap, &ScpCreditor::Release, this, destination);
    }
    m_isRetrying = true;
    for (const auto& entry : due)
    {
        entry.second();
    }
    m_isRetrying = false;
}

} // namespace ns3::charging
