// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SENDER_CHEATS_H
#define CHARGING_SENDER_CHEATS_H

#include "charging-partnered.h"

namespace ns3::charging
{

/// @ingroup charging-cheats
/// Sends under its partner's name, or else under that of the last member outside the flow.
class Forge : public Partnered
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Validate() const override;
    bool ForgesMessages() const override;
    Ipv4Address ChooseSender(const Flow& flow) override;
};

/// @ingroup charging-cheats
/// Sends without the operator's certificate. Where certificates are exchanged, it signs its own.
class ForgeCertificate : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool Registers() const override;
};

/// @ingroup charging-cheats
/// Does not renew its certificate, and goes on sending.
class Lapse : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Validate() const override;
    bool Renews() const override;
};

/// @ingroup charging-cheats
/// Stops signing after the first packets of each flow.
class FreeRide : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Originate(Datagram& datagram) override;

  private:
    uint32_t m_honestPackets{0}; ///< Of each flow
};

/// @ingroup charging-cheats
/// Signs only every (l + s)-th packet, and under Sprite owns up to none of the others.
class SignRarely : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Originate(Datagram& datagram) override;
};

} // namespace ns3::charging

#endif // CHARGING_SENDER_CHEATS_H
