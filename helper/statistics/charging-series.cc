// SPDX-License-Identifier: GPL-2.0-only

#include "charging-series.h"

#include "ns3/charging-error.h"
#include "ns3/simulator.h"

#include <cmath>

namespace ns3::charging
{

Series::Series(Time start, Time interval, Reader read)
    : m_start(start),
      m_interval(interval),
      m_read(std::move(read))
{
    for (const char* name : {"sent",
                             "delivered",
                             "dropped",
                             "audience",
                             "receptions",
                             "delivered_bytes",
                             "delay_sum_ms",
                             "all_cpu_ms",
                             "cpu_j",
                             "transmit_s",
                             "data_bytes_on_air",
                             "other_bytes_on_air",
                             "relayed_packets",
                             "routing_packets",
                             "routing_bytes",
                             "hops",
                             "overhead_sum_bytes"})
    {
        m_sums[name] = {};
    }
}

void
Series::Start()
{
    Simulator::Schedule(m_start + m_interval - Simulator::Now(),
                        &Series::Tick,
                        Ptr<Series>(this),
                        0);
}

void
Series::Tick(size_t index)
{
    if (index == MAX_INTERVALS)
    {
        throw ConfigError(
            "the series has passed its limit of 10,000 intervals; choose longer ones");
    }
    Read(index);
    if (!Simulator::IsFinished())
    {
        Simulator::Schedule(m_interval, &Series::Tick, Ptr<Series>(this), index + 1);
    }
}

void
Series::Read(size_t index)
{
    for (const auto& [name, level] : m_read())
    {
        m_levels[name].resize(index + 1, NAN);
        m_levels[name][index] = level;
    }
}

void
Series::Add(std::string_view name, Time time, double amount)
{
    if (time >= m_start)
    {
        const size_t index = (time - m_start).GetTimeStep() / m_interval.GetTimeStep();
        const auto known = m_sums.find(name);
        auto& sums = known == m_sums.end() ? m_sums[std::string(name)] : known->second;
        sums.resize(std::max(sums.size(), index + 1));
        sums[index] += amount;
    }
}

void
Series::OnHop(const Hop& hop)
{
    const Time now = Simulator::Now();
    const double packets = hop.countsPacket ? 1 : 0;
    Add(hop.cargo == Hop::OWN || hop.cargo == Hop::RELAYED ? "data_bytes_on_air"
                                                           : "other_bytes_on_air",
        now,
        hop.bytes);
    if (hop.cargo == Hop::RELAYED)
    {
        Add("relayed_packets", now, packets);
    }
    else if (hop.cargo == Hop::ROUTING)
    {
        Add("routing_packets", now, packets);
        Add("routing_bytes", now, hop.bytes);
    }
}

void
Series::OnFate(const Fate& fate)
{
    Add("sent", fate.sent, 1);
    Add("audience", fate.sent, std::max(fate.audience, fate.receptions));
    if (fate.receptions > 0 || !fate.isInFlight)
    {
        Add(fate.receptions > 0 ? "delivered" : "dropped", fate.sent, 1);
    }
}

void
Series::OnReception(const Reception& reception)
{
    Add("receptions", reception.time - reception.delay, 1);
    Add("delay_sum_ms", reception.time - reception.delay, ToMilliseconds(reception.delay));
    Add("delivered_bytes", reception.time, reception.payloadBytes);
    if (delayBudgetMs)
    {
        const bool isLate = ToMilliseconds(reception.delay) > *delayBudgetMs;
        Add("late", reception.time - reception.delay, isLate ? 1 : 0);
    }
}

void
Series::OnSample(uint32_t /* node */, Quantity quantity, double amount, Time time)
{
    const Time now = Simulator::Now();
    switch (quantity)
    {
    case Quantity::JOB:
        Add("all_cpu_ms", now, ToMilliseconds(time));
        break;
    case Quantity::ENERGY:
        Add("cpu_j", now, amount);
        break;
    case Quantity::AIR_TIME:
        Add("transmit_s", now, time.GetSeconds());
        break;
    case Quantity::PAYLOAD:
        Add("hops", now, 1);
        Add("overhead_sum_bytes", now, -amount);
        break;
    case Quantity::PACKED:
        Add("overhead_sum_bytes", now, amount);
        break;
    default:
        break;
    }
}

Columns
Series::Take()
{
    const int64_t span = std::max<int64_t>(1, (Simulator::Now() - m_start).GetTimeStep());
    const int64_t count = (span - 1) / m_interval.GetTimeStep() + 1;
    for (auto& [name, sums] : m_sums)
    {
        // What happens at this very instant would start one more interval.
        sums.resize(count + 1);
        sums[count - 1] += sums[count];
        sums.pop_back();
    }
    Read(count - 1);
    m_sums.merge(m_levels);
    for (int64_t index = 1; index <= count; ++index)
    {
        m_sums["time_s"].push_back(ToMilliseconds(m_interval * index) / 1e3);
    }
    return std::move(m_sums);
}

} // namespace ns3::charging
