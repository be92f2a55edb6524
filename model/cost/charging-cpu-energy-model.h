// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CPU_ENERGY_MODEL_H
#define CHARGING_CPU_ENERGY_MODEL_H

#include "charging-cpu.h"
#include "charging-energy-load.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Drains an energy source for a CPU's work, and stops the CPU when the source is empty.
 */
class CpuEnergyModel : public EnergyLoad
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @param cpu The CPU, which must outlive the model.
    explicit CpuEnergyModel(Ptr<Cpu> cpu);

  private:
    void SetPowered(bool isPowered) override;
    double GetIdleCurrent() const override;

    /// The CPU starts work that takes @p duration and @p joules.
    void OnWork(Time duration, double joules);

    Cpu* m_cpu; ///< Not owned: the node owns both
};

} // namespace ns3::charging

#endif // CHARGING_CPU_ENERGY_MODEL_H
