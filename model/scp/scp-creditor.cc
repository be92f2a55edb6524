// SPDX-License-Identifier: GPL-2.0-only

#include "scp-creditor.h"

#include "ns3/simulator.h"

namespace ns3::charging
{

bool
ScpCreditor::Serve(Ipv4Address destination, const Patience& patience)
{
    const Time now = Simulator::Now();
    Debt& debt = m_debts.try_emplace(destination, Debt{now, now}).first->second;
    if (now - debt.latest > patience.forgetAfter)
    {
        debt = {now, now};
    }
    debt.latest = now;
    if (now - debt.since <= patience.overdueAfter)
    {
        return true;
    }
    if (debt.overduePackets >= patience.packets)
    {
        return false;
    }
    ++debt.overduePackets;
    return true;
}

void
ScpCreditor::Clear(Ipv4Address destination)
{
    m_debts.erase(destination);
}

} // namespace ns3::charging
