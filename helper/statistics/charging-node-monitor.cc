// SPDX-License-Identifier: GPL-2.0-only

#include "charging-node-monitor.h"

#include "charging-loss-sources.h"

#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-protocol.h"
#include "ns3/charging-route-signer.h"
#include "ns3/charging-uplink.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

void
NodeMonitor::Watch(Ptr<Node> node, Ptr<NetworkCounts> counts)
{
    m_counts = counts;
    m_statistics.cpuJoules = 0;
    // The listeners for every packet are quicker with a plain pointer. The others keep it alive.
    const Ptr<NodeMonitor> self(this);
    if (const auto protocol = node->GetObject<Protocol>())
    {
        Listen(protocol, "Sign", &NodeMonitor::OnSign, self);
        Listen(protocol, "Verify", [this](Ptr<const Packet>, Time cost, bool) { OnVerify(cost); });
        Listen(protocol, "Hash", &NodeMonitor::OnOtherWork, self);
        Listen(protocol, "ControlWork", &NodeMonitor::OnControlWork, self);
        Listen(protocol, "ControlTx", &NodeMonitor::OnControlTx, self);
        const auto uplink = node->GetObject<Uplink>();
        Listen(uplink, "Upload", &NodeMonitor::OnUpload, self);
        Listen(uplink, "Acknowledge", &NodeMonitor::OnAcknowledge, self);
        Listen(uplink, "Overflow", &NodeMonitor::OnOverflow, self);
    }
    if (const auto membership = node->GetObject<Membership>())
    {
        Listen(membership, "Adopt", &NodeMonitor::OnAdopt, self);
        Listen(membership, "Verify", &NodeMonitor::OnCertificate, self);
    }
    const auto cpu = node->GetObject<Cpu>();
    Listen(cpu, "QueueLength", &NodeMonitor::OnQueueLength, self);
    Listen(cpu, "Job", [this](Time, Time duration) { OnJob(duration); });
    Listen(cpu, "Energy", &NodeMonitor::OnEnergy, self);
    Listen(cpu, "Powered", &NodeMonitor::OnPowered, self);
    Listen(node->GetObject<Layer>(), "Handle", &NodeMonitor::OnOtherWork, self);
    Listen(node->GetObject<Layer>(), "Drop", &NodeMonitor::OnDrop, self);
    WatchAirTime(node, MakeListener([this](Time duration) { OnTransmit(duration); }));
}

const NodeStatistics&
NodeMonitor::Get() const
{
    return m_statistics;
}

void
NodeMonitor::OnSign(Ptr<const Packet>, Time cost)
{
    ++m_statistics.signs;
    m_statistics.cpuTime += cost;
}

void
NodeMonitor::OnVerify(Time cost)
{
    ++m_statistics.verifies;
    m_statistics.cpuTime += cost;
}

void
NodeMonitor::OnOtherWork(Ptr<const Packet>, Time cost)
{
    m_statistics.cpuTime += cost;
}

void
NodeMonitor::OnControlWork(Ptr<const Packet>, Time cost)
{
    ++m_statistics.controlOperations;
    m_statistics.controlCpuTime += cost;
}

void
NodeMonitor::OnControlTx(Ptr<const Packet>)
{
    ++m_counts->controlMessages;
}

void
NodeMonitor::OnQueueLength(uint32_t, uint32_t length)
{
    m_statistics.longestQueue = std::max(m_statistics.longestQueue, length);
}

void
NodeMonitor::OnJob(Time duration)
{
    const Time now = Simulator::Now();
    m_busySince = now > m_busyUntil ? now : m_busySince;
    m_busyUntil = now + duration;
    m_statistics.longestBusy = Max(m_statistics.longestBusy, m_busyUntil - m_busySince);
}

void
NodeMonitor::OnEnergy(Time, double joules)
{
    *m_statistics.cpuJoules += joules;
}

void
NodeMonitor::OnPowered(bool, bool isPowered)
{
    if (!isPowered && !m_statistics.emptyAt)
    {
        m_statistics.emptyAt = Simulator::Now();
    }
}

void
NodeMonitor::OnTransmit(Time duration)
{
    m_statistics.transmitTime += duration;
}

void
NodeMonitor::OnDrop(Ptr<const Packet>, const char* reason)
{
    ++m_statistics.refused[reason];
}

void
NodeMonitor::OnUpload(uint32_t bytes, bool isRepeat)
{
    ++(isRepeat ? m_counts->uploads.repeats : m_counts->uploads.batches);
    m_counts->uploads.reportBytes += isRepeat ? 0 : bytes;
}

void
NodeMonitor::OnAcknowledge(Time delay)
{
    UploadStatistics& uploads = m_counts->uploads;
    ++uploads.acknowledged;
    uploads.delaySum += delay;
    uploads.longestDelay = Max(uploads.longestDelay, delay);
}

void
NodeMonitor::OnOverflow()
{
    ++m_counts->uploads.overflowed;
}

void
NodeMonitor::OnAdopt()
{
    ++m_counts->certificates.issued;
}

void
NodeMonitor::OnCertificate(uint32_t, bool valid)
{
    ++m_counts->certificates.verified;
    m_counts->certificates.rejected += valid ? 0 : 1;
}

void
AddOutsideWork(const Node& node, Statistics& statistics)
{
    NodeStatistics& own = statistics.nodes[node.GetId()];
    own.work = node.GetObject<Cpu>()->GetWork();
    own.work.erase(label::CHARGING);
    for (const auto& [name, total] : own.work)
    {
        const bool isControl = name == label::ROUTE_SIGN || name == label::ROUTE_VERIFY;
        (isControl ? own.controlCpuTime : own.cpuTime) += total.time;
        own.controlOperations += isControl ? total.operations : 0;
        own.signs += name == label::SIGN ? total.operations : 0;
        own.verifies += name == label::VERIFY ? total.operations : 0;
        own.cpuJoules = total.joules ? own.cpuJoules : std::nullopt;
    }
    if (const auto signer = node.GetObject<MessageSigner>())
    {
        for (const auto& [reason, count] : signer->GetRefused())
        {
            own.refused[reason] += count;
            if (node.GetObject<RouteSigner>())
            {
                statistics.otherDropped[reason] += count;
            }
        }
    }
}

} // namespace ns3::charging
