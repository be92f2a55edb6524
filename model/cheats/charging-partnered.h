// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PARTNERED_H
#define CHARGING_PARTNERED_H

#include "ns3/charging-behaviour.h"

namespace ns3::charging
{

/// @ingroup charging
/// A cheat that involves a second node, as its victim or its accomplice.
class Partnered : public Behaviour
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    void Validate() const override;

  protected:
    /// @return The node that the attribute Partner names, or null if it names none.
    const Member* GetPartner() const;

  private:
    int32_t m_partner{-1}; ///< A node id, or -1
};

} // namespace ns3::charging

#endif // CHARGING_PARTNERED_H
