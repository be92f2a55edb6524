// SPDX-License-Identifier: GPL-2.0-only

#include "charging-movement-file.h"

#include "charging-movement-script.h"

#include "ns3/charging-error.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <sstream>
#include <string_view>

namespace ns3::charging
{

namespace
{

using Words = std::vector<std::string_view>;

constexpr double MAX_SECONDS = 1e10; // A trace may count from 1970.
constexpr double MAX_SPEED = 1e12;

/// What the file has said of one node.
struct Draft
{
    MovementScript script;
    size_t firstLine{0};
    std::map<std::string_view, double> start;
};

/// @param word Part of a text that ends in a zero.
double
ReadNumber(std::string_view word, const char* what, double least, double most)
{
    char* end = nullptr;
    const double number = std::strtod(word.data(), &end); // NOLINT: it stops at the word's end.
    if (end != word.data() + word.size() || !(number >= least && number <= most))
    {
        std::ostringstream message;
        message << "'" << word.substr(0, 40) << "' is not " << what << " from " << least << " to "
                << most;
        throw ConfigError(message.str());
    }
    return number;
}

double
ReadCoordinate(std::string_view word)
{
    return ReadNumber(word, "a coordinate", -MAX_COORDINATE, MAX_COORDINATE);
}

uint32_t
ReadNode(std::string_view word)
{
    constexpr std::string_view prefix = "$node_(";
    const auto digits = word.substr(0, prefix.size()) == prefix && word.back() == ')'
                            ? word.substr(prefix.size(), word.size() - prefix.size() - 1)
                            : std::string_view();
    if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos)
    {
        throw ConfigError("'" + std::string(word.substr(0, 40)) +
                          "' is not a node such as $node_(0)");
    }
    return static_cast<uint32_t>(ReadNumber(digits, "a node's number", 0, UINT32_MAX));
}

/// Fill @p words from @p line, without quotes, semicolons or a comment.
void
SplitCommand(std::string_view line, Words& words)
{
    const auto isBlank = [](char c) {
        return c == ' ' || c == '\t' || c == '\r' || c == '"' || c == ';';
    };
    line = line.substr(0, line.find('#'));
    words.clear();
    for (size_t at = 0; at < line.size(); ++at)
    {
        const size_t start = at;
        while (at < line.size() && !isBlank(line[at]))
        {
            ++at;
        }
        if (at > start)
        {
            words.push_back(line.substr(start, at - start));
        }
    }
}

/// Collects the commands of a file, line by line.
class MovementReader
{
  public:
    void ReadLine(std::string_view line, size_t number)
    {
        SplitCommand(line, m_words);
        Words& words = m_words;
        std::optional<double> seconds;
        if (words.size() > 3 && words[0] == "$ns_" && words[1] == "at")
        {
            seconds = ReadNumber(words[2], "a time", 0, MAX_SECONDS);
            words.erase(words.begin(), words.begin() + 3);
        }
        if (words.empty())
        {
            return;
        }
        const std::string_view verb = words.size() > 1 ? words[1] : "";
        if (words[0] == "$god_" || (words[0] == "set" && verb == "god_"))
        {
            // setdest's hop counts are for ns-2's statistics, and move nothing.
            m_mayBeSumos = false;
        }
        else if (verb == "set" && words.size() == 4 &&
                 (words[2] == "X_" || words[2] == "Y_" || words[2] == "Z_"))
        {
            Set(Find(number), seconds);
        }
        else if (verb == "setdest" && seconds && (words.size() == 5 || words.size() == 6))
        {
            Find(number).script.steps.push_back(
                {*seconds,
                 {ReadCoordinate(words[2]),
                  ReadCoordinate(words[3]),
                  words.size() == 6 ? ReadCoordinate(words[4]) : NAN},
                 ReadNumber(words.back(), "a speed", 0, MAX_SPEED)});
        }
        else if (verb == "switch" && words.size() == 3 && (words[2] == "ON" || words[2] == "OFF"))
        {
            Find(number).script.switches.emplace_back(seconds.value_or(0), words[2] == "ON");
            m_mayBeSumos = false;
        }
        else if (verb == "label" && !seconds && line.find('"') < line.rfind('"'))
        {
            Find(number).script.label = line.substr(0, line.rfind('"')).substr(line.find('"') + 1);
        }
        else
        {
            throw ConfigError("it is neither '$node_(N) set X_ V' nor '$ns_ at T \"$node_(N) "
                              "setdest X Y [Z] SPEED\"', a switch or a label");
        }
    }

    bool HasNodes() const
    {
        return !m_drafts.empty();
    }

    Trace Finish(const std::string& file)
    {
        std::vector<MovementScript> scripts;
        for (auto& [node, draft] : m_drafts)
        {
            if (draft.start.count("X_") + draft.start.count("Y_") < 2)
            {
                throw ConfigError(file + ", line " + std::to_string(draft.firstLine) + ": node " +
                                  std::to_string(node) +
                                  " has no position; it needs a 'set X_' and a 'set Y_'");
            }
            draft.script.start = {draft.start["X_"], draft.start["Y_"], draft.start["Z_"]};
            scripts.push_back(std::move(draft.script));
        }
        if (scripts.size() < 2)
        {
            throw ConfigError(file + " has fewer than two nodes");
        }
        return PlayScripts(std::move(scripts), m_mayBeSumos);
    }

  private:
    Draft& Find(size_t line)
    {
        const auto [entry, isNew] = m_drafts.try_emplace(ReadNode(m_words[0]));
        if (isNew)
        {
            entry->second.firstLine = line;
            entry->second.script.label = std::to_string(entry->first);
        }
        if (m_drafts.size() > MAX_NODES)
        {
            throw ConfigError("there are more than the limit of " + std::to_string(MAX_NODES) +
                              " nodes");
        }
        return entry->second;
    }

    void Set(Draft& draft, std::optional<double> seconds)
    {
        const std::string_view axis = m_words[2];
        const double value = ReadCoordinate(m_words[3]);
        if (seconds)
        {
            const auto on = [&](std::string_view name) { return axis == name ? value : NAN; };
            draft.script.steps.push_back({*seconds, {on("X_"), on("Y_"), on("Z_")}, HUGE_VAL});
        }
        else if (draft.start.try_emplace(axis, value).first->second != value)
        {
            throw ConfigError("the node has another first " + std::string(axis) + " already");
        }
    }

    Words m_words;
    std::map<uint32_t, Draft> m_drafts;
    bool m_mayBeSumos{true};
};

} // namespace

Trace
ParseMovement(const CleanFile& file)
{
    const std::string& text = file.text;
    MovementReader reader;
    size_t number = 0;
    try
    {
        for (size_t at = 0; at < text.size();)
        {
            const size_t end = std::min(text.find('\n', at), text.size());
            reader.ReadLine(std::string_view(text).substr(at, end - at), ++number);
            at = end + 1;
        }
    }
    catch (const ConfigError& error)
    {
        if (!reader.HasNodes()) // It is in another format, and has no mere slip.
        {
            file.Refuse(number, error.what());
        }
        throw ConfigError(file.name + ", line " + std::to_string(number) + ": " + error.what());
    }
    return reader.Finish(file.name);
}

} // namespace ns3::charging
