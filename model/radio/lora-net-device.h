// SPDX-License-Identifier: GPL-2.0-only

#ifndef LORA_NET_DEVICE_H
#define LORA_NET_DEVICE_H

#include "disk-net-device.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A LoRa radio for a DiskChannel. It listens before it sends, keeps to a duty cycle, and repeats a
 * unicast frame until that is acknowledged. Its defaults are those of Meshtastic.
 */
class LoraNetDevice : public DiskNetDevice
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    uint16_t GetMtu() const override;

  private:
    void NotifyConstructionCompleted() override;
    void Retime() override;

    LoraModem m_modem;       ///< Its settings
    double m_dutyCycle{100}; ///< In percent
};

} // namespace ns3::charging

#endif // LORA_NET_DEVICE_H
