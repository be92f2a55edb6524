// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPERATOR_H
#define CHARGING_OPERATOR_H

#include "ns3/charging-checked-header.h"
#include "ns3/charging-ledger.h"
#include "ns3/charging-registry.h"

namespace ns3::charging
{

/// An amount of traffic.
struct Usage
{
    uint64_t packets{0}; ///< Packets
    uint64_t bytes{0};   ///< Application bytes; zero under a protocol that prices packets

    /// Count a packet with @p payloadBytes.
    void Add(uint64_t payloadBytes)
    {
        ++packets;
        bytes += payloadBytes;
    }
};

/// What a node tells the operator in order to be paid. Each protocol derives its own.
struct Report : SimpleRefCount<Report>
{
    virtual ~Report() = default;

    /// Append the report to @p bytes, for Operator::ReadReport() to read.
    virtual void Write(Bytes& bytes) const = 0;
};

/**
 * @ingroup charging
 * The party that checks reports and moves credits. There is one for the whole network.
 * This class only keeps the accounts, and refuses every report.
 */
class Operator : public SimpleRefCount<Operator>
{
  public:
    /// Keep the accounts of the members in @p registry in @p ledger.
    Operator(Ptr<const Registry> registry, Ptr<Ledger> ledger);
    virtual ~Operator() = default;

    /// Check the @p report that @p reporter uploads, and pay what it proves beyond earlier ones.
    void Receive(const Member& reporter, const Report& report);

    /// Likewise for the report of @p reporter that came as @p bytes.
    void Receive(const Member& reporter, const Bytes& bytes);

    /// @return Whether the batch @p number of @p reporter is new. A repeat may come to another
    /// access point.
    bool TakeBatch(const Member& reporter, uint32_t number);

    /// From now on reports cross the network, and so may be late by any time.
    virtual void ExpectLateReports();

    /// @return The accounts.
    const Ledger& GetLedger() const;

    /// @return The accounts, for nodes that pay each other without reports.
    Ledger& GetLedger();

    /// @return What the @p node can still spend.
    virtual MicroCredits GetFunds(uint32_t node) const;

    /// Count the traffic @p usage as paid for, likewise.
    void AddBilled(const Usage& usage);

    /// @return The traffic that was paid for.
    Usage GetBilled() const;

    /// @return How many reports were uploaded.
    uint64_t GetReportCount() const;

    /// @return How many of them failed a check.
    uint64_t GetRefusedCount() const;

  protected:
    Ptr<const Registry> m_registry; ///< The members and their keys
    Ptr<Ledger> m_ledger;           ///< The accounts
    Usage m_billed;                 ///< The traffic that was paid for

  private:
    /// @return False to refuse the @p report of @p reporter. A repeated one is not refused.
    virtual bool Account(const Member& reporter, const Report& report);

    /// @return The report that Report::Write() left in @p in, or null if it is not valid.
    virtual Ptr<Report> ReadReport(FieldReader& in) const;

    std::map<uint32_t, uint32_t> m_lastBatch; ///< By the reporter's node id
    uint64_t m_reports{0};                    ///< Uploaded
    uint64_t m_refused{0};                    ///< Refused
};

} // namespace ns3::charging

#endif // CHARGING_OPERATOR_H
