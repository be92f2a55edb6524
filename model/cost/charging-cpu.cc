// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cpu.h"

#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <utility>

namespace ns3::charging
{

NS_LOG_COMPONENT_DEFINE("ChargingCpu");
NS_OBJECT_ENSURE_REGISTERED(Cpu);

TypeId
Cpu::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Cpu")
            .SetParent<Object>()
            .SetGroupName("Charging")
            .AddConstructor<Cpu>()
            .AddAttribute("CpuQueue",
                          "Jobs that may wait for a node's CPU, besides the one that is running.",
                          UintegerValue(64),
                          MakeUintegerAccessor(&Cpu::m_queueLimit),
                          MakeUintegerChecker<uint32_t>(0, 1000000))
            .AddTraceSource("QueueLength",
                            "The number of jobs waiting.",
                            MakeTraceSourceAccessor(&Cpu::m_queueLength),
                            "ns3::TracedValueCallback::Uint32")
            .AddTraceSource("Job",
                            "A job starts: how long it waited, and how long it will run.",
                            MakeTraceSourceAccessor(&Cpu::m_jobTrace),
                            "ns3::charging::Cpu::JobTracedCallback");
    return tid;
}

void
Cpu::SetCostTable(Ptr<const CostTable> costs)
{
    m_keyedHashCost = costs->GetKeyedHashCost();
    m_costs = costs;
}

Ptr<const CostTable>
Cpu::GetCostTable() const
{
    return m_costs;
}

bool
Cpu::Submit(Job job)
{
    // While a job's end is handled, the first in the queue is as good as running.
    if (m_busy && m_waiting.size() >= m_queueLimit + (m_finish.IsExpired() ? 1 : 0))
    {
        NS_LOG_LOGIC("Queue full with " << m_waiting.size() << " jobs");
        return false;
    }
    m_waiting.emplace_back(Simulator::Now(), std::move(job));
    if (m_busy)
    {
        m_queueLength = m_waiting.size();
    }
    else
    {
        Serve();
    }
    return true;
}

bool
Cpu::IsIdle() const
{
    return !m_busy;
}

void
Cpu::Serve()
{
    m_busy = true;
    while (!m_waiting.empty())
    {
        auto [arrival, job] = std::move(m_waiting.front());
        m_waiting.pop_front();
        m_queueLength = m_waiting.size();
        Work work = job();
        m_jobTrace(Simulator::Now() - arrival, work.duration);
        if (work.duration.IsStrictlyPositive())
        {
            m_done = std::move(work.done);
            m_finish = Simulator::Schedule(work.duration, &Cpu::Finish, this);
            return;
        }
        if (work.done)
        {
            work.done();
        }
    }
    m_busy = false;
}

void
Cpu::Finish()
{
    if (const auto done = std::exchange(m_done, nullptr))
    {
        done();
    }
    Serve();
}

Time
Cpu::DrawSignTime(const Cost& cost, uint32_t bytes)
{
    return Draw(cost.signMs.value(), cost.signSdMs, cost, bytes);
}

Time
Cpu::DrawVerifyTime(const Cost& cost, uint32_t bytes)
{
    return Draw(cost.verifyMs.value(), cost.verifySdMs, cost, bytes);
}

Time
Cpu::DrawKeyedHashTime(uint32_t bytes)
{
    return m_keyedHashCost ? DrawSignTime(*m_keyedHashCost, bytes) : Time();
}

Time
Cpu::Draw(double meanMs, std::optional<double> sdMs, const Cost& cost, uint32_t bytes)
{
    double ms = meanMs;
    // A gamma law keeps the table's mean and is never negative; a clipped normal would do neither.
    if (const double variance = std::pow(sdMs.value_or(0), 2); variance > 0 && meanMs > 0)
    {
        ms = m_spread->GetValue(meanMs * meanMs / variance, variance / meanMs);
    }
    return NanoSeconds(std::llround(ms * 1e6 + cost.perByteUs.value_or(0) * bytes * 1e3));
}

int64_t
Cpu::AssignStreams(int64_t stream)
{
    m_spread->SetStream(stream);
    return 1;
}

void
Cpu::DoDispose()
{
    m_finish.Cancel();
    m_waiting.clear();
    m_done = nullptr;
    Object::DoDispose();
}

} // namespace ns3::charging
