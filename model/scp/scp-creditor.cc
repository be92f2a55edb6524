// SPDX-License-Identifier: GPL-2.0-only

#include "scp-creditor.h"

#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

bool
ScpCreditor::Serve(Ipv4Address destination, const Patience& patience)
{
    const Time now = Simulator::Now();
    const Debt fresh{now, now, patience.overdueAfter};
    Debt& debt = m_debts.try_emplace(destination, fresh).first->second;
    const Time pause = now - std::exchange(debt.latest, now);
    if (pause > patience.forgetAfter)
    {
        debt = fresh;
    }
    if (debt.isStopped)
    {
        if (now - debt.since < debt.trialInterval)
        {
            return false;
        }
        debt.since = now;
        debt.trialInterval = debt.trialInterval * 2;
    }
    else if (now - debt.since > patience.overdueAfter)
    {
        debt.isStopped = ++debt.overduePackets >= patience.packets;
        debt.since = debt.isStopped || pause > patience.overdueAfter ? now : debt.since;
    }
    return true;
}

void
ScpCreditor::Clear(Ipv4Address destination)
{
    m_debts.erase(destination);
}

} // namespace ns3::charging
