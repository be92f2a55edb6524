// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CPU_H
#define CHARGING_CPU_H

#include "charging-cost-table.h"

#include "ns3/charging-event.h"
#include "ns3/charging-loss.h"
#include "ns3/event-id.h"
#include "ns3/nstime.h"
#include "ns3/object.h"
#include "ns3/packet.h"
#include "ns3/random-variable-stream.h"
#include "ns3/traced-callback.h"
#include "ns3/traced-value.h"

#include <deque>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

namespace ns3::charging
{

/// What a CPU can be asked to do.
enum class Operation
{
    SIGN,
    VERIFY,
    KEYED_HASH
};

/// What an operation takes.
struct Effort
{
    Time time;        ///< On the CPU
    double joules{0}; ///< Zero where neither the table nor the CPU's power tells

    /// @return This effort and @p other together.
    Effort operator+(const Effort& other) const
    {
        return {time + other.time, joules + other.joules};
    }
};

/// What a CPU has finished under one label.
struct WorkTotal
{
    uint64_t operations{0};          ///< Jobs
    Time time;                       ///< On the CPU
    std::optional<double> joules{0}; ///< Empty if the energy of some job is unknown
};

/// A CPU's totals by their labels.
using WorkTotals = std::map<std::string, WorkTotal, std::less<>>;

/// The labels under which the module counts work.
namespace label
{
constexpr const char* SIGN = "sign";                 ///< Cpu::Sign(), and broadcasts
constexpr const char* VERIFY = "verify";             ///< Cpu::Verify(), and broadcasts
constexpr const char* ROUTE_SIGN = "route-sign";     ///< Route requests and replies
constexpr const char* ROUTE_VERIFY = "route-verify"; ///< Likewise
constexpr const char* CERTIFICATE = "certificate";   ///< Verifying one that came with a broadcast
constexpr const char* CHARGING = "charging";         ///< All that a ChargingHelper has installed
constexpr const char* OTHER = "other";               ///< Cpu::Submit() without a label
} // namespace label

/**
 * @ingroup charging
 * A node's processor: one job at a time, first come first served, with a bounded queue. Urgent
 * jobs have a queue of their own, which is served first.
 * Its times come from a cost table and never from the host's clock.
 */
class Cpu : public Object
{
  public:
    /// What a job turned out to need when its turn came.
    struct Work
    {
        Effort effort;              ///< How long the CPU is busy, and at what energy
        std::function<void()> done; ///< Called afterwards; may be empty
    };

    /// Called when the CPU takes the job up, so that it decides on what is known by then.
    using Job = std::function<Work()>;

    /// Signature of the Job trace source: a job has @p waited, and starts for this @p duration.
    typedef void (*JobTracedCallback)(Time waited, Time duration);

    /// Signature of the PacketJob trace source: a job for @p packet has @p waited, and starts for
    /// this @p duration.
    typedef void (*PacketJobTracedCallback)(Ptr<const Packet> packet, Time waited, Time duration);

    /// Signature of the Energy trace source: work starts that takes this @p duration and @p joules.
    typedef void (*EnergyTracedCallback)(Time duration, double joules);

    /// Signature of the Work trace source: a job under @p label ends after this @p duration. Its
    /// @p joules are zero if they are unknown.
    typedef void (*WorkTracedCallback)(const std::string& label, Time duration, double joules);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @param costs The device's table.
    void SetCostTable(Ptr<const CostTable> costs);

    /// @return The device's table.
    Ptr<const CostTable> GetCostTable() const;

    /**
     * Spend the time of one signature.
     * @param scheme A row of the cost table.
     * @param bytes The size of what is signed.
     * @param done Called afterwards, unless the battery runs empty first; may be empty.
     * @return False if the queue is full or the battery empty. Nothing is done then.
     * @throws ConfigError if the table has no times for the scheme, or on a battery no energy.
     */
    bool Sign(const std::string& scheme, uint32_t bytes, std::function<void()> done);

    /// @copydoc Sign
    bool Verify(const std::string& scheme, uint32_t bytes, std::function<void()> done);

    /// The same as Sign(), for any work that takes @p time, is counted under @p name, and is then
    /// @p done.
    bool Spend(const std::string& name, Time time, std::function<void()> done);

    /**
     * @param job Runs at once if the CPU is idle. It is not counted if it returns an empty Work.
     * @param packet What the job works on, if its time is part of a packet's delay.
     * @param name The label that it is counted under.
     * @return False if the queue is full, in which case the job never runs.
     */
    bool Submit(Job job, Ptr<const Packet> packet = nullptr, std::string_view name = label::OTHER);

    /// @return The finished work by its labels.
    WorkTotals GetWork() const;

    /**
     * @internal
     * Queue work that needs room in the queue, and energy when its turn comes.
     * @param name The label that it is counted under.
     * @param draw Gives the Effort at that time, or nothing if the caller has given the work up.
     * @param done Gets null and the time on the CPU, or else why the work was not done.
     * @param packet As for Submit().
     * @param isUrgent Whether it goes before all data, as far as there is room for that.
     * @return Whether it was queued.
     */
    template <typename Drawer, typename Done>
    bool Perform(std::string_view name,
                 Drawer draw,
                 Done done,
                 Ptr<const Packet> packet = nullptr,
                 bool isUrgent = false)
    {
        auto job = [this, draw, done]() -> Work {
            if (!IsPowered())
            {
                done(drop::BATTERY_EMPTY, Time());
                return {};
            }
            const std::optional<Effort> effort = draw();
            return effort ? Work{*effort, [done, time = effort->time] { done(nullptr, time); }}
                          : Work{};
        };
        if (!std::exchange(m_busy, true))
        { // Most jobs find the CPU idle, and need not be wrapped and queued.
            Account* account = FindAccount(name);
            if (!Start(job(), Time(), packet, account))
            {
                Serve();
            }
            return true;
        }
        const bool hasRoom =
            (isUrgent && SubmitUrgent(job, name)) || Submit(std::move(job), packet, name);
        if (!hasRoom)
        {
            done(drop::CPU_QUEUE_FULL, Time());
        }
        return hasRoom;
    }

    /// @return Whether the node has energy. Without it, jobs still get their turn, and must give
    /// up.
    bool IsPowered() const;

    /// @return The joules that the node can still use; nothing if it has no battery.
    std::optional<double> GetUsableEnergy() const;

    /// @return The joules that the node's battery has given; nothing if it has none.
    std::optional<double> GetUsedEnergy() const;

    /// Read the battery through @p gauge, which gives the usable joules, and @p meter, the used.
    void SetGauge(std::function<double()> gauge, std::function<double()> meter = nullptr);

    /// @internal
    /// @throws ConfigError if work under the row @p cost would not drain the node's battery.
    void RequireEnergy(const Cost& cost) const;

    /// @internal
    /// @return For how long the CPU has worked so far, with a part of the running job.
    Time GetBusyTime() const;

    /// @param isPowered Whether the node has energy.
    void SetPowered(bool isPowered);

    /// @return What the @p operation on so many @p bytes takes this time, by the row @p cost. A
    /// keyed hash has its own row, and is free without one.
    Effort Draw(Operation operation, const Cost& cost, uint32_t bytes);

    /// @return The mean energy of the effort that @p draw gives. No random number is used up.
    double ExpectJoules(const std::function<Effort()>& draw);

    /// @return The attribute CpuScale.
    double GetScale() const;

    /// @return The attribute EnergyPrice.
    double GetEnergyPrice() const;

    /// @return The effort of work that takes @p time, and has no energy figure of its own.
    Effort GetEffort(Time time) const;

    /// @return Whether the energy of signing and verifying under the row @p cost is known.
    bool KnowsEnergy(const Cost& cost) const;

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

  private:
    /// A label and its total.
    using Account = WorkTotals::value_type;

    /// A job in the queue.
    struct Waiting
    {
        Time arrival;             ///< When it was submitted
        Job job;                  ///< What to do
        Ptr<const Packet> packet; ///< What it works on; may be null
        Account* account;         ///< Where it is counted
    };

    void DoDispose() override;

    /// @return The row of @p scheme, with both times and the energy that a battery needs.
    const Cost& GetSignatureCost(const std::string& scheme) const;

    /// @return The account of the label @p name.
    Account* FindAccount(std::string_view name);

    /// The same as Perform(), for a @p done that is called only if all has gone well.
    bool SubmitIfPowered(std::string_view name,
                         const std::function<Effort()>& draw,
                         std::function<void()> done);

    /// The same as Submit(), for a @p job under the label @p name that goes before all data.
    bool SubmitUrgent(Job job, std::string_view name);

    /// Count @p work in @p account, and go on with what follows from it.
    void Conclude(const Work& work, Account& account);

    /// A job has joined a queue.
    void NotifyArrival();

    /// Take up jobs until one needs time or none is left.
    void Serve();

    /// Begin @p work for @p packet, if it has one, which has @p waited and counts in @p account.
    /// @return Whether it takes time. If not, it is over.
    bool Start(Work work, Time waited, const Ptr<const Packet>& packet, Account* account);

    /// End the running job.
    void Finish();

    Ptr<const CostTable> m_costs;         ///< The device's table
    const Cost* m_keyedHashCost{nullptr}; ///< Its row for keyed hashes, if any
    uint32_t m_queueLimit{0};             ///< Jobs that may wait
    std::function<double()> m_gauge;      ///< Reads the battery, if there is one
    std::function<double()> m_meter;      ///< Likewise
    double m_powerMw{0};                  ///< While it works; zero if unknown
    double m_scale{1};                    ///< Of the table's times
    double m_energyPrice{0};              ///< Credits for a joule; zero if unknown
    std::deque<Waiting> m_waiting;        ///< In order of arrival
    std::deque<Waiting> m_urgent;         ///< Likewise, and served first
    bool m_busy{false};                   ///< Whether a job is running
    Work m_running;                       ///< The running job
    Account* m_account{nullptr};          ///< Where that is counted
    WorkTotals m_totals;                  ///< Also of labels whose first job has yet to end
    const Ptr<EventImpl> m_finisher{MakeQuickEvent([this] { Finish(); })};  ///< For each job
    EventId m_finish;                                                       ///< When it ends
    Ptr<GammaRandomVariable> m_spread{CreateObject<GammaRandomVariable>()}; ///< Varies times
    TracedValue<uint32_t> m_queueLength{0};                                 ///< Jobs waiting
    TracedValue<bool> m_isPowered{true};        ///< Whether the node has energy
    TracedCallback<Time, double> m_energyTrace; ///< A job that takes energy starts
    TracedCallback<Time, Time> m_jobTrace;      ///< A job starts
    TracedCallback<Ptr<const Packet>, Time, Time> m_packetJobTrace; ///< One for a packet does
    TracedCallback<const std::string&, Time, double> m_workTrace;   ///< A job ends
};

} // namespace ns3::charging

#endif // CHARGING_CPU_H
