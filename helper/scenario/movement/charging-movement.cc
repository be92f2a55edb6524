// SPDX-License-Identifier: GPL-2.0-only

#include "charging-movement.h"

#include "charging-degrees.h"
#include "charging-layout-file.h"
#include "charging-traveller.h"

#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-result.h"
#include "ns3/charging-streams.h"
#include "ns3/charging-topology.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/double.h"
#include "ns3/pointer.h"
#include "ns3/random-variable-stream.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

namespace ns3::charging
{

namespace
{

constexpr size_t MAX_LAYOUT_MIB = 2; // Converting a user's 1 MiB may add digits.
constexpr size_t MAX_MOVEMENT_MIB = 512;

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

/// @return The middle of cell @p k of @p count, in rows that fill a @p width and a @p depth.
Vector
SpreadEvenly(size_t k, size_t count, double width, double depth)
{
    const auto rows = std::clamp<size_t>(std::lround(std::sqrt(count * depth / width)), 1, count);
    const size_t row = k % rows;
    const size_t column = k / rows;
    const size_t inThisRow = (count - row + rows - 1) / rows;
    return {width * (column + 0.5) / inThisRow, depth * (row + 0.5) / rows, 0};
}

/// Of what was understood, so that it stays the same however the file is saved.
std::string
MakeDigest(const std::vector<Itinerary>& itineraries)
{
    const auto digestOf = [](const auto& numbers) {
        return Fingerprint(
            {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(numbers[0])});
    };
    std::string digests;
    std::map<std::string, std::string> tables{{"", ""}};
    for (const Itinerary& itinerary : itineraries)
    {
        if (tables.count(itinerary.device) == 0)
        {
            const auto table = CostTable::Load(itinerary.device);
            std::ostringstream content; // Wherever the table's folder is.
            content << std::filesystem::path(table->GetName()).filename();
            CostTableToJson(*table).Write(content);
            tables[itinerary.device] = Fingerprint(content.str());
        }
        digests += itinerary.label + digestOf(itinerary.waypoints) + digestOf(itinerary.stays) +
                   tables.at(itinerary.device) +
                   (itinerary.price ? digestOf(std::array{*itinerary.price}) : "");
    }
    return Fingerprint(digests);
}

/// @return The two numbers from @p least to @p most in @p text, or else throws the @p complaint.
std::pair<double, double>
ReadPair(std::string text, char separator, double least, double most, const std::string& complaint)
{
    const std::string message = complaint + ", not '" + text + "'";
    const auto separators = std::count(text.begin(), text.end(), separator);
    std::replace(text.begin(), text.end(), separator, ' ');
    std::istringstream in(text);
    double first = 0;
    double second = 0;
    if (separators != 1 || !(in >> first >> second) || !in.eof() ||
        std::min(first, second) < least || std::max(first, second) > most)
    {
        throw ConfigError(message);
    }
    return {first, second};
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
    add("side", "Side of the square in metres", m_width, 1.0, 1e5).In("m");
    options.AddText("area", "A rectangle instead, as WIDTHxDEPTH in metres", m_area).In("m");
    options.AddText("speed", "The lowest and highest speed at once, as MIN:MAX in m/s", m_speeds)
        .In("m/s");
    add("min-speed", "Lowest speed in m/s", m_minSpeed, 0.0, 100.0).In("m/s");
    add("max-speed", "Highest speed in m/s; 0 for nodes that stand still", m_maxSpeed, 0.0, 100.0)
        .In("m/s");
    add("pause", "Seconds of rest at each waypoint", m_pause, 0.0, 1e6).In("s");
    options
        .AddFile("layout",
                 "A CSV file with x and y, or latitude and longitude, for nodes that stand still",
                 m_layoutFile)
        .Unrecorded();
    options
        .AddFile("movement",
                 "A trace: ns-2's commands, SUMO's FCD, BonnMotion's movements or a timed CSV",
                 m_movementFile)
        .Unrecorded();
    options
        .AddFile("topology",
                 "The links themselves: NetJSON's NetworkGraph, meshviewer.json, or a CSV file "
                 "with source, target and quality",
                 m_topologyFile)
        .Unrecorded();
}

void
Movement::ReadPairs()
{
    for (const auto& [pair, part] : {std::pair("area", "side"),
                                     std::pair("speed", "min-speed"),
                                     std::pair("speed", "max-speed")})
    {
        if (m_options->WasGiven(pair) && m_options->WasGiven(part))
        {
            throw ConfigError(std::string("--") + pair + " takes the place of --" + part +
                              "; give only one");
        }
    }
    std::tie(m_width, m_depth) =
        m_options->WasGiven("area")
            ? ReadPair(m_area, 'x', 1, 1e5, "--area must be WIDTHxDEPTH, each from 1 to 100000")
            : std::pair(m_width, m_width);
    if (m_options->WasGiven("speed"))
    {
        std::tie(m_minSpeed, m_maxSpeed) =
            ReadPair(m_speeds, ':', 0, 100, "--speed must be MIN:MAX, each from 0 to 100");
    }
    else if (m_maxSpeed == 0 && !m_options->WasGiven("min-speed"))
    {
        m_minSpeed = 0;
    }
}

NodeContainer
Movement::CreateNodes(const std::vector<uint32_t>& accessPoints)
{
    if (m_options->WasGiven("topology"))
    {
        return ReadTopology();
    }
    if (m_options->WasGiven("layout") || m_options->WasGiven("movement"))
    {
        return ReadNodes();
    }
    ReadPairs();
    if (m_minSpeed > m_maxSpeed || (m_maxSpeed > 0 && m_minSpeed < 0.01))
    {
        throw ConfigError(m_options->WasGiven("speed")
                              ? "--speed must have a MIN from 0.01 to MAX, or be 0:0"
                              : "--min-speed must be from 0.01 to --max-speed, or both must be 0");
    }
    if (m_model == "steady-state" && m_maxSpeed == 0)
    {
        throw ConfigError("--mobility steady-state needs nodes that move");
    }
    NodeContainer nodes(m_nodes);
    MobilityHelper mobility; // Slow to make.
    for (uint32_t i = 0; i < m_nodes; ++i)
    {
        if (const size_t k =
                std::find(accessPoints.begin(), accessPoints.end(), i) - accessPoints.begin();
            k < accessPoints.size())
        {
            Place(nodes.Get(i), SpreadEvenly(k, accessPoints.size(), m_width, m_depth));
        }
        else
        {
            InstallWalk(mobility,
                        nodes.Get(i),
                        streams::MOBILITY +
                            i * (m_model == "waypoint" ? WAYPOINT_STREAMS : STEADY_STATE_STREAMS));
        }
    }
    return nodes;
}

void
Movement::InstallWalk(MobilityHelper& mobility, Ptr<Node> node, int64_t stream) const
{
    const auto area = [this] {
        return CreateObjectWithAttributes<RandomRectanglePositionAllocator>("X",
                                                                            Uniform(0, m_width),
                                                                            "Y",
                                                                            Uniform(0, m_depth));
    };
    const auto start = area();
    stream += start->AssignStreams(stream); // Before Install, which draws from it.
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
                                  DoubleValue(m_width),
                                  "MinY",
                                  DoubleValue(0),
                                  "MaxY",
                                  DoubleValue(m_depth));
    }
    else if (m_maxSpeed > 0)
    {
        mobility.SetMobilityModel("ns3::RandomWaypointMobilityModel",
                                  "PositionAllocator",
                                  PointerValue(area()),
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

void
Movement::RefuseOthers(const std::string& option, const std::string& file) const
{
    const bool givesLinks = option == "topology";
    std::vector<std::string> others{"mobility",
                                    "side",
                                    "area",
                                    "speed",
                                    "min-speed",
                                    "max-speed",
                                    "pause",
                                    "layout",
                                    "movement"};
    if (givesLinks)
    {
        others.emplace_back("radius");
    }
    const auto other = std::find_if(others.begin(), others.end(), [&](const std::string& name) {
        return name != option && m_options->WasGiven(name);
    });
    if (other != others.end())
    {
        throw ConfigError("--" + *other + " would have no effect, since " + file +
                          (givesLinks ? " gives the links" : " places the nodes"));
    }
}

void
Movement::SetCount(size_t count)
{
    if (m_options->WasGiven("nodes") && m_nodes != count)
    {
        throw ConfigError("--nodes is " + std::to_string(m_nodes) + ", but " + m_fileName +
                          (m_options->WasGiven("topology") ? " links " : " has positions for ") +
                          std::to_string(count));
    }
    m_nodes = count;
}

NodeContainer
Movement::ReadTopology()
{
    NodeContainer nodes = Topology::Install(m_topologyFile);
    const auto topology = Topology::Of(*nodes.Get(0));
    m_fileName = topology->name;
    m_fileDigest = topology->digest;
    RefuseOthers("topology", m_fileName);
    SetCount(nodes.GetN());
    return nodes;
}

NodeContainer
Movement::ReadNodes()
{
    const bool isLayout = m_options->WasGiven("layout");
    const CleanFile clean = isLayout ? CleanFile::Read(m_layoutFile, MAX_LAYOUT_MIB)
                                     : CleanFile::Read(m_movementFile, MAX_MOVEMENT_MIB);
    const std::string& file = m_fileName = clean.name;
    RefuseOthers(isLayout ? "layout" : "movement", file);
    std::vector<Itinerary> itineraries;
    if (isLayout)
    {
        itineraries = ParseLayout(clean, std::filesystem::path(m_layoutFile).parent_path());
    }
    else
    {
        Trace trace = ParseMovement(clean);
        itineraries = std::move(trace.itineraries);
        m_traceStart = trace.start;
    }
    RefuseDegrees(clean, itineraries, isLayout);
    if (m_traceStart > 0)
    {
        std::ostringstream seconds; // Or the stream would keep the precision.
        seconds << std::setprecision(15) << m_traceStart;
        std::cerr << "warning: " << file << " has no node before " << seconds.str()
                  << " s, so the run starts there\n";
    }
    SetCount(itineraries.size());
    m_fileDigest = MakeDigest(itineraries);
    NodeContainer nodes(m_nodes);
    for (uint32_t i = 0; i < m_nodes; ++i)
    {
        Traveller::Install(nodes.Get(i), std::move(itineraries[i]));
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
        const std::string kind = m_options->WasGiven("topology") ? "topology"
                                 : m_options->WasGiven("layout") ? "layout"
                                                                 : "movement";
        settings["mobility"] = kind;
        settings[kind] = m_fileName;
        settings["places_digest"] = m_fileDigest;
        if (kind == "movement")
        {
            settings["trace_start"] = m_traceStart;
        }
        if (kind == "topology")
        {
            settings["radius"] = Json();
        }
        return settings;
    }
    settings["mobility"] = m_model;
    std::ostringstream area;
    area << std::setprecision(15) << m_width << "x" << m_depth;
    settings["side"] = m_width == m_depth ? Json(m_width) : Json();
    settings["area"] = m_width == m_depth ? Json() : Json(area.str());
    settings["min_speed"] = m_minSpeed;
    settings["max_speed"] = m_maxSpeed;
    settings["pause"] = m_pause;
    return settings;
}

} // namespace ns3::charging
