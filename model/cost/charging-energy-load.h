// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ENERGY_LOAD_H
#define CHARGING_ENERGY_LOAD_H

#include "ns3/charging-compat.h"
#include "ns3/device-energy-model.h"
#include "ns3/energy-source.h"
#include "ns3/nstime.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A load on one of ns-3's energy sources: a steady current, and more for stated times.
 */
class EnergyLoad : public ns3energy::DeviceEnergyModel
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Start to drain @p source.
    void Connect(Ptr<ns3energy::EnergySource> source);

    /// @return The joules that are left before the source counts as empty.
    double GetUsableEnergy() const;

    /// @return The joules that the source has given to all its loads.
    double GetUsedEnergy() const;

    void SetEnergySource(Ptr<ns3energy::EnergySource> source) override;
    double GetTotalEnergyConsumption() const override;
    void ChangeState(int state) override;
    void HandleEnergyDepletion() override;
    void HandleEnergyRecharged() override;
    void HandleEnergyChanged() override;

  protected:
    void DoDispose() override;

    /// Draw @p amperes more from now on, for @p duration.
    void Draw(Time duration, double amperes);

    /// @return The source's voltage.
    double GetVoltage() const;

  private:
    /// The device gains or loses power, as @p isPowered says.
    virtual void SetPowered(bool isPowered) = 0;

    /// @return The current that the device draws at rest.
    virtual double GetIdleCurrent() const = 0;

    double DoGetCurrentA() const override;

    /// Change the current by @p amperes.
    void Step(double amperes);

    /// Count the energy up to now, as the current is about to change.
    void Tally();

    Ptr<ns3energy::EnergySource> m_source; ///< What it drains
    double m_extraCurrent{0};              ///< Above the idle current
    bool m_isDepleted{false};              ///< Whether the source is empty
    double m_joules{0};                    ///< Drawn up to m_tallied
    Time m_tallied;                        ///< When the current last changed
};

} // namespace ns3::charging

#endif // CHARGING_ENERGY_LOAD_H
