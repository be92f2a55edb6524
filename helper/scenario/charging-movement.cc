// SPDX-License-Identifier: GPL-2.0-only

#include "charging-movement.h"

#include "charging-layout-file.h"
#include "charging-network-builder.h"

#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-text-file.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/mobility-helper.h"
#include "ns3/pointer.h"
#include "ns3/random-variable-stream.h"

#include <iomanip>
#include <sstream>

namespace ns3::charging
{

namespace
{

constexpr size_t MAX_MOVEMENT_MIB = 256;

/// Each node has its own streams, so its walk does not depend on any other's.
constexpr int64_t WAYPOINT_STREAMS = 10;
constexpr int64_t STEADY_STATE_STREAMS = 16;

PointerValue
Uniform(double min, double max)
{
    return PointerValue(CreateObjectWithAttributes<UniformRandomVariable>("Min",
                                                                          DoubleValue(min),
                                                                          "Max",
                                                                          DoubleValue(max)));
}

void
Place(Ptr<Node> node, const Vector& place)
{
    const auto model = CreateObject<ConstantPositionMobilityModel>();
    model->SetPosition(place);
    node->AggregateObject(model);
}

/// Of what was understood, so that it stays the same however the file is saved.
std::string
MakeDigest(const std::vector<Itinerary>& itineraries)
{
    std::ostringstream text;
    text << std::setprecision(17);
    for (const Itinerary& itinerary : itineraries)
    {
        text << itinerary.start << "\n";
        for (const auto& step : itinerary.steps)
        {
            text << step.seconds << " " << (step.jumpAxis ? Vector(1, 2, 3).*step.jumpAxis : 0)
                 << " " << step.target << " " << step.speed << ";";
        }
    }
    return Fingerprint(text.str());
}

} // namespace

void
Movement::AddOptions(Options& options)
{
    m_options = &options;
    const auto add =
        [&options](const char* name, const char* help, auto& value, auto... limits) -> Option& {
        return options.Add(name, help, value, limits...).Unrecorded();
    };
    add("nodes", "Number of nodes", m_nodes, 2U, MAX_NODES);
    add("mobility",
        "Random waypoint from a uniform start, or in its steady state",
        m_model,
        std::vector<std::string>{"waypoint", "steady-state"});
    add("side", "Side of the square in metres", m_side, 1.0, 1e5).In("m");
    add("min-speed", "Lowest speed in m/s", m_minSpeed, 0.0, 100.0).In("m/s");
    add("max-speed", "Highest speed in m/s; 0 for nodes that stand still", m_maxSpeed, 0.0, 100.0)
        .In("m/s");
    add("pause", "Seconds of rest at each waypoint", m_pause, 0.0, 1e6).In("s");
    options
        .AddFile("layout",
                 "A CSV file with the columns x and y, for nodes that stand still",
                 m_layoutFile)
        .Unrecorded();
    options
        .AddFile("movement",
                 "An ns-2 movement file, as setdest, BonnMotion and SUMO write it",
                 m_movementFile)
        .Unrecorded();
}

NodeContainer
Movement::CreateNodes(std::optional<uint32_t> accessPoint)
{
    if (m_options->WasGiven("layout") || m_options->WasGiven("movement"))
    {
        return ReadNodes();
    }
    if (m_maxSpeed == 0 && !m_options->WasGiven("min-speed"))
    {
        m_minSpeed = 0;
    }
    if (m_minSpeed > m_maxSpeed || (m_maxSpeed > 0 && m_minSpeed < 0.01))
    {
        throw ConfigError("--min-speed must be from 0.01 to --max-speed, or both must be 0");
    }
    if (m_model == "steady-state" && m_maxSpeed == 0)
    {
        throw ConfigError("--mobility steady-state needs nodes that move");
    }
    NodeContainer nodes(m_nodes);
    for (uint32_t i = 0; i < m_nodes; ++i)
    {
        if (i == accessPoint)
        {
            Place(nodes.Get(i), {m_side / 2, m_side / 2, 0});
        }
        else
        {
            InstallWalk(nodes.Get(i),
                        streams::MOBILITY +
                            i * (m_model == "waypoint" ? WAYPOINT_STREAMS : STEADY_STATE_STREAMS));
        }
    }
    return nodes;
}

void
Movement::InstallWalk(Ptr<Node> node, int64_t stream) const
{
    const auto square = [this] {
        return CreateObjectWithAttributes<RandomRectanglePositionAllocator>("X",
                                                                            Uniform(0, m_side),
                                                                            "Y",
                                                                            Uniform(0, m_side));
    };
    const auto start = square();
    stream += start->AssignStreams(stream); // Before Install, which draws from it.
    MobilityHelper mobility;
    mobility.SetPositionAllocator(start);
    if (m_model == "steady-state")
    {
        mobility.SetMobilityModel("ns3::SteadyStateRandomWaypointMobilityModel",
                                  "MinSpeed",
                                  DoubleValue(m_minSpeed),
                                  "MaxSpeed",
                                  DoubleValue(m_maxSpeed),
                                  "MinPause",
                                  DoubleValue(m_pause),
                                  "MaxPause",
                                  DoubleValue(m_pause),
                                  "MinX",
                                  DoubleValue(0),
                                  "MaxX",
                                  DoubleValue(m_side),
                                  "MinY",
                                  DoubleValue(0),
                                  "MaxY",
                                  DoubleValue(m_side));
    }
    else if (m_maxSpeed > 0)
    {
        mobility.SetMobilityModel("ns3::RandomWaypointMobilityModel",
                                  "PositionAllocator",
                                  PointerValue(square()),
                                  "Speed",
                                  Uniform(m_minSpeed, m_maxSpeed),
                                  "Pause",
                                  Uniform(m_pause, m_pause));
    }
    mobility.Install(node);
    mobility.AssignStreams(node, stream);
    if (m_model == "steady-state")
    { // It draws its first position only now, and the result is to have that one.
        node->GetObject<MobilityModel>()->Initialize();
    }
}

NodeContainer
Movement::ReadNodes()
{
    const bool isLayout = m_options->WasGiven("layout");
    const std::string& file = isLayout ? m_layoutFile : m_movementFile;
    for (const char* other :
         {"mobility", "side", "min-speed", "max-speed", "pause", isLayout ? "movement" : "layout"})
    {
        if (m_options->WasGiven(other))
        {
            throw ConfigError(std::string("--") + other + " would have no effect, since " + file +
                              " places the nodes");
        }
    }
    std::vector<Itinerary> itineraries;
    if (isLayout)
    {
        for (const Vector& place : ParseLayout(file, ReadTextFile(file)))
        {
            itineraries.push_back({place, {}});
        }
    }
    else
    {
        itineraries = ParseMovement(file, ReadTextFile(file, MAX_MOVEMENT_MIB));
    }
    if (m_options->WasGiven("nodes") && m_nodes != itineraries.size())
    {
        throw ConfigError("--nodes is " + std::to_string(m_nodes) + ", but " + file +
                          " has positions for " + std::to_string(itineraries.size()));
    }
    m_nodes = itineraries.size();
    m_fileDigest = MakeDigest(itineraries);
    NodeContainer nodes(m_nodes);
    for (uint32_t i = 0; i < m_nodes; ++i)
    {
        InstallItinerary(nodes.Get(i), std::move(itineraries[i]));
    }
    return nodes;
}

Json
Movement::Describe() const
{
    Json settings;
    settings["nodes"] = m_nodes;
    if (!m_fileDigest.empty())
    {
        const bool isLayout = m_options->WasGiven("layout");
        settings["mobility"] = isLayout ? "layout" : "movement";
        settings[isLayout ? "layout" : "movement"] = isLayout ? m_layoutFile : m_movementFile;
        settings["places_digest"] = m_fileDigest;
        return settings;
    }
    settings["mobility"] = m_model;
    settings["side"] = m_side;
    settings["min_speed"] = m_minSpeed;
    settings["max_speed"] = m_maxSpeed;
    settings["pause"] = m_pause;
    return settings;
}

} // namespace ns3::charging
