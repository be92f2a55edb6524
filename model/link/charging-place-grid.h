// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PLACE_GRID_H
#define CHARGING_PLACE_GRID_H

#include "ns3/vector.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>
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
 *
 * The cells wrap around, so the plane needs no bounds and a look-up no hashing. Items from far away
 * that share a cell fail the test of distance.
 */
template <typename Item>
class PlaceGrid
{
  public:
    /// Remove all items, and use cells of @p side metres, best about the range of a search.
    void Reset(double side)
    {
        m_perMetre = 1 / side;
        m_cells.assign(SPAN * SPAN, {});
    }

    /// Put @p item at @p place.
    void Insert(const Vector& place, Item item)
    {
        GetCell(place).push_back({place, std::move(item)});
    }

    /// Remove the items in the cell of @p place for which @p isStale holds.
    template <typename Predicate>
    void RemoveIf(const Vector& place, Predicate isStale)
    {
        auto& cell = GetCell(place);
        cell.erase(std::remove_if(cell.begin(),
                                  cell.end(),
                                  [&](const Entry& entry) { return isStale(entry.item); }),
                   cell.end());
    }

    /// Remove all items in the cell of @p place.
    void EmptyCell(const Vector& place)
    {
        GetCell(place).clear();
    }

    /// Remove @p item, if it is still at @p place.
    void Remove(const Vector& place, const Item& item)
    {
        RemoveIf(place, [&item](const Item& other) { return other == item; });
    }

    /// Call @p visit with each item within @p range of @p place, and its squared distance.
    template <typename Visit>
    void ForEachWithin(const Vector& place, double range, Visit visit) const
    {
        const uint64_t firstX = Index(place.x - range);
        const uint64_t firstY = Index(place.y - range);
        const uint64_t lastX = std::min(Index(place.x + range), firstX + SPAN - 1);
        const uint64_t lastY = std::min(Index(place.y + range), firstY + SPAN - 1);
        // Gathered without a branch, which the processor would guess wrongly for most items.
        std::array<Find, 32> found;
        size_t count = 0;
        const auto flush = [&] {
            if constexpr (std::is_pointer_v<Item>)
            { // A large network does not fit into the cache.
                for (size_t i = 0; i < count; ++i)
                {
                    __builtin_prefetch(*found[i].item);
                }
            }
            for (size_t i = 0; i < count; ++i)
            {
                visit(*found[i].item, found[i].squared);
            }
            count = 0;
        };
        for (uint64_t x = firstX; x <= lastX; ++x)
        {
            for (uint64_t y = firstY; y <= lastY; ++y)
            {
                for (const Entry& entry : m_cells[Slot(x, y)])
                {
                    const double squared = SquaredDistance(place, entry.place);
                    found[count] = {&entry.item, squared};
                    count += squared <= range * range ? 1 : 0;
                    if (count == found.size())
                    {
                        flush();
                    }
                }
            }
        }
        flush();
    }

  private:
    static constexpr uint64_t SPAN = 64;         ///< Cells in a row before it wraps
    static constexpr double ORIGIN = 1ULL << 30; ///< Keeps indices positive

    /// An item and its place.
    struct Entry
    {
        Vector place; ///< Where it was put
        Item item;    ///< The item
    };

    /// An item that a search has found.
    struct Find
    {
        const Item* item; ///< The item
        double squared;   ///< Its squared distance
    };

    /// @return The row or column of @p coordinate.
    uint64_t Index(double coordinate) const
    {
        return static_cast<int64_t>(std::clamp(ORIGIN + coordinate * m_perMetre, 0.0, 2 * ORIGIN));
    }

    /// @return Where the cell in column @p x and row @p y is stored.
    static uint64_t Slot(uint64_t x, uint64_t y)
    {
        return x % SPAN * SPAN + y % SPAN;
    }

    /// @return The cell of @p place.
    std::vector<Entry>& GetCell(const Vector& place)
    {
        return m_cells[Slot(Index(place.x), Index(place.y))];
    }

    double m_perMetre{1};                    ///< Cells in a metre
    std::vector<std::vector<Entry>> m_cells; ///< Empty until Reset()
};

} // namespace ns3::charging

#endif // CHARGING_PLACE_GRID_H
