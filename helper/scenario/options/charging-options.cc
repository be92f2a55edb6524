// SPDX-License-Identifier: GPL-2.0-only

// Declaring options, and reporting their values. charging-command-line.cc reads the arguments.

#include "charging-options.h"

#include "ns3/boolean.h"
#include "ns3/charging-clean-file.h"
#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-result.h"
#include "ns3/config.h"
#include "ns3/double.h"
#include "ns3/nstime.h"
#include "ns3/string.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace ns3::charging
{

namespace
{

std::string
Format(double number)
{
    std::ostringstream text;
    text << std::setprecision(15) << number;
    return text.str();
}

double
ParseNumber(const std::string& text, double min, double max, bool whole)
{
    std::istringstream in(text);
    double number = 0;
    if (!(in >> number) || !in.eof() || number < min || number > max ||
        (whole && number != std::floor(number)))
    {
        throw ConfigError((whole ? "a whole number from " : "a number from ") + Format(min) +
                          " to " + Format(max));
    }
    return number;
}

std::string
ParseText(const std::string& text)
{
    return text;
}

bool
ParseSwitch(const std::string& text)
{
    if (text != "true" && text != "1" && text != "false" && text != "0")
    {
        throw ConfigError("true or false");
    }
    return text == "true" || text == "1";
}

/// ns-3 tells a range only as text, such as "uint32_t 1:1000" or "Time +1e+06ns:+9e+18ns".
std::pair<double, double>
GetRange(const AttributeChecker& checker, bool isTime)
{
    std::istringstream in(checker.GetUnderlyingTypeInformation());
    std::string type;
    std::string min;
    std::string max;
    std::getline(std::getline(std::getline(in, type, ' '), min, ':'), max);
    // A negative lower bound only admits an attribute's "use the default".
    return isTime ? std::pair(Time(min).GetSeconds(), 1e6)
                  : std::pair(std::max(0.0, std::stod(min)), std::stod(max));
}

} // namespace

Options::Options(std::string sourceFile, std::string usage)
    : m_sourceFile(std::move(sourceFile)),
      m_usage(std::move(usage))
{
}

Option&
Options::Add(Option option, const std::string& initial, std::function<void(const std::string&)> set)
{
    option.m_initial = initial;
    option.m_set = std::move(set);
    return m_options.emplace_back(std::move(option));
}

template <typename T, typename Parser>
Option&
Options::AddRecorded(Option option, const std::string& initial, T& value, Parser parse)
{
    option.m_get = [&value] { return Json(value); };
    return Add(std::move(option), initial, [&value, parse](const std::string& text) {
        value = parse(text);
    });
}

Option&
Options::Add(const std::string& name,
             const std::string& help,
             uint32_t& value,
             uint32_t min,
             uint32_t max)
{
    const auto parse = [min, max](const std::string& text) {
        return static_cast<uint32_t>(ParseNumber(text, min, max, true));
    };
    return AddRecorded({name, help, "integer", value}, Format(value), value, parse)
        .Between(min, max);
}

Option&
Options::Add(const std::string& name,
             const std::string& help,
             double& value,
             double min,
             double max)
{
    const auto parse = [min, max](const std::string& text) {
        return ParseNumber(text, min, max, false);
    };
    return AddRecorded({name, help, "number", value}, Format(value), value, parse)
        .Between(min, max);
}

Option&
Options::Add(const std::string& name,
             const std::string& help,
             std::string& value,
             const std::vector<std::string>& choices)
{
    const auto parse = [choices](const std::string& text) {
        if (std::find(choices.begin(), choices.end(), text) == choices.end())
        {
            throw ConfigError("one of " + JoinNames(choices));
        }
        return text;
    };
    Option& option = AddRecorded({name, help, "choice", value}, value, value, parse);
    option.m_help += ": " + JoinNames(choices);
    return option.OneOf(choices);
}

Option&
Options::Add(const std::string& name,
             const std::string& help,
             std::optional<double>& value,
             double max,
             bool whole)
{
    const auto parse = [max, whole](const std::string& text) {
        return text == "none" ? std::nullopt : std::optional(ParseNumber(text, 0, max, whole));
    };
    const std::string initial = value ? Format(*value) : "none";
    return AddRecorded({name, help, whole ? "integer" : "number", value}, initial, value, parse)
        .Between(0, max);
}

Option&
Options::AddList(const std::string& name, const std::string& help, std::vector<std::string>& values)
{
    return Add({name, help, "list", Json::Array(values)}, "", [&values](const std::string& text) {
        values.push_back(text);
    });
}

Option&
Options::AddText(const std::string& name, const std::string& help, std::string& value)
{
    return AddRecorded({name, help, "text", value}, value, value, ParseText).Unrecorded();
}

Option&
Options::AddFile(const std::string& name, const std::string& help, std::string& path)
{
    Option& option = AddRecorded({name, help, "file", path}, path, path, ParseText);
    option.m_path = &path;
    return option;
}

Option&
Options::AddSwitch(const std::string& name, const std::string& help, bool& value)
{
    return AddRecorded({name, help, "switch", value}, value ? "true" : "false", value, ParseSwitch)
        .Unrecorded();
}

Option&
Options::AddAttribute(const std::string& name,
                      const std::string& type,
                      const std::string& attribute,
                      std::vector<std::string> others)
{
    TypeId::AttributeInformation info;
    NS_ABORT_UNLESS(TypeId::LookupByName(type).LookupAttributeByName(attribute, &info));
    const auto* time = dynamic_cast<const TimeValue*>(PeekPointer(info.initialValue));
    const bool isTime = time != nullptr;
    const bool isSwitch = DynamicCast<const BooleanValue>(info.initialValue) != nullptr;
    const bool isWhole = !isTime && !DynamicCast<const DoubleValue>(info.initialValue);
    others.push_back(type);
    const auto setDefault = [others, attribute](const AttributeValue& value) {
        for (const auto& owner : others)
        {
            Config::SetDefault(owner + "::" + attribute, value);
        }
    };
    const auto set = [=, checker = info.checker](const std::string& text) {
        if (isSwitch)
        {
            setDefault(BooleanValue(ParseSwitch(text)));
            return;
        }
        const auto [min, max] = GetRange(*checker, isTime);
        const double number = ParseNumber(text, min, max, isWhole);
        if (isTime)
        {
            setDefault(TimeValue(NanoSeconds(std::llround(number * 1e9))));
        }
        else
        {
            setDefault(StringValue(Format(number)));
        }
    };
    const std::string initial = isTime ? Format(time->Get().GetSeconds())
                                       : info.initialValue->SerializeToString(info.checker);
    const std::string help = info.help + (isTime ? " In seconds." : "");
    const char* const kind = isSwitch ? "switch" : isWhole ? "integer" : "number";
    Option& option =
        Add({name, help, kind, ValueToJson(*info.initialValue, info.checker)}, initial, set);
    if (!isSwitch)
    {
        const auto [min, max] = GetRange(*info.checker, isTime);
        option.Between(min, max);
        if (!isTime && std::stod(initial) < min) // It stands for a value that is worked out.
        {
            option.m_schema["default"] = Json();
        }
    }
    return isTime ? option.In("s") : option;
}

void
Options::AddExtension()
{
    m_takesExtension = true;
    Add({"extension",
         "A C++ file with your own protocols, policies, cheats, routings and metrics",
         "file",
         Json()},
        "none",
        [](const std::string&) {}); // It is loaded by then.
}

bool
Options::WasGiven(const std::string& name) const
{
    return std::any_of(m_options.begin(), m_options.end(), [&name](const Option& option) {
        return option.m_name == name && option.m_wasGiven;
    });
}

std::set<std::string>
Options::GetUsersAttributes() const
{
    std::set<std::string> names;
    for (const auto& entry : m_overrides)
    {
        names.insert(entry.first);
    }
    return names;
}

Json
Options::GetSettings() const
{
    Json settings = Json::Object();
    for (const auto& option : m_options)
    {
        if (option.m_get)
        {
            const std::string key = option.GetKey();
            settings[key] = option.m_get();
            if (option.m_path)
            {
                std::ostringstream content;
                content << std::ifstream(*option.m_path, std::ios::binary).rdbuf();
                std::string text = content.str();
                settings[key] = TakeName(text, *option.m_path);
                settings[key + "_digest"] = Fingerprint(text);
            }
        }
    }
    if (m_takesExtension)
    {
        settings["extension"] = m_extension ? Json(m_extension->name) : Json();
        settings["extension_digest"] = m_extension ? Json(m_extension->digest) : Json();
    }
    for (const auto& [name, value] : m_overrides)
    {
        settings[name] = value;
    }
    return settings;
}

} // namespace ns3::charging
