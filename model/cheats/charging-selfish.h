// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SELFISH_H
#define CHARGING_SELFISH_H

#include "ns3/charging-behaviour.h"

namespace ns3::charging
{

/**
 * @ingroup charging-cheats
 * Forwards only while its funds would pay for fewer packets than its battery could still send, and
 * so never without charging. It takes the packet at hand for a sample of its own.
 */
class Selfish : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    bool AppliesTo(const Protocol* protocol) const override;
    bool WatchesBalance() const override;
    DropReason Consider(Datagram& datagram) override;
    bool RelaysUnpaid() const override;

  private:
    double m_joulesPerByte{0}; ///< What it reckons that its radio needs
};

} // namespace ns3::charging

#endif // CHARGING_SELFISH_H
