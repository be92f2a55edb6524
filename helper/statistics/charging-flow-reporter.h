// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_FLOW_REPORTER_H
#define CHARGING_FLOW_REPORTER_H

#include "charging-flow-tag.h"
#include "charging-packet-tracker.h"

#include "ns3/flow-monitor.h"
#include "ns3/ipv4-flow-classifier.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Tells a FlowMonitor of a network's packets, through a FlowProbe for each node. They appear under
 * their own ports and sizes, from the moment at which UDP or TCP hands them over.
 */
class FlowReporter : public Sink
{
  public:
    /// Report to @p monitor and its @p classifier. The @p tracker knows which packets wait.
    FlowReporter(PacketTracker* tracker,
                 Ptr<FlowMonitor> monitor,
                 Ptr<Ipv4FlowClassifier> classifier);

    void OnStep(const Step& step) override;

  private:
    class Probe;

    /// A packet that the monitor is following.
    struct Followed
    {
        FlowTag tag;           ///< The monitor's numbers for it
        uint32_t node;         ///< Where it was last reported
        Time reported;         ///< And when
        uint32_t reminders{0}; ///< Forwardings that were reported only to keep it from being lost
    };

    /// Start to follow the packet @p number, a @p segment under @p header, at @p node.
    void OnSent(uint64_t number,
                uint32_t node,
                Ptr<const Packet> segment,
                const Ipv4Header& header);

    /// The followed @p packet, a @p segment under @p header, ends or leaves at @p node.
    void OnDelivered(Followed packet,
                     uint32_t node,
                     Ptr<const Packet> segment,
                     const Ipv4Header& header);

    /// @return The probe of @p node.
    Ptr<FlowProbe> GetProbe(uint32_t node);

    /// Keep the monitor from giving up on packets that wait for a route or a CPU.
    void Remind();

    PacketTracker* m_tracker;                    ///< Knows which packets wait
    Ptr<FlowMonitor> m_monitor;                  ///< Gets the reports
    Ptr<Ipv4FlowClassifier> m_classifier;        ///< Numbers flows and packets
    std::map<uint32_t, Ptr<FlowProbe>> m_probes; ///< By node id
    std::map<uint64_t, Followed> m_followed;     ///< By the tracker's number
    bool m_isReminding{false};                   ///< Whether a call of Remind() is due
};

} // namespace ns3::charging

#endif // CHARGING_FLOW_REPORTER_H
