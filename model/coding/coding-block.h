// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_BLOCK_H
#define CODING_BLOCK_H

#include "ns3/charging-big-int.h"

#include <optional>

/// Secure network coding. It shares the cost tables and the CPU with charging, and nothing else.
namespace ns3::charging::coding
{

/// The bytes of one original block: the paper's 10 kbit.
constexpr uint32_t BLOCK_BYTES = 1280;

/// q: each weight of a combination is above 0 and below this.
constexpr uint32_t WEIGHT_LIMIT = 257;

/**
 * An integer combination of the original blocks of one generation.
 * @verbatim
   generation (4) | sender's distance (1) | coefficient count (1) | symbol count (1) |
   each coefficient, each symbol and the signature after its length (2)
   @endverbatim
 */
struct Block
{
    uint32_t generation{0};           ///< Counts from zero
    uint8_t distance{0};              ///< Of its sender from the source, in hops
    std::vector<BigInt> coefficients; ///< One for each original block
    std::vector<BigInt> symbols;      ///< The data, so combined
    Bytes signature;                  ///< Empty unless the scheme signs

    /// @return The original blocks of @p generation that hold @p data, each cut into @p symbols.
    static std::vector<Block> Split(uint32_t generation, const Bytes& data, uint32_t symbols);

    /// @return The sum of @p blocks, each times its one of @p weights, without a signature.
    static Block Combine(const std::vector<Block>& blocks, const std::vector<uint32_t>& weights);

    /// @return The block in @p bytes, if they are one.
    static std::optional<Block> Parse(const Bytes& bytes);

    /// @return The block as it goes on the air. It grows with each combination.
    Bytes Serialize() const;
};

} // namespace ns3::charging::coding

#endif // CODING_BLOCK_H
