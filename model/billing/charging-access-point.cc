// SPDX-License-Identifier: GPL-2.0-only

#include "charging-access-point.h"

namespace ns3::charging
{

AccessPoint::AccessPoint(const Station* station)
    : m_station(station)
{
}

DropReason
AccessPoint::ReceiveUpload(const Member& reporter,
                           const ServiceMessage& message,
                           Operator& networkOperator)
{
    std::vector<Bytes> reports;
    const auto readReports = [&reports](FieldReader& in) {
        while (in.IsOk() && !in.IsAtEnd())
        {
            reports.push_back(in.Block());
        }
        return true;
    };
    if (message.authenticator != message.Authenticate(reporter.operatorKey) ||
        !ReadWhole(message.body, readReports))
    {
        return drop::MALFORMED;
    }
    if (networkOperator.TakeBatch(reporter, message.number))
    {
        for (const Bytes& report : reports)
        {
            networkOperator.Receive(reporter, report);
        }
    }
    ServiceMessage ack{ServiceMessage::UPLOAD_ACK, message.number, {}, {}};
    AppendInteger(ack.body,
                  static_cast<uint64_t>(networkOperator.GetLedger().GetFunds(reporter.nodeId)));
    m_station->SendAuthentic(ack, reporter, reporter.address);
    return nullptr;
}

} // namespace ns3::charging
