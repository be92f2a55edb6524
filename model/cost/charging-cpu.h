// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CPU_H
#define CHARGING_CPU_H

#include "charging-cost-table.h"

#include "ns3/event-id.h"
#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/random-variable-stream.h"
#include "ns3/traced-callback.h"
#include "ns3/traced-value.h"

#include <deque>
#include <functional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A node's processor: one job at a time, first come first served, with a bounded queue.
 * Its times come from a cost table and never from the host's clock.
 */
class Cpu : public Object
{
  public:
    /// What a job turned out to need when its turn came.
    struct Work
    {
        Time duration;              ///< How long the CPU is busy
        std::function<void()> done; ///< Called afterwards; may be empty
    };

    /// Called when the CPU takes the job up, so that it decides on what is known by then.
    using Job = std::function<Work()>;

    /**
     * Signature of the Job trace source.
     * @param waited Time in the queue.
     * @param duration Time on the CPU, which starts now.
     */
    typedef void (*JobTracedCallback)(Time waited, Time duration);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @param costs The device's table.
    void SetCostTable(Ptr<const CostTable> costs);

    /// @return The device's table.
    Ptr<const CostTable> GetCostTable() const;

    /**
     * @param job Runs at once if the CPU is idle.
     * @return False if the queue is full, in which case the job never runs.
     */
    bool Submit(Job job);

    /// @return Whether no job is running or waiting.
    bool IsIdle() const;

    /// @return The time for one signature over @p bytes bytes under the row @p cost.
    Time DrawSignTime(const Cost& cost, uint32_t bytes);

    /// @return The time for one verification over @p bytes bytes under the row @p cost.
    Time DrawVerifyTime(const Cost& cost, uint32_t bytes);

    /// @return The time for one keyed hash over @p bytes bytes: zero if the table has no such row.
    Time DrawKeyedHashTime(uint32_t bytes);

    /**
     * @param stream The first random stream to use.
     * @return How many were used.
     */
    int64_t AssignStreams(int64_t stream);

  private:
    void DoDispose() override;

    /// Take up jobs until one needs time or none is left.
    void Serve();

    /// End the running job.
    void Finish();

    /// @return A time with the given mean and spread, plus the row's cost for the bytes.
    Time Draw(double meanMs, std::optional<double> sdMs, const Cost& cost, uint32_t bytes);

    Ptr<const CostTable> m_costs;               ///< The device's table
    const Cost* m_keyedHashCost{nullptr};       ///< Its row for keyed hashes, if any
    uint32_t m_queueLimit{0};                   ///< Jobs that may wait
    std::deque<std::pair<Time, Job>> m_waiting; ///< Jobs with their arrival times
    bool m_busy{false};                         ///< Whether a job is running
    std::function<void()> m_done;               ///< The running job's end
    EventId m_finish;                           ///< When it ends
    Ptr<GammaRandomVariable> m_spread{CreateObject<GammaRandomVariable>()}; ///< Varies times
    TracedValue<uint32_t> m_queueLength{0};                                 ///< Jobs waiting
    TracedCallback<Time, Time> m_jobTrace;                                  ///< A job starts
};

} // namespace ns3::charging

#endif // CHARGING_CPU_H
