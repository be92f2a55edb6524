// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NODE_MONITOR_H
#define CHARGING_NODE_MONITOR_H

#include "charging-statistics.h"

#include "ns3/node.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Counts one node's cryptographic work, from trace sources alone.
 */
class NodeMonitor : public SimpleRefCount<NodeMonitor>
{
  public:
    /// Listen to the CPU and the charging protocol of @p node.
    void Watch(Ptr<Node> node);

    /// @return The figures so far, without the balance.
    const NodeStatistics& Get() const;

    /// @return How many control messages the node has sent.
    uint64_t GetControlMessages() const;

  private:
    void OnSign(Ptr<const Packet>, Time cost);         ///< @param cost Spent on a signature.
    void OnVerify(Ptr<const Packet>, Time cost, bool); ///< @param cost Spent on a verification.
    void OnHash(Ptr<const Packet>, Time cost);         ///< @param cost Spent on a keyed hash.
    void OnControlWork(Ptr<const Packet>, Time cost);  ///< @param cost Spent on a control message.
    void OnControlTx(Ptr<const Packet>);               ///< A control message is sent.
    void OnQueueLength(uint32_t, uint32_t length);     ///< @param length Jobs now waiting.
    void OnJob(Time, Time duration);                   ///< @param duration Of the job that starts.

    NodeStatistics m_statistics;   ///< The figures so far
    uint64_t m_controlMessages{0}; ///< Sent so far
    Time m_busySince;              ///< The start of the latest stretch of work
    Time m_busyUntil;              ///< Its end so far
};

} // namespace ns3::charging

#endif // CHARGING_NODE_MONITOR_H
