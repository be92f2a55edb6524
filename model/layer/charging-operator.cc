// SPDX-License-Identifier: GPL-2.0-only

#include "charging-operator.h"

#include "ns3/log.h"

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingOperator");

Operator::Operator(Ptr<const Registry> registry, Ptr<Ledger> ledger)
    : m_registry(registry),
      m_ledger(ledger)
{
}

void
Operator::Receive(const Member& reporter, const Report& report)
{
    ++m_reports;
    if (!Account(reporter, report))
    {
        NS_LOG_INFO("Refused a report of node " << reporter.nodeId);
        ++m_refused;
    }
}

Usage
Operator::GetBilled() const
{
    return m_billed;
}

uint64_t
Operator::GetReportCount() const
{
    return m_reports;
}

uint64_t
Operator::GetRefusedCount() const
{
    return m_refused;
}

} // namespace ns3::charging
