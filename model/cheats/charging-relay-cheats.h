// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RELAY_CHEATS_H
#define CHARGING_RELAY_CHEATS_H

#include "ns3/charging-behaviour.h"

namespace ns3::charging
{

/// @ingroup charging-cheats
/// Takes its receipt or its place in the chain, and does not forward.
class Drop : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    DropReason Relay(Datagram& datagram) override;
    bool RelaysUnpaid() const override;
};

/// @ingroup charging-cheats
/// Neither reports nor confirms.
class Withhold : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    uint32_t CountUploads(Report& report) override;
    bool Confirms() const override;
};

/// @ingroup charging-cheats
/// Alters the payload of what it forwards.
class Tamper : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    DropReason Relay(Datagram& datagram) override;

  private:
    bool m_sparesSigned{false}; ///< Whether it alters only unsigned packets
};

/// @ingroup charging-cheats
/// Sends each data packet and uploads each report twice.
class Replay : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    uint32_t CountTransmissions() const override;
    uint32_t CountUploads(Report& report) override;
};

} // namespace ns3::charging

#endif // CHARGING_RELAY_CHEATS_H
