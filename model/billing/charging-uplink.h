// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_UPLINK_H
#define CHARGING_UPLINK_H

#include "charging-operator.h"

#include "ns3/charging-station.h"

#include <deque>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node's line to the operator: it stores reports, uploads them, and learns the node's funds.
 *
 * Through an access point it sends one numbered batch at a time, and repeats that until it is
 * acknowledged. So no report is lost once it is stored, and the operator knows a repeat by its
 * number.
 */
class Uplink : public Object
{
  public:
    /// Signature of the Upload trace source: the @p bytes of a batch, and whether it @p isRepeat.
    typedef void (*UploadTracedCallback)(uint32_t bytes, bool isRepeat);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Serve @p station, whose reports collect for @p reportDelay, which its owner may change.
    void Attach(const Station* station, const Time* reportDelay);

    /// @param networkOperator Where reports go.
    void SetOperator(Ptr<Operator> networkOperator);

    /// Ask for the node's funds from time to time, if it @p watchesBalance or has a credit limit.
    void Start(bool watchesBalance);

    /// Store @p report for the next upload.
    /// @return False if there is no room.
    bool File(Ptr<const Report> report);

    /// Hand over the stored reports, unless that takes packets.
    void Settle();

    /// Take in the acknowledgement @p message.
    /// @return Null unless it is refused.
    DropReason ReceiveAck(const ServiceMessage& message);

    /// @return How many reports have yet to cross the network.
    size_t CountWaiting() const;

    /// @return The node's funds, as last heard of.
    MicroCredits GetFunds() const;

  private:
    /// A report that the operator has not acknowledged.
    struct Stored
    {
        Ptr<const Report> report; ///< The report
        Time filed;               ///< When it was made
    };

    void DoDispose() override;

    /// Upload what is stored.
    void Upload();

    /// Send the open batch, and wait @p timeout for its acknowledgement.
    void Transmit(Time timeout, bool isRepeat);

    /// Upload, if only to hear of the funds, and do so again later.
    void Poll();

    uint32_t m_batchBytes{0};   ///< The size that closes a batch
    uint32_t m_storageLimit{0}; ///< Reports that can be stored
    Time m_firstTimeout;        ///< Before the first repeat
    Time m_longestTimeout;      ///< Between later ones
    Time m_statementPeriod;     ///< Between questions for the funds

    const Station* m_station{nullptr};     ///< The node
    const Time* m_reportDelay{nullptr};    ///< How long reports collect
    Ptr<Operator> m_operator;              ///< Where they go
    std::deque<Stored> m_stored;           ///< Oldest first
    std::optional<ServiceMessage> m_batch; ///< Sent and not yet acknowledged
    size_t m_batchReports{0};              ///< How many of the oldest it holds
    uint32_t m_lastNumber{0};              ///< Of the latest batch
    MicroCredits m_funds{0};               ///< From the latest acknowledgement
    EventId m_next;                        ///< The next upload or repeat
    EventId m_poll;                        ///< The next question for the funds

    TracedCallback<uint32_t, bool> m_uploadTrace; ///< A batch is sent
    TracedCallback<Time> m_acknowledgeTrace;      ///< A report is acknowledged
    TracedCallback<> m_overflowTrace;             ///< A report finds no room
};

} // namespace ns3::charging

#endif // CHARGING_UPLINK_H
