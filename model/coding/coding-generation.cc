// SPDX-License-Identifier: GPL-2.0-only

#include "coding-generation.h"

#include <algorithm>

namespace ns3::charging::coding
{

namespace
{

/// The largest below 2^32, so that products fit 64 bits.
constexpr uint64_t PRIME = 4294967291;

constexpr size_t SPARES_PER_BLOCK = 4;

size_t
FindPivot(const std::vector<uint64_t>& row)
{
    return std::find_if(row.begin(), row.end(), [](uint64_t value) { return value != 0; }) -
           row.begin();
}

} // namespace

Generation::Row
Generation::Reduce(const Block& block) const
{
    Row row;
    for (const BigInt& coefficient : block.coefficients)
    {
        row.push_back(coefficient.Remainder(PRIME));
    }
    for (const auto& [pivot, held] : m_rows)
    {
        const uint64_t factor = PRIME - row[pivot];
        for (size_t i = 0; i < row.size(); ++i)
        {
            row[i] = (row[i] * held[pivot] % PRIME + held[i] * factor % PRIME) % PRIME;
        }
    }
    return row;
}

bool
Generation::IsNew(const Block& block) const
{
    return FindPivot(Reduce(block)) < block.coefficients.size();
}

void
Generation::Add(const Block& block)
{
    Row row = Reduce(block);
    if (const size_t pivot = FindPivot(row); pivot < row.size())
    {
        m_rows.emplace_back(pivot, std::move(row));
        m_blocks.push_back(block);
    }
}

const std::vector<Block>&
Generation::GetBlocks() const
{
    return m_blocks;
}

void
Generation::AddSpare(const Block& block)
{
    if (m_spares.size() < SPARES_PER_BLOCK * block.coefficients.size())
    {
        m_spares.push_back(block);
    }
}

const std::vector<Block>&
Generation::GetSpares() const
{
    return m_spares;
}

bool
Generation::IsComplete() const
{
    return !m_blocks.empty() && m_blocks.size() == m_blocks[0].coefficients.size();
}

Bytes
Generation::Decode() const
{
    std::vector<std::vector<BigInt>> rows;
    for (const Block& block : m_blocks)
    {
        rows.push_back(block.coefficients);
        rows.back().insert(rows.back().end(), block.symbols.begin(), block.symbols.end());
    }
    // Bareiss's elimination: each division by the previous pivot is exact, so no fraction arises.
    const size_t count = rows.size();
    BigInt previous = 1;
    for (size_t k = 0; k < count; ++k)
    {
        const auto from = rows.begin() + static_cast<ptrdiff_t>(k);
        std::iter_swap(from, std::find_if(from, rows.end(), [k](const auto& row) {
                           return !(row[k] == 0);
                       }));
        for (size_t i = 0; i < count; ++i)
        {
            for (size_t j = k + 1; i != k && j < rows[i].size(); ++j)
            {
                rows[i][j] = (rows[k][k] * rows[i][j] - rows[i][k] * rows[k][j]) / previous;
            }
        }
        previous = rows[k][k];
    }
    const size_t symbolBytes = BLOCK_BYTES / m_blocks[0].symbols.size();
    const BigInt limit = BigInt::PowerOfTwo(8 * symbolBytes);
    Bytes data;
    for (const auto& row : rows)
    {
        for (size_t j = count; j < row.size(); ++j)
        {
            AppendBytes(data, (row[j] / previous % limit).ToBytes(symbolBytes));
        }
    }
    return data;
}

} // namespace ns3::charging::coding
