// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SEQUENCE_SET_H
#define CHARGING_SEQUENCE_SET_H

#include <cstddef>
#include <cstdint>
#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A set of sequence numbers. It is kept as runs, so it grows with the gaps and not the traffic.
 */
class SequenceSet
{
  public:
    /// Add the numbers from @p first to @p last, both included.
    void Insert(uint32_t first, uint32_t last);

    /// @return Whether @p sequence is in the set.
    bool Contains(uint32_t sequence) const;

    /// @return How many separate runs are stored.
    size_t CountRuns() const;

  private:
    std::map<uint32_t, uint32_t> m_runs; ///< First to last; no two touch
};

} // namespace ns3::charging

#endif // CHARGING_SEQUENCE_SET_H
