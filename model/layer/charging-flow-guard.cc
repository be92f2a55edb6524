// SPDX-License-Identifier: GPL-2.0-only

#include "charging-flow-guard.h"

#include <algorithm>

namespace ns3::charging
{

FlowGuard::FlowGuard(uint32_t maxUnsigned, uint32_t window)
    : m_maxUnsigned(maxUnsigned),
      m_window(window),
      m_unsignedLeft(maxUnsigned)
{
}

bool
FlowGuard::IsTooOld(uint32_t sequence) const
{
    return uint64_t{sequence} + m_window <= m_highestSigned;
}

DropReason
FlowGuard::Screen(uint32_t sequence, bool isSigned) const
{
    const auto isIn = [sequence](const std::vector<uint32_t>& seen) {
        return std::binary_search(seen.begin(), seen.end(), sequence);
    };
    if (IsTooOld(sequence) || isIn(m_signed) || (!isSigned && isIn(m_unsigned)))
    {
        return drop::REPLAY;
    }
    return isSigned || m_unsignedLeft > 0 ? nullptr : drop::FLOW_STOPPED;
}

void
FlowGuard::Accept(uint32_t sequence, bool isSigned)
{
    auto& accepted = isSigned ? m_signed : m_unsigned;
    accepted.insert(std::upper_bound(accepted.begin(), accepted.end(), sequence), sequence);
    if (!isSigned)
    {
        --m_unsignedLeft;
        // Only forged numbers far ahead of the window can make the list this long.
        if (m_unsigned.size() > m_window + 2 * m_maxUnsigned)
        {
            m_unsigned.pop_back();
        }
        return;
    }
    m_unsignedLeft = m_maxUnsigned;
    m_highestSigned = std::max(m_highestSigned, sequence);
    for (auto* seen : {&m_signed, &m_unsigned})
    {
        seen->erase(seen->begin(), std::find_if(seen->begin(), seen->end(), [this](uint32_t s) {
                        return !IsTooOld(s);
                    }));
    }
}

void
FlowGuard::Stop()
{
    m_unsignedLeft = 0;
}

} // namespace ns3::charging
