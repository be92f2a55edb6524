// SPDX-License-Identifier: GPL-2.0-only

#include "charging-flow-guard.h"

#include <algorithm>
#include <utility>

namespace ns3::charging
{

FlowGuard::FlowGuard(uint32_t maxUnsigned, uint32_t window)
    : m_maxUnsigned(maxUnsigned),
      m_window(window)
{
}

void
FlowGuard::SetLimits(uint32_t maxUnsigned, uint32_t window)
{
    m_maxUnsigned = maxUnsigned;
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
    for (auto* seen : {&m_signed, &m_unsigned})
    {
        seen->erase(seen->begin(), std::lower_bound(seen->begin(), seen->end(), m_oldest));
    }
}

DropReason
FlowGuard::Screen(uint32_t sequence, bool isSigned) const
{
    const auto isIn = [sequence](const std::vector<uint32_t>& seen) {
        return std::binary_search(seen.begin(), seen.end(), sequence);
    };
    if (sequence < m_oldest || isIn(m_signed) || (!isSigned && isIn(m_unsigned)))
    {
        return drop::REPLAY;
    }
    return isSigned || (!m_isStopped && m_unsignedRun < m_maxUnsigned) ? nullptr
                                                                       : drop::FLOW_STOPPED;
}

void
FlowGuard::Accept(uint32_t sequence, bool isSigned)
{
    auto& accepted = isSigned ? m_signed : m_unsigned;
    accepted.insert(std::upper_bound(accepted.begin(), accepted.end(), sequence), sequence);
    if (!isSigned)
    {
        ++m_unsignedRun;
        // Only forged numbers far ahead of the window can make the list this long.
        if (m_unsigned.size() > m_window + 2 * m_maxUnsigned)
        {
            m_unsigned.pop_back();
        }
        return;
    }
    m_unsignedRun = 0;
    m_isStopped = false;
    m_highestSigned = std::max(m_highestSigned, sequence);
    Slide();
}

void
FlowGuard::Stop()
{
    m_isStopped = true;
}

} // namespace ns3::charging
