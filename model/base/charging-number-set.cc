// SPDX-License-Identifier: GPL-2.0-only

#include "charging-number-set.h"

#include <algorithm>

namespace ns3::charging
{

namespace
{

/// @return Of a block's @p bits, the lowest @p count, which may be all.
uint32_t
KeepLowest(uint32_t bits, uint64_t count)
{
    return count >= 32 ? bits : bits & ((1U << count) - 1);
}

} // namespace

size_t
NumberSet::CountBlocksBelow(uint64_t limit) const
{
    const auto isBelow = [limit](const Block& block) { return block.first < limit; };
    // Most packets come in order.
    return m_blocks.empty() || isBelow(m_blocks.back())
               ? m_blocks.size()
               : std::partition_point(m_blocks.begin(), m_blocks.end(), isBelow) - m_blocks.begin();
}

bool
NumberSet::Contains(uint32_t number) const
{
    if (!m_blocks.empty() && number >= m_blocks.back().first)
    { // Most questions are about the latest numbers.
        const auto [first, bits] = m_blocks.back();
        return number - first < BLOCK && (bits >> (number - first) & 1) != 0;
    }
    return FindBelow(uint64_t{number} + 1) == number;
}

std::optional<uint32_t>
NumberSet::FindBelow(uint64_t limit) const
{
    for (size_t i = CountBlocksBelow(limit); i > 0; --i)
    {
        const Block& block = m_blocks[i - 1];
        if (const uint32_t bits = KeepLowest(block.bits, limit - block.first))
        {
            return block.first + (BLOCK - 1 - __builtin_clz(bits));
        }
    }
    return std::nullopt;
}

uint32_t
NumberSet::GetSize() const
{
    return m_size;
}

void
NumberSet::Insert(uint32_t number)
{
    const uint32_t first = number / BLOCK * BLOCK;
    auto block = m_blocks.begin() + static_cast<ptrdiff_t>(CountBlocksBelow(first));
    if (block == m_blocks.end() || block->first != first)
    {
        block = m_blocks.insert(block, {first, 0});
    }
    const uint32_t bit = 1U << (number - first);
    m_size += (block->bits & bit) == 0 ? 1 : 0;
    block->bits |= bit;
}

void
NumberSet::RemoveHighest()
{
    Block& last = m_blocks.back();
    last.bits = KeepLowest(last.bits, BLOCK - 1 - __builtin_clz(last.bits));
    --m_size;
    if (last.bits == 0)
    {
        m_blocks.pop_back();
    }
}

void
NumberSet::RemoveBelow(uint32_t limit)
{
    auto block = m_blocks.begin();
    for (; block != m_blocks.end() && block->first < limit; ++block)
    {
        const uint32_t removed = KeepLowest(block->bits, limit - block->first);
        m_size -= __builtin_popcount(removed);
        block->bits ^= removed;
        if (block->bits != 0)
        {
            break;
        }
    }
    m_blocks.erase(m_blocks.begin(), block);
}

} // namespace ns3::charging
