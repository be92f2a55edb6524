// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_ENERGY_MODEL_H
#define DISK_ENERGY_MODEL_H

#include "disk-net-device.h"

#include "ns3/charging-energy-load.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The disk radio's counterpart of WifiRadioEnergyModel, with the same attributes and defaults.
 * A reception is known only at its end, and is drawn over the same time after it.
 *
 * The scenarios use it for wifi too. ns-3's own model leaves an event behind at each change of the
 * radio's state. The events fill the memory, and the first that comes due stops all its current.
 */
class DiskEnergyModel : public EnergyLoad
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Let @p device drain @p source, and turn it off when that is empty.
    void Attach(Ptr<NetDevice> device, Ptr<ns3energy::EnergySource> source);

  private:
    void SetPowered(bool isPowered) override;
    double GetIdleCurrent() const override;

    /// Turn wifi off, as soon as it is not sending.
    void TurnOffWifi();

    NetDevice* m_device{nullptr}; ///< Not owned: the node owns it
    double m_idleCurrent{0};      ///< In amperes
    double m_txCurrent{0};        ///< In amperes
    double m_rxCurrent{0};        ///< In amperes
};

} // namespace ns3::charging

#endif // DISK_ENERGY_MODEL_H
