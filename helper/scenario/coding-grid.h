// SPDX-License-Identifier: GPL-2.0-only

#ifndef CODING_GRID_H
#define CODING_GRID_H

#include "ns3/charging-json.h"
#include "ns3/coding-protection.h"

#include <map>

namespace ns3::charging::coding
{

/**
 * The paper's grid: columns of relays 200 m apart between a source and a destination, with a range
 * of 350 m and broadcasts at 2 Mb/s. Nodes are numbered column by column, from the source.
 */
struct Grid
{
    Parameters parameters;                     ///< Its maxHops follows from #hops
    std::string device{"coding/epyc-openssl"}; ///< The cost table
    double slowdown{1};                        ///< Multiplies its times
    std::string radio{"wifi"};                 ///< Or "disk"
    uint32_t hops{6};                          ///< From source to destination
    uint32_t rows{2};                          ///< Relays in a column
    double streamKbps{256};                    ///< The source's data rate
    uint32_t generations{20};                  ///< How many it sends
    uint32_t extraBlocks{0};                   ///< What it sends beyond m of each
    double pauseSeconds{0};                    ///< Between two generations
    std::optional<uint32_t> polluter;          ///< The number of a relay that pollutes
};

/// What a stream came to.
struct GridOutcome
{
    std::map<uint32_t, double> delaysMs; ///< By generation, of those that were decoded right
    uint32_t decodedWrongly{0};          ///< Generations
    std::map<uint32_t, uint64_t> pollutedByNode;    ///< Blocks that each node discarded as polluted
    uint64_t overloaded{0};                         ///< Jobs that found a CPU's queue full
    std::map<uint32_t, double> meanBytesByDistance; ///< Of the blocks sent
};

/// @return What the stream over @p grid comes to. It runs and ends a whole simulation.
GridOutcome SimulateGrid(Grid grid);

} // namespace ns3::charging::coding

#endif // CODING_GRID_H
