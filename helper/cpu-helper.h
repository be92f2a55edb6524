// SPDX-License-Identifier: GPL-2.0-only

#ifndef CPU_HELPER_H
#define CPU_HELPER_H

#include "ns3/charging-compat.h"
#include "ns3/charging-cpu.h"
#include "ns3/charging-error.h"
#include "ns3/energy-source-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives nodes a Cpu, on which any protocol can sign, verify and spend time. The nodes need neither
 * charging nor an IP stack. Whatever cannot work throws a ConfigError with the reason.
 */
class CpuHelper
{
  public:
    /// @param device A built-in cost table or a CSV file, for the nodes installed from now on. The
    /// default is "zaurus".
    void SetDevice(const std::string& device);

    /// Set the attribute @p name of the CPUs made from now on to @p value.
    void Set(const std::string& name, const AttributeValue& value);

    /// Aggregate a Cpu to each of @p nodes. A refusal changes no node.
    void Install(const NodeContainer& nodes) const;

    /// @return The length of a signature of @p scheme, which is a row of the device's table.
    uint32_t GetSignatureBytes(const std::string& scheme) const;

    /// @return The operations, time and energy that the CPU of @p node has finished, by label.
    static WorkTotals GetWork(Ptr<const Node> node);

    /// Let the CPUs drain their nodes' @p sources, and stop when those are empty. On nodes with
    /// charging, use ChargingHelper::AttachBatteries() instead.
    static void AttachBatteries(const ns3energy::EnergySourceContainer& sources);

    /// Fix the random streams of the CPUs of @p nodes, from @p stream on.
    /// @return How many were used.
    static int64_t AssignStreams(const NodeContainer& nodes, int64_t stream);

    /// @internal
    /// Use the loaded @p table for the nodes installed from now on.
    void SetTable(Ptr<const CostTable> table);

    /// @internal
    /// @return That table.
    Ptr<const CostTable> GetDevice() const;

    /// @internal
    /// @return The CPU of @p node, which gets one, or its table, as far as it lacks them.
    Ptr<Cpu> Complete(Ptr<Node> node) const;

    /// @internal
    /// @return The CPU of @p node.
    /// @throws ConfigError if it has none.
    static Ptr<Cpu> GetCpu(const Node& node);

  private:
    Ptr<const CostTable> m_device{CostTable::Load("zaurus")}; ///< For the next Install
    ObjectFactory m_factory{"ns3::charging::Cpu"};            ///< Makes the CPUs
};

} // namespace ns3::charging

namespace ns3
{
using charging::CpuHelper;
}

#endif // CPU_HELPER_H
