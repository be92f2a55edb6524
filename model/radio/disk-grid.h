// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_GRID_H
#define DISK_GRID_H

#include "ns3/vector.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <vector>

namespace ns3::charging
{

/// @return The square of the distance from @p a to @p b; Vector's own operators log each call.
inline double
SquaredDistance(const Vector& a, const Vector& b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

/**
 * @ingroup charging
 * Items at places, found by distance at a cost that depends only on how many are near.
 */
template <typename Item>
class DiskGrid
{
  public:
    /// Remove all items, and use cells of @p side metres, best about the range of a search.
    void Reset(double side)
    {
        if (side != m_side || m_cells.size() > MAX_KEPT_CELLS)
        {
            m_cells.clear();
        }
        m_side = side;
        for (auto& cell : m_cells)
        {
            cell.second.clear();
        }
    }

    /// Put @p item at @p place.
    void Insert(const Vector& place, Item item)
    {
        m_cells[Key(Index(place.x), Index(place.y))].push_back({place, std::move(item)});
    }

    /// Remove @p item, if it is still at @p place.
    void Remove(const Vector& place, const Item& item)
    {
        auto& cell = m_cells[Key(Index(place.x), Index(place.y))];
        const auto entry = std::find_if(cell.begin(), cell.end(), [&item](const Entry& e) {
            return e.item == item;
        });
        if (entry != cell.end())
        {
            cell.erase(entry);
        }
    }

    /// Remove the items that share a cell with @p place and for which @p isStale holds.
    template <typename Predicate>
    void Sweep(const Vector& place, Predicate isStale)
    {
        auto& cell = m_cells[Key(Index(place.x), Index(place.y))];
        cell.erase(std::remove_if(cell.begin(),
                                  cell.end(),
                                  [&](const Entry& entry) { return isStale(entry.item); }),
                   cell.end());
    }

    /// Call @p visit with each item within @p range of @p place, and its squared distance.
    template <typename Visit>
    void ForEachWithin(const Vector& place, double range, Visit visit) const
    {
        const int32_t lastX = Index(place.x + range);
        const int32_t firstY = Index(place.y - range);
        const int32_t lastY = Index(place.y + range);
        for (int32_t x = Index(place.x - range); x <= lastX; ++x)
        {
            for (int32_t y = firstY; y <= lastY; ++y)
            {
                const auto cell = m_cells.find(Key(x, y));
                if (cell == m_cells.end())
                {
                    continue;
                }
                for (const Entry& entry : cell->second)
                {
                    if (const double squared = SquaredDistance(place, entry.place);
                        squared <= range * range)
                    {
                        visit(entry.item, squared);
                    }
                }
            }
        }
    }

  private:
    /// Up to this many emptied cells keep their memory for the next filling.
    static constexpr size_t MAX_KEPT_CELLS = 10000;

    /// An item and its place.
    struct Entry
    {
        Vector place; ///< Where it was put
        Item item;    ///< The item
    };

    /// @return The row or column of @p coordinate.
    int32_t Index(double coordinate) const
    {
        return static_cast<int32_t>(std::floor(std::clamp(coordinate / m_side, -1e9, 1e9)));
    }

    /// @return The key of the cell in column @p x and row @p y.
    static uint64_t Key(int32_t x, int32_t y)
    {
        return uint64_t{static_cast<uint32_t>(x)} << 32 | static_cast<uint32_t>(y);
    }

    double m_side{1};                                         ///< Of a cell
    std::unordered_map<uint64_t, std::vector<Entry>> m_cells; ///< Those that were ever used
};

} // namespace ns3::charging

#endif // DISK_GRID_H
