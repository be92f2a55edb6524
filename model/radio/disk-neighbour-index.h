// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_NEIGHBOUR_INDEX_H
#define DISK_NEIGHBOUR_INDEX_H

#include "disk-grid.h"

#include "ns3/mobility-model.h"
#include "ns3/nstime.h"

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
class DiskNeighbourIndex
{
  public:
    /// A node within range.
    struct Neighbour
    {
        uint32_t index; ///< Counts the calls of Add()
        Vector place;   ///< Where it is now
    };

    DiskNeighbourIndex() = default;
    ~DiskNeighbourIndex();

    DiskNeighbourIndex(const DiskNeighbourIndex&) = delete;
    DiskNeighbourIndex& operator=(const DiskNeighbourIndex&) = delete;

    /// Add the next node, which moves by @p mobility.
    void Add(Ptr<MobilityModel> mobility);

    /// @return How many nodes were added.
    size_t GetSize() const;

    /// @return The nodes within @p range of @p place.
    std::vector<Neighbour> Find(const Vector& place, double range);

  private:
    /// One node.
    struct Entry
    {
        Ptr<MobilityModel> mobility;                       ///< How it moves
        Callback<void, Ptr<const MobilityModel>> listener; ///< Hears of its course changes
        Vector filedAt;                                    ///< Where the grid has it
        bool hasTurned{false};                             ///< Whether it must be filed anew
    };

    /// The node @p index of @p self has changed course, or jumped.
    static void OnCourseChange(DiskNeighbourIndex* self, uint32_t index, Ptr<const MobilityModel>);

    /// Put the node @p index into the grid where it is now.
    void File(uint32_t index);

    /// Make the grid good for a search within @p range.
    void Refresh(double range);

    std::vector<Entry> m_entries;   ///< By index
    std::vector<uint32_t> m_turned; ///< Those that must be filed anew
    DiskGrid<uint32_t> m_grid;      ///< Their indices by place
    double m_range{0};              ///< What the grid was made for; zero if it is not made
    Time m_filedAt;                 ///< When it was made
    double m_topSpeed{0};           ///< Of any node since then
};

} // namespace ns3::charging

#endif // DISK_NEIGHBOUR_INDEX_H
