// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MOVEMENT_H
#define CHARGING_MOVEMENT_H

#include "charging-movement-file.h"

#include "ns3/charging-options.h"
#include "ns3/mobility-helper.h"
#include "ns3/node-container.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Where the nodes of a mobile scenario are: on random waypoints, or as a user's file says.
 * A topology gives their links instead.
 */
class Movement
{
  public:
    /// Add its options to @p options.
    void AddOptions(Options& options);

    /// @return The nodes, with mobility. On random waypoints, the @p accessPoints stand still,
    /// spread evenly.
    NodeContainer CreateNodes(const std::vector<uint32_t>& accessPoints);

    /// @return The settings that have an effect, once the nodes are made.
    Json Describe() const;

  private:
    /// Let --area and --speed set what they stand for.
    void ReadPairs();

    /// Refuse the options that the @p file of the @p option makes void.
    void RefuseOthers(const std::string& option, const std::string& file) const;

    /// Take note of the @p count of nodes in the file.
    void SetCount(size_t count);

    /// @return The nodes of the topology.
    NodeContainer ReadTopology();

    /// @return The nodes of the layout or movement file.
    NodeContainer ReadNodes();

    /// Use @p mobility to let @p node walk on random waypoints, from the random @p stream on.
    void InstallWalk(MobilityHelper& mobility, Ptr<Node> node, int64_t stream) const;

    const Options* m_options{nullptr}; ///< The program's options
    uint32_t m_nodes{100};             ///< --nodes
    std::string m_model{"waypoint"};   ///< --mobility
    double m_width{1000};              ///< --side
    double m_depth{0};                 ///< The other side
    std::string m_area;                ///< --area
    std::string m_speeds;              ///< --speed
    double m_minSpeed{1};              ///< --min-speed
    double m_maxSpeed{2};              ///< --max-speed
    double m_pause{0};                 ///< --pause
    std::string m_layoutFile;          ///< --layout
    std::string m_movementFile;        ///< --movement
    std::string m_topologyFile;        ///< --topology
    std::string m_fileName;            ///< What the user calls the one that is given
    double m_traceStart{0};            ///< That file's time when the run starts
    std::string m_fileDigest;          ///< Of the places and steps in that file
};

} // namespace ns3::charging

#endif // CHARGING_MOVEMENT_H
