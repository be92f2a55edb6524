// SPDX-License-Identifier: GPL-2.0-only

#include "charging-uplink.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-timeout.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingUplink");
NS_OBJECT_ENSURE_REGISTERED(Uplink);

TypeId
Uplink::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Uplink")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddConstructor<Uplink>()
            .AddAttribute("BatchBytes",
                          "The most bytes of reports in one upload; a larger report goes alone.",
                          UintegerValue(1200),
                          MakeWatchedAccessor(MakeUintegerAccessor(&Uplink::m_batchBytes)),
                          MakeUintegerChecker<uint32_t>(1, 60000))
            .AddAttribute(
                "StoredReports",
                "The most reports that a node keeps while the access point is out of reach.",
                UintegerValue(10000),
                MakeWatchedAccessor(MakeUintegerAccessor(&Uplink::m_storageLimit)),
                MakeUintegerChecker<uint32_t>(1, 10000000))
            .AddAttribute("UploadTimeout",
                          "The wait before an upload is repeated. It doubles with each repeat.",
                          LinkTimeout(Seconds(2)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Uplink::m_firstTimeout)),
                          MakeTimeChecker(MilliSeconds(10)))
            .AddAttribute("LongestUploadTimeout",
                          "Where that doubling ends.",
                          LinkTimeout(Seconds(16)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Uplink::m_longestTimeout)),
                          MakeTimeChecker(MilliSeconds(10)))
            .AddAttribute("StatementPeriod",
                          "How often a node that needs to know its funds asks for them.",
                          LinkTimeout(Seconds(10)),
                          MakeWatchedAccessor(MakeTimeAccessor(&Uplink::m_statementPeriod)),
                          MakeTimeChecker(MilliSeconds(10)))
            .AddTraceSource("Upload",
                            "A batch of reports is sent to the access point.",
                            MakeTraceSourceAccessor(&Uplink::m_uploadTrace),
                            "ns3::charging::Uplink::UploadTracedCallback")
            .AddTraceSource("Acknowledge",
                            "A report is acknowledged, this long after it was made.",
                            MakeTraceSourceAccessor(&Uplink::m_acknowledgeTrace),
                            "ns3::Time::TracedCallback")
            .AddTraceSource("Overflow",
                            "A report is lost, because the storage is full.",
                            MakeTraceSourceAccessor(&Uplink::m_overflowTrace),
                            "ns3::TracedValueCallback::Void");
    return tid;
}

void
Uplink::Attach(const Station* station, const Time* reportDelay)
{
    m_station = station;
    m_reportDelay = reportDelay;
}

void
Uplink::SetOperator(Ptr<Operator> networkOperator)
{
    m_operator = networkOperator;
}

void
Uplink::Start(bool watchesBalance)
{
    const Ledger& ledger = m_operator->GetLedger();
    m_funds = ledger.GetFunds(m_station->self->nodeId);
    if (m_station->HasRemoteOperator() && (ledger.HasLimit() || watchesBalance))
    {
        // The nodes take turns over the period, or all would ask at once.
        const auto members = static_cast<int64_t>(m_station->registry->GetMembers().size());
        const int64_t turn = m_station->self->nodeId % members + 1;
        m_poll = Simulator::Schedule(m_statementPeriod * turn / members, &Uplink::Poll, this);
    }
}

void
Uplink::DoDispose()
{
    m_next.Cancel();
    m_poll.Cancel();
    Object::DoDispose();
}

bool
Uplink::File(Ptr<const Report> report)
{
    if (CountWaiting() >= m_storageLimit)
    {
        m_overflowTrace();
        return false;
    }
    if (m_stored.empty() && !m_batch)
    {
        m_next = Simulator::Schedule(*m_reportDelay, &Uplink::Upload, this);
    }
    m_stored.push_back({report, Simulator::Now()});
    return true;
}

void
Uplink::Settle()
{
    if (!m_station->HasRemoteOperator())
    {
        Upload();
    }
}

void
Uplink::Poll()
{
    if (!m_batch)
    {
        Upload();
    }
    m_poll = Simulator::Schedule(m_statementPeriod, &Uplink::Poll, this);
}

void
Uplink::Upload()
{
    m_next.Cancel();
    if (!m_station->HasRemoteOperator())
    {
        for (const auto& stored : std::exchange(m_stored, {}))
        {
            m_operator->Receive(*m_station->self, *stored.report);
        }
        return;
    }
    Bytes body;
    for (m_batchReports = 0; m_batchReports < m_stored.size(); ++m_batchReports)
    {
        Bytes report;
        m_stored[m_batchReports].report->Write(report);
        if (!body.empty() && body.size() + 2 + report.size() > m_batchBytes)
        {
            break;
        }
        AppendBlock(body, report);
    }
    m_batch = ServiceMessage{ServiceMessage::UPLOAD, ++m_lastNumber, body, {}};
    Transmit(m_firstTimeout, false);
}

void
Uplink::Transmit(Time timeout, bool isRepeat)
{
    if (m_station->cpu->IsPowered())
    {
        NS_LOG_LOGIC("Uploading batch " << m_batch->number << " of " << m_batchReports
                                        << " reports");
        m_uploadTrace(m_batch->body.size(), isRepeat);
        m_station->SendAuthentic(*m_batch,
                                 *m_station->self,
                                 m_station->registry->findAccessPoint(*m_station->self).address);
    }
    m_next = Simulator::Schedule(timeout,
                                 &Uplink::Transmit,
                                 this,
                                 Min(timeout * 2, m_longestTimeout),
                                 true);
}

DropReason
Uplink::ReceiveAck(const ServiceMessage& message)
{
    MicroCredits funds = 0;
    if (message.authenticator != message.Authenticate(m_station->self->operatorKey) ||
        !ReadWhole(message.body, [&funds](FieldReader& in) {
            funds = static_cast<MicroCredits>(in.U64());
            return true;
        }))
    {
        return drop::MALFORMED;
    }
    if (!m_batch || message.number != m_batch->number)
    {
        return nullptr; // The answer to a repeat.
    }
    m_funds = funds;
    m_batch.reset();
    m_next.Cancel();
    for (; m_batchReports > 0; --m_batchReports)
    {
        m_acknowledgeTrace(Simulator::Now() - m_stored.front().filed);
        m_stored.pop_front();
    }
    if (!m_stored.empty())
    {
        const Time due = m_stored.front().filed + *m_reportDelay;
        m_next = Simulator::Schedule(Max(Time(), due - Simulator::Now()), &Uplink::Upload, this);
    }
    return nullptr;
}

size_t
Uplink::CountWaiting() const
{
    return m_station->HasRemoteOperator() ? m_stored.size() : 0;
}

MicroCredits
Uplink::GetFunds() const
{
    return m_station->HasRemoteOperator() ? m_funds : m_operator->GetFunds(m_station->self->nodeId);
}

} // namespace ns3::charging
