// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_WIFI_ENERGY_H
#define CHARGING_WIFI_ENERGY_H

#include "ns3/charging-energy-load.h"
#include "ns3/wifi-phy.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Drains a battery by a wifi radio's air times, with the currents of WifiRadioEnergyModel.
 *
 * That model itself leaves an event behind at each change of the radio's state. The events fill the
 * memory, and the first that comes due makes it stop drawing any current.
 */
class WifiEnergyLoad : public EnergyLoad
{
  public:
    /// Drain @p source for @p phy, which is turned off once that is empty.
    void Attach(Ptr<WifiPhy> phy, Ptr<ns3energy::EnergySource> source);

    /// @param amperes The current of a radio that only listens.
    void SetIdleCurrent(double amperes);

  private:
    void SetPowered(bool isPowered) override;
    double GetIdleCurrent() const override;

    /// Turn the radio off, as soon as it is not sending.
    void TurnOff();

    WifiPhy* m_phy{nullptr}; ///< Not owned: its node owns both
    double m_idleCurrent{0}; ///< In amperes
};

} // namespace ns3::charging

#endif // CHARGING_WIFI_ENERGY_H
