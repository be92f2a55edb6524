// SPDX-License-Identifier: GPL-2.0-only

#include "charging-flow-guard.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

FlowGuard::FlowGuard(uint32_t maxUnsigned, uint32_t window)
    : m_maxUnsigned(maxUnsigned),
      m_window(window),
      m_savings(maxUnsigned)
{
}

void
FlowGuard::SetLimits(uint32_t maxUnsigned, uint32_t window, uint32_t span)
{
    m_maxUnsigned = maxUnsigned;
    m_span = span;
    if (std::exchange(m_window, window) != window)
    {
        Slide();
    }
}

void
FlowGuard::Slide()
{
    if (m_highestSigned >= m_window)
    {
        m_oldest = std::max(m_oldest, m_highestSigned - m_window + 1);
    }
    m_signed.RemoveBelow(m_oldest);
    m_unsigned.RemoveBelow(m_oldest);
    m_signatures.RemoveBelow(m_oldest - std::min(m_oldest, m_span));
}

bool
FlowGuard::IsCovered(uint32_t sequence) const
{
    const auto signature = m_signatures.FindBelow(sequence);
    return signature && sequence - *signature <= m_span;
}

DropReason
FlowGuard::Screen(uint32_t sequence, bool isSigned) const
{
    if (sequence < m_oldest || m_signed.Contains(sequence) ||
        (!isSigned && m_unsigned.Contains(sequence)))
    {
        return drop::REPLAY;
    }
    const bool passes =
        isSigned ||
        (!m_isStopped && (m_unsignedRun < m_maxUnsigned || (m_savings > 0 && IsCovered(sequence))));
    return passes ? nullptr : drop::FLOW_STOPPED;
}

void
FlowGuard::Accept(uint32_t sequence, bool isSigned)
{
    (isSigned ? m_signed : m_unsigned).Insert(sequence);
    if (!isSigned)
    {
        ++m_unsignedRun;
        --m_savings;
        // Only forged numbers far ahead of the window can make the list this long.
        if (m_unsigned.GetSize() > m_window + 2 * m_maxUnsigned)
        {
            m_unsigned.RemoveHighest();
        }
        return;
    }
    m_isStopped = false;
    AcceptSignature(sequence);
}

void
FlowGuard::AcceptSignature(uint32_t sequence)
{
    if (sequence + m_span < m_oldest || m_signatures.Contains(sequence))
    {
        return;
    }
    if (m_span > 0)
    {
        m_signatures.Insert(sequence);
    }
    m_unsignedRun = 0;
    m_savings += m_maxUnsigned;
    m_highestSigned = std::max(m_highestSigned, sequence);
    Slide();
}

void
FlowGuard::Stop()
{
    m_isStopped = true;
}

bool
FlowGuard::IsStopped() const
{
    return m_isStopped;
}

} // namespace ns3::charging
