// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NUMBER_SET_H
#define CHARGING_NUMBER_SET_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Sequence numbers, at two bits each where they are dense. A node keeps such
 * sets for every flow and sender that it has ever seen, so they must be small.
 */
class NumberSet
{
  public:
    /// @return Whether @p number is in the set.
    bool Contains(uint32_t number) const;

    /// @return The highest number below @p limit, if there is any.
    std::optional<uint32_t> FindBelow(uint64_t limit) const;

    /// @return How many numbers there are.
    uint32_t GetSize() const;

    /// Add @p number.
    void Insert(uint32_t number);

    /// Remove the highest number, which must exist.
    void RemoveHighest();

    /// Remove all numbers below @p limit.
    void RemoveBelow(uint32_t limit);

  private:
    static constexpr uint32_t BLOCK = 32; ///< Numbers in a block

    /// Consecutive numbers, of which at least one is in the set.
    struct Block
    {
        uint32_t first; ///< A multiple of BLOCK
        uint32_t bits;  ///< The lowest stands for the first
    };

    /// @return How many blocks start below @p limit.
    size_t CountBlocksBelow(uint64_t limit) const;

    std::vector<Block> m_blocks; ///< Ascending
    uint32_t m_size{0};          ///< The numbers in them
};

} // namespace ns3::charging

#endif // CHARGING_NUMBER_SET_H
