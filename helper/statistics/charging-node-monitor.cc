// SPDX-License-Identifier: GPL-2.0-only

#include "charging-node-monitor.h"

#include "charging-loss-sources.h"

#include "ns3/charging-protocol.h"
#include "ns3/simulator.h"

namespace ns3::charging
{

void
NodeMonitor::Watch(Ptr<Node> node)
{
    const Ptr<NodeMonitor> self(this);
    if (const auto protocol = node->GetObject<Protocol>())
    {
        Connect(protocol, "Sign", MakeCallback(&NodeMonitor::OnSign, self));
        Connect(protocol, "Verify", MakeCallback(&NodeMonitor::OnVerify, self));
        Connect(protocol, "Hash", MakeCallback(&NodeMonitor::OnHash, self));
        Connect(protocol, "ControlWork", MakeCallback(&NodeMonitor::OnControlWork, self));
        Connect(protocol, "ControlTx", MakeCallback(&NodeMonitor::OnControlTx, self));
    }
    Connect(node->GetObject<Cpu>(), "QueueLength", MakeCallback(&NodeMonitor::OnQueueLength, self));
    Connect(node->GetObject<Cpu>(), "Job", MakeCallback(&NodeMonitor::OnJob, self));
}

const NodeStatistics&
NodeMonitor::Get() const
{
    return m_statistics;
}

uint64_t
NodeMonitor::GetControlMessages() const
{
    return m_controlMessages;
}

void
NodeMonitor::OnSign(Ptr<const Packet>, Time cost)
{
    ++m_statistics.signs;
    m_statistics.cpuTime += cost;
}

void
NodeMonitor::OnVerify(Ptr<const Packet>, Time cost, bool)
{
    ++m_statistics.verifies;
    m_statistics.cpuTime += cost;
}

void
NodeMonitor::OnHash(Ptr<const Packet>, Time cost)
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
    ++m_controlMessages;
}

void
NodeMonitor::OnQueueLength(uint32_t, uint32_t length)
{
    m_statistics.longestQueue = std::max(m_statistics.longestQueue, length);
}

void
NodeMonitor::OnJob(Time, Time duration)
{
    if (Simulator::Now() > m_busyUntil)
    {
        m_busySince = Simulator::Now();
    }
    m_busyUntil = Simulator::Now() + duration;
    m_statistics.longestBusy = Max(m_statistics.longestBusy, m_busyUntil - m_busySince);
}

} // namespace ns3::charging
