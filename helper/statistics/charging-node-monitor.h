// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NODE_MONITOR_H
#define CHARGING_NODE_MONITOR_H

#include "charging-statistics.h"

#include "ns3/node.h"

namespace ns3::charging
{

/// What the monitors of one network count together.
struct NetworkCounts : SimpleRefCount<NetworkCounts>
{
    uint64_t controlMessages{0};        ///< Sent by the charging protocol
    UploadStatistics uploads;           ///< Without the bytes on air and the reports that wait
    CertificateStatistics certificates; ///< Without the bytes on air
};

/**
 * @ingroup charging
 * Counts one node's work, from trace sources alone.
 */
class NodeMonitor : public SimpleRefCount<NodeMonitor>
{
  public:
    /// Listen to the parts of @p node, and add to @p counts.
    void Watch(Ptr<Node> node, Ptr<NetworkCounts> counts);

    /// @return The figures so far, without balance, behaviour and battery.
    const NodeStatistics& Get() const;

  private:
    /// @param cost Spent on a signature.
    void OnSign(Ptr<const Packet>, Time cost);

    /// @param cost Spent on a verification.
    void OnVerify(Time cost);

    /// @param cost Spent on data otherwise.
    void OnOtherWork(Ptr<const Packet>, Time cost);

    /// @param cost Spent on a control message.
    void OnControlWork(Ptr<const Packet>, Time cost);

    void OnControlTx(Ptr<const Packet>); ///< A control message is sent.

    /// @param length Jobs now waiting.
    void OnQueueLength(uint32_t, uint32_t length);

    /// @param duration Of the job that starts.
    void OnJob(Time duration);

    /// @param joules Of the job that starts.
    void OnEnergy(Time, double joules);

    /// @param isPowered Whether energy is left.
    void OnPowered(bool, bool isPowered);

    /// @param duration A signal's air time.
    void OnTransmit(Time duration);

    /// @param reason The layer's.
    void OnDrop(Ptr<const Packet>, const char* reason);

    void OnUpload(uint32_t bytes,
                  bool isRepeat); ///< A batch of @p bytes, which @p isRepeat or not.

    /// @param delay Since the report was made.
    void OnAcknowledge(Time delay);

    void OnOverflow(); ///< A report finds no room.
    void OnAdopt();    ///< The node gets a certificate.

    /// @param valid Whether another's is good.
    void OnCertificate(uint32_t, bool valid);

    NodeStatistics m_statistics; ///< The figures so far
    Ptr<NetworkCounts> m_counts; ///< Shared with the other nodes
    Time m_busySince;            ///< The start of the latest stretch of work
    Time m_busyUntil;            ///< Its end so far
};

/// Add to @p statistics what the CPU of @p node has done besides charging, and what the signing of
/// routing messages and broadcasts has dropped.
void AddOutsideWork(const Node& node, Statistics& statistics);

} // namespace ns3::charging

#endif // CHARGING_NODE_MONITOR_H
