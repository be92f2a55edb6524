// SPDX-License-Identifier: GPL-2.0-only

#include "charging-flow-reporter.h"

#include "ns3/ipv4-flow-probe.h"
#include "ns3/node-list.h"
#include "ns3/simulator.h"
#include "ns3/socket.h"

#include <string_view>

namespace ns3::charging
{

namespace
{

bool
IsAddressOf(uint32_t node, Ipv4Address address)
{
    return NodeList::GetNode(node)->GetObject<Ipv4>()->GetInterfaceForAddress(address) >= 0;
}

Ipv4FlowProbe::DropReason
ToFlowMonitorsReason(std::string_view reason)
{
    return reason == drop::NO_ROUTE             ? Ipv4FlowProbe::DROP_NO_ROUTE
           : reason == drop::TTL_EXPIRED        ? Ipv4FlowProbe::DROP_TTL_EXPIRE
           : reason == drop::CPU_QUEUE_FULL     ? Ipv4FlowProbe::DROP_QUEUE
           : reason == drop::REASSEMBLY_TIMEOUT ? Ipv4FlowProbe::DROP_FRAGMENT_TIMEOUT
                                                : Ipv4FlowProbe::DROP_INVALID_REASON;
}

} // namespace

class FlowReporter::Probe : public FlowProbe
{
  public:
    explicit Probe(Ptr<FlowMonitor> monitor)
        : FlowProbe(monitor)
    {
    }

    /// Report a forwarding of the packet of @p tag, but leave it out of this probe's figures.
    void Remind(const FlowTag& tag)
    {
        const FlowStats before = m_stats[tag.flowId];
        m_flowMonitor->ReportForwarding(this, tag.flowId, tag.packetId, tag.bytes);
        m_stats[tag.flowId] = before;
    }
};

FlowReporter::FlowReporter(PacketTracker* tracker,
                           Ptr<FlowMonitor> monitor,
                           Ptr<Ipv4FlowClassifier> classifier)
    : m_tracker(tracker),
      m_monitor(monitor),
      m_classifier(classifier)
{
}

Ptr<FlowProbe>
FlowReporter::GetProbe(uint32_t node)
{
    Ptr<FlowProbe>& probe = m_probes[node];
    if (!probe)
    {
        probe = CreateObject<Probe>(m_monitor);
        if (!FlowTag::Exists())
        {
            FlowTag::Provoke(NodeList::GetNode(node)->GetObject<Ipv4>());
        }
    }
    return probe;
}

void
FlowReporter::OnSent(uint64_t number,
                     uint32_t node,
                     Ptr<const Packet> segment,
                     const Ipv4Header& header)
{
    const auto probe = GetProbe(node);
    FlowTag tag;
    if (const auto earlier = FlowTag::Find(*segment);
        earlier && earlier->source == header.GetSource() && !IsAddressOf(node, header.GetSource()))
    { // It enters at a gateway, and ns-3's probes have followed it so far.
        tag.flowId = earlier->flowId;
        tag.packetId = earlier->packetId;
        tag.bytes = earlier->bytes;
        m_monitor->ReportForwarding(probe, tag.flowId, tag.packetId, tag.bytes);
    }
    else
    {
        Ipv4Header classified = header;
        if (SocketIpTosTag tos; segment->PeekPacketTag(tos))
        {
            classified.SetTos(tos.GetTos());
        }
        if (!m_classifier->Classify(classified, segment, &tag.flowId, &tag.packetId))
        {
            return;
        }
        tag.bytes = segment->GetSize() + header.GetSerializedSize();
        m_monitor->ReportFirstTx(probe, tag.flowId, tag.packetId, tag.bytes);
    }
    tag.PutOn(segment);
    m_followed.emplace(number, Followed{tag, node, Simulator::Now()});
    if (!m_isReminding)
    {
        Remind();
    }
}

void
FlowReporter::OnStep(const Step& step)
{
    const auto entry = m_followed.find(step.number);
    if (entry == m_followed.end())
    {
        if (step.kind == Step::SENT)
        {
            OnSent(step.number, step.node, step.segment, *step.header);
        }
        return;
    }
    Followed& packet = entry->second;
    const FlowTag& tag = packet.tag;
    if (step.kind == Step::RELAYED && std::exchange(packet.node, step.node) != step.node)
    {
        packet.reported = Simulator::Now();
        m_monitor->ReportForwarding(GetProbe(step.node), tag.flowId, tag.packetId, tag.bytes);
    }
    else if (step.kind == Step::DELIVERED)
    {
        OnDelivered(m_followed.extract(entry).mapped(), step.node, step.segment, *step.header);
    }
    else if (step.kind == Step::REFUSED && step.reason != std::string_view(drop::REPLAY))
    { // After a replay, the other copy is on its way.
        m_monitor->ReportDrop(GetProbe(step.node),
                              tag.flowId,
                              tag.packetId,
                              tag.bytes,
                              ToFlowMonitorsReason(step.reason));
        m_followed.erase(entry);
    }
}

void
FlowReporter::OnDelivered(Followed packet,
                          uint32_t node,
                          Ptr<const Packet> segment,
                          const Ipv4Header& header)
{
    FlowTag& tag = packet.tag;
    if (!IsAddressOf(node, header.GetDestination()))
    { // It leaves at a gateway, and ns-3's probes take over.
        tag.source = header.GetSource();
        tag.destination = header.GetDestination();
        tag.PutOn(segment);
        return;
    }
    const auto flow = m_monitor->GetFlowStats().find(tag.flowId);
    if (flow != m_monitor->GetFlowStats().end())
    {
        const uint32_t received = flow->second.rxPackets;
        m_monitor->ReportLastRx(GetProbe(node), tag.flowId, tag.packetId, tag.bytes);
        // The monitor has no other way to take the reminders back.
        const_cast<FlowMonitor::FlowStats&>(flow->second).timesForwarded -=
            flow->second.rxPackets > received ? packet.reminders : 0;
    }
}

void
FlowReporter::Remind()
{
    TimeValue patience;
    m_monitor->GetAttribute("MaxPerHopDelay", patience);
    for (auto entry = m_followed.begin(); entry != m_followed.end();)
    {
        Followed& packet = entry->second;
        const Time silence = Simulator::Now() - packet.reported;
        const bool isHeld = m_tracker->records.IsHeld(entry->first);
        if (isHeld && silence > patience.Get() / 2)
        {
            StaticCast<Probe>(GetProbe(packet.node))->Remind(packet.tag);
            packet.reported = Simulator::Now();
            ++packet.reminders;
        }
        const bool isGivenUp = !isHeld && silence > patience.Get() + Seconds(1);
        entry = isGivenUp ? m_followed.erase(entry) : std::next(entry);
    }
    m_isReminding = !m_followed.empty();
    if (m_isReminding)
    {
        Simulator::Schedule(Max(patience.Get() / 4, MilliSeconds(1)),
                            &FlowReporter::Remind,
                            Ptr<FlowReporter>(this));
    }
}

} // namespace ns3::charging
