// SPDX-License-Identifier: GPL-2.0-only

#include "charging-movement-file.h"

#include "charging-layout-file.h"

#include "ns3/charging-error.h"
#include "ns3/constant-velocity-mobility-model.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>

namespace ns3::charging
{

namespace
{

using Words = std::vector<std::string>;

constexpr double MAX_SECONDS = 1e9;

/// What the file has said of one node.
struct Draft
{
    Itinerary itinerary;
    size_t firstLine{0};
    std::map<std::string, double> start;
};

double
ReadNumber(const std::string& word, const char* what, double least, double most)
{
    std::istringstream in(word);
    in.imbue(std::locale::classic());
    double number = 0;
    if (!(in >> number) || !in.eof() || number < least || number > most)
    {
        std::ostringstream message;
        message << "'" << word << "' is not " << what << " from " << least << " to " << most;
        throw ConfigError(message.str());
    }
    return number;
}

double
ReadCoordinate(const std::string& word)
{
    return ReadNumber(word, "a coordinate", -MAX_COORDINATE, MAX_COORDINATE);
}

uint32_t
ReadNode(const std::string& word)
{
    const std::string prefix = "$node_(";
    const std::string digits = word.rfind(prefix, 0) == 0 && word.back() == ')'
                                   ? word.substr(prefix.size(), word.size() - prefix.size() - 1)
                                   : "";
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos)
    {
        throw ConfigError("'" + word + "' is not a node such as $node_(0)");
    }
    return static_cast<uint32_t>(ReadNumber(digits, "a node's number", 0, MAX_NODES - 1));
}

void
ReadLine(Words words, size_t number, std::map<uint32_t, Draft>& drafts)
{
    static const std::map<std::string, double Vector::*> axes{{"X_", &Vector::x},
                                                              {"Y_", &Vector::y},
                                                              {"Z_", &Vector::z}};
    std::optional<double> seconds;
    if (words.size() > 3 && words[0] == "$ns_" && words[1] == "at")
    {
        seconds = ReadNumber(words[2], "a time", 0, MAX_SECONDS);
        words.erase(words.begin(), words.begin() + 3);
    }
    if (words[0] == "$god_" || (words.size() > 1 && words[0] == "set" && words[1] == "god_"))
    {
        return; // setdest's hop counts are for ns-2's statistics, and move nothing.
    }
    const bool isSet = words.size() == 4 && words[1] == "set" && axes.count(words[2]) > 0;
    if (!isSet && !(seconds && words.size() == 5 && words[1] == "setdest"))
    {
        throw ConfigError(
            "it is neither '$node_(N) set X_ V' nor '$ns_ at T \"$node_(N) setdest X Y SPEED\"'");
    }
    Draft& draft = drafts[ReadNode(words[0])];
    draft.firstLine = draft.firstLine > 0 ? draft.firstLine : number;
    if (!isSet)
    {
        draft.itinerary.steps.push_back({*seconds,
                                         nullptr,
                                         {ReadCoordinate(words[2]), ReadCoordinate(words[3]), 0},
                                         ReadNumber(words[4], "a speed", 0, MAX_COORDINATE)});
        return;
    }
    const double value = ReadCoordinate(words[3]);
    if (seconds)
    {
        draft.itinerary.steps.push_back({*seconds, axes.at(words[2]), {value, value, value}, 0});
    }
    else if (draft.start.try_emplace(words[2], value).first->second != value)
    {
        throw ConfigError("the node has another first " + words[2] + " already");
    }
}

/// Takes one step after another, so that only the next is in the scheduler.
class Walker : public SimpleRefCount<Walker>
{
  public:
    Walker(Ptr<ConstantVelocityMobilityModel> model, std::vector<Itinerary::Step> steps)
        : m_model(PeekPointer(model)),
          m_steps(std::move(steps))
    {
    }

    void Plan(size_t index)
    {
        if (index < m_steps.size())
        {
            Simulator::Schedule(Seconds(m_steps[index].seconds) - Simulator::Now(),
                                &Walker::Take,
                                Ptr<Walker>(this),
                                index);
        }
    }

  private:
    void Take(size_t index)
    {
        const Itinerary::Step& step = m_steps[index];
        m_arrival.Cancel();
        Vector here = m_model->GetPosition();
        const Vector way(step.target.x - here.x, step.target.y - here.y, 0);
        const double seconds = step.speed > 0 ? way.GetLength() / step.speed : 0;
        if (step.jumpAxis)
        {
            here.*step.jumpAxis = step.target.*step.jumpAxis;
            m_model->SetPosition(here);
        }
        m_model->SetVelocity(seconds > 0 ? Vector(way.x / seconds, way.y / seconds, 0) : Vector());
        if (seconds > 0 && seconds < MAX_SECONDS)
        {
            m_arrival = Simulator::Schedule(Seconds(seconds),
                                            &ConstantVelocityMobilityModel::SetVelocity,
                                            m_model,
                                            Vector());
        }
        Plan(index + 1);
    }

    ConstantVelocityMobilityModel* m_model;
    std::vector<Itinerary::Step> m_steps;
    EventId m_arrival;
};

} // namespace

std::vector<Itinerary>
ParseMovement(const std::string& file, const std::string& text)
{
    std::map<uint32_t, Draft> drafts;
    std::istringstream lines(text);
    size_t number = 0;
    for (std::string line; std::getline(lines, line);)
    {
        ++number;
        line = line.substr(0, line.find('#'));
        std::replace(line.begin(), line.end(), '"', ' ');
        line.erase(line.find_last_not_of("; \t") + 1);
        std::istringstream in(line);
        try
        {
            if (Words words{std::istream_iterator<std::string>(in), {}}; !words.empty())
            {
                ReadLine(std::move(words), number, drafts);
            }
        }
        catch (const ConfigError& error)
        {
            throw ConfigError(file + ", line " + std::to_string(number) + ": " + error.what());
        }
    }
    std::vector<Itinerary> itineraries;
    for (auto& [node, draft] : drafts)
    {
        const std::string place =
            file + ", line " + std::to_string(draft.firstLine) + ": node " + std::to_string(node);
        if (node != itineraries.size())
        {
            throw ConfigError(place + " is there, but node " + std::to_string(itineraries.size()) +
                              " has no position");
        }
        if (draft.start.count("X_") + draft.start.count("Y_") < 2)
        {
            throw ConfigError(place + " has no position; it needs a 'set X_' and a 'set Y_'");
        }
        Itinerary& itinerary = itineraries.emplace_back(std::move(draft.itinerary));
        itinerary.start = {draft.start["X_"], draft.start["Y_"], draft.start["Z_"]};
        std::stable_sort(itinerary.steps.begin(),
                         itinerary.steps.end(),
                         [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
    }
    if (itineraries.size() < 2)
    {
        throw ConfigError(file + " has fewer than two nodes");
    }
    return itineraries;
}

void
InstallItinerary(Ptr<Node> node, Itinerary itinerary)
{
    const auto model = CreateObject<ConstantVelocityMobilityModel>();
    model->SetPosition(itinerary.start);
    node->AggregateObject(model);
    Create<Walker>(model, std::move(itinerary.steps))->Plan(0);
}

} // namespace ns3::charging
