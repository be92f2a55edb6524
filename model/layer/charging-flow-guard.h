// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_FLOW_GUARD_H
#define CHARGING_FLOW_GUARD_H

#include "charging-drop-reason.h"

#include <cstdint>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a relay or destination remembers of one flow, to refuse replays and free riders.
 *
 * Anyone can write any number into an unsigned packet. So only verified signatures move the
 * window, and no unsigned packet can make a signed one look like a replay.
 */
class FlowGuard
{
  public:
    /**
     * @param maxUnsigned How many unsigned packets in a row may pass.
     * @param window How many numbers up to the highest signed one may still arrive.
     */
    FlowGuard(uint32_t maxUnsigned, uint32_t window);

    /// @return Why the packet @p sequence, which @p isSigned or not, is refused; null if it is not.
    DropReason Screen(uint32_t sequence, bool isSigned) const;

    /// Record the screened packet @p sequence, whose signature was verified if it @p isSigned.
    void Accept(uint32_t sequence, bool isSigned);

    /// Refuse unsigned packets until the next valid signature.
    void Stop();

  private:
    /// @return Whether @p sequence lies behind the window.
    bool IsTooOld(uint32_t sequence) const;

    uint32_t m_maxUnsigned;           ///< The allowance after each signature
    uint32_t m_window;                ///< The window's size
    uint32_t m_unsignedLeft;          ///< What remains of the allowance
    uint32_t m_highestSigned{0};      ///< The window's front
    std::vector<uint32_t> m_signed;   ///< Accepted with a signature, ascending
    std::vector<uint32_t> m_unsigned; ///< Accepted without one, ascending
};

} // namespace ns3::charging

#endif // CHARGING_FLOW_GUARD_H
