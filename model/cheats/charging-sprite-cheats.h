// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SPRITE_CHEATS_H
#define CHARGING_SPRITE_CHEATS_H

#include "ns3/charging-behaviour.h"

namespace ns3::charging
{

/// @ingroup charging-cheats
/// Passes its receipt on to the next node instead of the message, and takes such receipts itself.
class ReceiptOnly : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    DropReason Relay(Datagram& datagram) override;
    uint32_t CountUploads(Report& report) override;
    bool Intercept(uint8_t type, Ptr<Packet> message) override;
};

/// @ingroup charging-cheats
/// Claims to have seen every packet that a signature stands for.
class Overstate : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    uint32_t CountUploads(Report& report) override;
};

} // namespace ns3::charging

#endif // CHARGING_SPRITE_CHEATS_H
