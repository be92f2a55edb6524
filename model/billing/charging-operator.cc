// SPDX-License-Identifier: GPL-2.0-only

#include "charging-operator.h"

#include "ns3/log.h"

#include <algorithm>
#include <utility>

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

void
Operator::Receive(const Member& reporter, const Bytes& bytes)
{
    Ptr<Report> report;
    if (ReadWhole(bytes, [&](FieldReader& in) {
            report = ReadReport(in);
            return static_cast<bool>(report);
        }))
    {
        Receive(reporter, *report);
        return;
    }
    ++m_reports;
    ++m_refused;
}

void
Operator::ExpectLateReports()
{
}

const Ledger&
Operator::GetLedger() const
{
    return *m_ledger;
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

MicroCredits
Operator::GetFunds(uint32_t node) const
{
    return m_ledger->GetFunds(node);
}

Ledger&
Operator::GetLedger()
{
    return *m_ledger;
}

void
Operator::AddBilled(const Usage& usage)
{
    m_billed.packets += usage.packets;
    m_billed.bytes += usage.bytes;
}

bool
Operator::Account(const Member& /* reporter */, const Report& /* report */)
{
    return false;
}

Ptr<Report>
Operator::ReadReport(FieldReader& /* in */) const
{
    return nullptr;
}

bool
Operator::TakeBatch(const Member& reporter, uint32_t number)
{
    uint32_t& last = m_lastBatch[reporter.nodeId];
    return std::exchange(last, std::max(last, number)) < number;
}

} // namespace ns3::charging
