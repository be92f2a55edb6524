// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCP_CHEATS_H
#define CHARGING_SCP_CHEATS_H

#include "charging-partnered.h"

namespace ns3::charging
{

/// @ingroup charging-cheats
/// Lists its partner, or an invented address, as the relay before itself, without that one's key.
class PadRoute : public Partnered
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    DropReason Consider(Datagram& datagram) override;

  protected:
    /// Add @p address to the relays of @p datagram.
    /// @return False if it is on the route already.
    bool Pad(Datagram& datagram, Ipv4Address address) const;
};

/// @ingroup charging-cheats
/// Lists its partner likewise, but has the partner's key and extends the chain for it.
class ShareKeys : public PadRoute
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Validate() const override;
    DropReason Consider(Datagram& datagram) override;
};

/// @ingroup charging-cheats
/// Strikes the relay before itself off the route.
class CutRoute : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    DropReason Consider(Datagram& datagram) override;
};

} // namespace ns3::charging

#endif // CHARGING_SCP_CHEATS_H
