// SPDX-License-Identifier: GPL-2.0-only

#include "charging-cpu.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/double.h"
#include "ns3/log.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>
#include <iterator>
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
                          MakeWatchedAccessor(MakeUintegerAccessor(&Cpu::m_queueLimit)),
                          MakeUintegerChecker<uint32_t>(0, 1000000))
            .AddAttribute("CpuPowerMw",
                          "Milliwatts that a working CPU draws. It gives energy from time where "
                          "the cost table has no energy figure; 0 stands for unknown.",
                          DoubleValue(0),
                          MakeWatchedAccessor(MakeDoubleAccessor(&Cpu::m_powerMw)),
                          MakeDoubleChecker<double>(0, 1e6))
            .AddAttribute("CpuScale",
                          "Multiplies every time of the cost table.",
                          DoubleValue(1),
                          MakeWatchedAccessor(MakeDoubleAccessor(&Cpu::m_scale)),
                          MakeDoubleChecker<double>(1e-6, 1e3))
            .AddAttribute("EnergyPrice",
                          "The credits that a joule is worth to the node; 0 stands for unknown.",
                          DoubleValue(0),
                          MakeWatchedAccessor(MakeDoubleAccessor(&Cpu::m_energyPrice)),
                          MakeDoubleChecker<double>(0, 1e9))
            .AddTraceSource("Powered",
                            "Whether the node has energy.",
                            MakeTraceSourceAccessor(&Cpu::m_isPowered),
                            "ns3::TracedValueCallback::Bool")
            .AddTraceSource("Energy",
                            "A job starts: how long it will run, and its joules.",
                            MakeTraceSourceAccessor(&Cpu::m_energyTrace),
                            "ns3::charging::Cpu::EnergyTracedCallback")
            .AddTraceSource("QueueLength",
                            "The number of jobs waiting.",
                            MakeTraceSourceAccessor(&Cpu::m_queueLength),
                            "ns3::TracedValueCallback::Uint32")
            .AddTraceSource("Job",
                            "A job starts: how long it waited, and how long it will run.",
                            MakeTraceSourceAccessor(&Cpu::m_jobTrace),
                            "ns3::charging::Cpu::JobTracedCallback")
            .AddTraceSource("PacketJob",
                            "A job for a packet starts: the packet, and the same two times.",
                            MakeTraceSourceAccessor(&Cpu::m_packetJobTrace),
                            "ns3::charging::Cpu::PacketJobTracedCallback")
            .AddTraceSource("Work",
                            "A job ends: its label, how long it ran, and its joules.",
                            MakeTraceSourceAccessor(&Cpu::m_workTrace),
                            "ns3::charging::Cpu::WorkTracedCallback");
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
Cpu::Sign(const std::string& scheme, uint32_t bytes, std::function<void()> done)
{
    const auto draw = [this, table = m_costs, &cost = GetSignatureCost(scheme), bytes] {
        return Draw(Operation::SIGN, cost, bytes);
    };
    return SubmitIfPowered(label::SIGN, draw, std::move(done));
}

bool
Cpu::Verify(const std::string& scheme, uint32_t bytes, std::function<void()> done)
{
    const auto draw = [this, table = m_costs, &cost = GetSignatureCost(scheme), bytes] {
        return Draw(Operation::VERIFY, cost, bytes);
    };
    return SubmitIfPowered(label::VERIFY, draw, std::move(done));
}

bool
Cpu::Spend(const std::string& name, Time time, std::function<void()> done)
{
    if (name.empty() || name == label::CHARGING)
    {
        throw ConfigError("Spend needs a label of your own, not '" + name + "'");
    }
    if (time.IsStrictlyNegative())
    {
        throw ConfigError("the time to spend on " + name + " is negative");
    }
    if (m_gauge && m_powerMw == 0)
    {
        throw ConfigError("a battery needs the energy of " + name +
                          "; set the attribute CpuPowerMw");
    }
    return SubmitIfPowered(name, [this, time] { return GetEffort(time); }, std::move(done));
}

bool
Cpu::SubmitIfPowered(std::string_view name,
                     const std::function<Effort()>& draw,
                     std::function<void()> done)
{
    return IsPowered() &&
           Perform(name, draw, [this, done = std::move(done)](DropReason failure, Time) {
               if (!failure && done && IsPowered())
               {
                   done();
               }
           });
}

const Cost&
Cpu::GetSignatureCost(const std::string& scheme) const
{
    if (!m_costs)
    {
        throw ConfigError("this CPU has no cost table; install it with CpuHelper");
    }
    const Cost& cost = m_costs->GetSignatureCost(scheme);
    RequireEnergy(cost);
    return cost;
}

Cpu::Account*
Cpu::FindAccount(std::string_view name)
{
    if (m_account && m_account->first == name)
    {
        return m_account;
    }
    const auto known = m_totals.find(name);
    return &*(known != m_totals.end() ? known : m_totals.emplace(name, WorkTotal()).first);
}

WorkTotals
Cpu::GetWork() const
{
    WorkTotals finished;
    std::copy_if(m_totals.begin(),
                 m_totals.end(),
                 std::inserter(finished, finished.end()),
                 [](const Account& account) { return account.second.operations > 0; });
    return finished;
}

bool
Cpu::Submit(Job job, Ptr<const Packet> packet, std::string_view name)
{
    // While a job's end is handled, the first in the queue is as good as running.
    const auto isNext = [this] { return m_finish.IsExpired() && m_urgent.empty(); };
    if (m_busy && m_waiting.size() >= m_queueLimit + (isNext() ? 1 : 0))
    {
        NS_LOG_LOGIC("Queue full with " << m_waiting.size() << " jobs");
        return false;
    }
    m_waiting.push_back({Simulator::Now(), std::move(job), packet, FindAccount(name)});
    NotifyArrival();
    return true;
}

bool
Cpu::SubmitUrgent(Job job, std::string_view name)
{
    constexpr size_t urgentLimit = 64;
    if (m_urgent.size() >= urgentLimit)
    {
        return false;
    }
    m_urgent.push_back({Simulator::Now(), std::move(job), nullptr, FindAccount(name)});
    NotifyArrival();
    return true;
}

void
Cpu::NotifyArrival()
{
    if (m_busy)
    {
        m_queueLength = m_waiting.size();
    }
    else
    {
        Serve();
    }
}

bool
Cpu::IsPowered() const
{
    return m_isPowered;
}

std::optional<double>
Cpu::GetUsableEnergy() const
{
    return m_gauge ? std::optional(m_gauge()) : std::nullopt;
}

void
Cpu::SetGauge(std::function<double()> gauge, std::function<double()> meter)
{
    m_gauge = std::move(gauge);
    m_meter = std::move(meter);
}

std::optional<double>
Cpu::GetUsedEnergy() const
{
    return m_meter ? std::optional(m_meter()) : std::nullopt;
}

void
Cpu::RequireEnergy(const Cost& cost) const
{
    if (m_gauge && !KnowsEnergy(cost))
    {
        throw ConfigError("a battery needs the energy of " + cost.scheme +
                          "; add sign_mj and verify_mj to the table " + m_costs->GetName() +
                          ", or derive energy from time with the attribute CpuPowerMw");
    }
}

Time
Cpu::GetBusyTime() const
{
    Time busy = m_running.effort.time - Simulator::GetDelayLeft(m_finish);
    for (const auto& account : m_totals)
    {
        busy += account.second.time;
    }
    return busy;
}

void
Cpu::SetPowered(bool isPowered)
{
    m_isPowered = isPowered;
}

void
Cpu::Serve()
{
    m_busy = true;
    while (!m_waiting.empty() || !m_urgent.empty())
    {
        auto& queue = m_urgent.empty() ? m_waiting : m_urgent;
        auto [arrival, job, packet, account] = std::move(queue.front());
        queue.pop_front();
        m_queueLength = m_waiting.size();
        if (Start(job(), Simulator::Now() - arrival, packet, account))
        {
            return;
        }
    }
    m_busy = false;
}

bool
Cpu::Start(Work work, Time waited, const Ptr<const Packet>& packet, Account* account)
{
    const auto [duration, joules] = work.effort;
    m_jobTrace(waited, duration);
    if (packet)
    {
        m_packetJobTrace(packet, waited, duration);
    }
    if (!duration.IsStrictlyPositive())
    {
        if (work.done)
        {
            Conclude(work, *account);
        }
        return false;
    }
    if (joules > 0)
    {
        m_energyTrace(duration, joules);
    }
    m_running = std::move(work);
    m_account = account;
    m_finish = Simulator::Schedule(duration, m_finisher);
    return true;
}

void
Cpu::Finish()
{
    Conclude(std::exchange(m_running, {}), *m_account);
    Serve();
}

void
Cpu::Conclude(const Work& work, Account& account)
{
    auto& [name, total] = account;
    const auto& [time, joules] = work.effort;
    ++total.operations;
    total.time += time;
    const bool isKnown = total.joules && (joules > 0 || time.IsZero());
    total.joules = isKnown ? std::optional(*total.joules + joules) : std::nullopt;
    m_workTrace(name, time, joules);
    if (work.done)
    {
        work.done();
    }
}

double
Cpu::ExpectJoules(const std::function<Effort()>& draw)
{
    const auto spread = std::exchange(m_spread, nullptr);
    const double joules = draw().joules;
    m_spread = spread;
    return joules;
}

double
Cpu::GetScale() const
{
    return m_scale;
}

double
Cpu::GetEnergyPrice() const
{
    return m_energyPrice;
}

Effort
Cpu::Draw(Operation operation, const Cost& cost, uint32_t bytes)
{
    const Cost* row = operation == Operation::KEYED_HASH ? m_keyedHashCost : &cost;
    if (!row)
    {
        return {};
    }
    const bool verifies = operation == Operation::VERIFY;
    double ms = (verifies ? row->verifyMs : row->signMs).value();
    const double sdMs = (verifies ? row->verifySdMs : row->signSdMs).value_or(0);
    // A gamma law keeps the table's mean and is never negative; a clipped normal would do neither.
    if (const double variance = sdMs * sdMs; m_spread && variance > 0 && ms > 0)
    {
        ms = m_spread->GetValue(ms * ms / variance, variance / ms);
    }
    const Time time =
        NanoSeconds(std::llround(m_scale * (ms * 1e6 + row->perByteUs.value_or(0) * bytes * 1e3)));
    const auto millijoules = verifies ? row->verifyMj : row->signMj;
    return millijoules ? Effort{time, *millijoules / 1e3} : GetEffort(time);
}

Effort
Cpu::GetEffort(Time time) const
{
    return {time, m_powerMw * static_cast<double>(time.GetNanoSeconds()) / 1e12};
}

bool
Cpu::KnowsEnergy(const Cost& cost) const
{
    return m_powerMw > 0 || (cost.signMj && cost.verifyMj);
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
    m_urgent.clear();
    m_running = {};
    Object::DoDispose();
}

} // namespace ns3::charging
