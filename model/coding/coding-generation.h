// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_GENERATION_H
#define CODING_GENERATION_H

#include "coding-block.h"

namespace ns3::charging::coding
{

/**
 * The linearly independent blocks that a node holds of one generation.
 *
 * Independence is checked modulo a 32-bit prime, in machine words. That never takes a dependent
 * block for an independent one, and errs the other way about once in four billion times.
 */
class Generation
{
  public:
    /// @return Whether @p block is independent of those held.
    bool IsNew(const Block& block) const;

    /// Keep @p block if it is new.
    void Add(const Block& block);

    /// @return The blocks held.
    const std::vector<Block>& GetBlocks() const;

    /// Set @p block aside, up to a limit, in case one that is held turns out to be polluted.
    void AddSpare(const Block& block);

    /// @return The blocks that were set aside.
    const std::vector<Block>& GetSpares() const;

    /// @return Whether there are as many as the original blocks.
    bool IsComplete() const;

    /// @return The data of a complete generation. It is exact, and so wrong if any block was
    /// polluted.
    Bytes Decode() const;

  private:
    /// A block's coefficients modulo the prime.
    using Row = std::vector<uint64_t>;

    /// @return What is left of @p block once the rows held are eliminated from it.
    Row Reduce(const Block& block) const;

    std::vector<Block> m_blocks; ///< In order of arrival
    std::vector<Block> m_spares; ///< Dependent on those
    std::vector<std::pair<size_t, Row>>
        m_rows; ///< Reduced, each with its first column that is not zero
};

} // namespace ns3::charging::coding

#endif // CODING_GENERATION_H
