// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NEIGHBOUR_INDEX_H
#define CHARGING_NEIGHBOUR_INDEX_H

#include "charging-locator.h"
#include "charging-place-grid.h"

#include <deque>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Finds the nodes near a place while they move, without events of its own.
 *
 * It files each node where it last was, searches a margin beyond the range, and asks the few that
 * it finds where they are now. It files anew before anyone can have crossed the margin, and at
 * least ten times a second, since not every mobility model announces a change of speed.
 */
class NeighbourIndex
{
  public:
    /// A node within range.
    struct Neighbour
    {
        uint32_t index; ///< Counts the calls of Add()
        Vector place;   ///< Where it is now
    };

    /// @param isLazy Whether to file less often while all nodes announce their changes of speed.
    /// That changes the order in which they are found, and so a radio's random draws.
    explicit NeighbourIndex(bool isLazy = false);

    NeighbourIndex(const NeighbourIndex&) = delete;
    NeighbourIndex& operator=(const NeighbourIndex&) = delete;

    /// Add the next node, which moves by @p mobility.
    void Add(Ptr<MobilityModel> mobility);

    /// @return How many nodes were added.
    size_t GetSize() const;

    /// @return Where the node @p index is at the present time, which is @p now.
    Vector GetPlace(uint32_t index, Nanos now)
    {
        return m_locators[index].GetPlace(now);
    }

    /// Make ListNear() good for a @p range at the present time, which is @p now.
    void Refresh(double range, Nanos now);

    /// @return After Refresh(), all nodes that may be in range of the node @p index, and itself.
    const std::vector<uint32_t>& ListNear(uint32_t index);

    /// @return The nodes within so many @p metres of @p place.
    std::vector<Neighbour> Find(const Vector& place, double metres);

  private:
    static constexpr double MARGIN_SHARE = 0.1; ///< Of the range

    /// One node.
    struct Entry
    {
        Vector filedAt;             ///< Where the grid has it
        bool hasTurned{false};      ///< Whether it must be filed anew
        std::vector<uint32_t> near; ///< What ListNear() has found since; empty until it is asked
    };

    /// Call @p visit with the index of each node that is filed within range and margin of @p place.
    template <typename Visit>
    void ForEachNear(const Vector& place, Visit visit) const
    {
        m_grid.ForEachWithin(place, (1 + MARGIN_SHARE) * m_range, [&](uint32_t index, double) {
            visit(index);
        });
    }

    /// Put the node @p index into the grid where it is @p now.
    void File(uint32_t index, Nanos now);

    bool m_isLazy;                  ///< Whether it was asked to be, and all nodes allow it
    std::deque<Locator> m_locators; ///< By index
    std::vector<Entry> m_entries;   ///< By index
    std::vector<uint32_t> m_turned; ///< Those that must be filed anew
    PlaceGrid<uint32_t> m_grid;     ///< Their indices by place
    double m_range{0};              ///< What the grid was made for; zero if it is not made
    Nanos m_filedAt{0};             ///< When it was made
    double m_topSpeed{0};           ///< Of any node since then
};

} // namespace ns3::charging

#endif // CHARGING_NEIGHBOUR_INDEX_H
