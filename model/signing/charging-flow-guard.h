// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_FLOW_GUARD_H
#define CHARGING_FLOW_GUARD_H

#include "ns3/charging-drop-reason.h"
#include "ns3/charging-number-set.h"

#include <cstdint>

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a relay or destination remembers of one flow, to refuse replays and free riders.
 *
 * Anyone can write any number into an unsigned packet. So only verified signatures move the
 * window, and no unsigned packet can make a signed one look like a replay.
 *
 * Each new signature renews an allowance of unsigned packets. A packet that comes late, with a
 * number just after a verified signature's, may draw on what earlier allowances left unused.
 */
class FlowGuard
{
  public:
    /// Let @p maxUnsigned packets in a row pass unsigned, and a @p window of so many numbers up to
    /// the highest signed one still arrive.
    FlowGuard(uint32_t maxUnsigned, uint32_t window);

    /// Change the constructor's limits to @p maxUnsigned and @p window, and let a signature stand
    /// for the @p span numbers after its own.
    void SetLimits(uint32_t maxUnsigned, uint32_t window, uint32_t span = 0);

    /// @return Why the packet @p sequence, which @p isSigned or not, is refused; null if it is not.
    DropReason Screen(uint32_t sequence, bool isSigned) const;

    /// Record the screened packet @p sequence, whose signature was verified if it @p isSigned.
    void Accept(uint32_t sequence, bool isSigned);

    /// Record the verified signature of the packet @p sequence, which itself may still come.
    void AcceptSignature(uint32_t sequence);

    /// Refuse unsigned packets until the next valid signature.
    void Stop();

    /// @return Whether that is so.
    bool IsStopped() const;

  private:
    /// Move the window up to the highest signed number, and forget what lies behind it.
    void Slide();

    /// @return Whether a verified signature stands for the number @p sequence.
    bool IsCovered(uint32_t sequence) const;

    uint32_t m_maxUnsigned;      ///< The allowance after each signature
    uint32_t m_window;           ///< The window's size
    uint32_t m_span{0};          ///< How many numbers a signature stands for
    uint32_t m_unsignedRun{0};   ///< How much of the allowance is used
    int64_t m_savings;           ///< All allowances so far, less all unsigned packets
    bool m_isStopped{false};     ///< Whether the rest is forfeit
    uint32_t m_highestSigned{0}; ///< The window's front
    uint32_t m_oldest{0};        ///< Its back, which a wider window does not bring back
    NumberSet m_signed;          ///< Accepted with a signature
    NumberSet m_unsigned;        ///< Accepted without one
    NumberSet m_signatures;      ///< Verified, with or without their packets
};

} // namespace ns3::charging

#endif // CHARGING_FLOW_GUARD_H
