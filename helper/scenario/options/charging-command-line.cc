// SPDX-License-Identifier: GPL-2.0-only

// Reading a program's arguments, and answering --help, --schema and mistakes.

#include "charging-abort-guard.h"
#include "charging-options.h"
#include "charging-run-server.h"

#include "ns3/charging-error.h"
#include "ns3/command-line.h"
#include "ns3/config.h"
#include "ns3/global-value.h"
#include "ns3/rng-seed-manager.h"
#include "ns3/rng-stream.h"
#include "ns3/simulator.h"
#include "ns3/string.h"

#include <algorithm>
#include <iostream>

namespace ns3::charging
{

namespace
{

/// The version of what --schema prints; see doc/formats.rst before changing it.
constexpr int SCHEMA_FORMAT = 1;

bool
IsKnownToNs3(const std::string& name)
{
    const size_t split = name.rfind("::");
    TypeId type;
    TypeId::AttributeInformation attribute;
    StringValue global;
    return split == std::string::npos
               ? GlobalValue::GetValueByNameFailSafe(name, global)
               : TypeId::LookupByNameFailSafe(name.substr(0, split), &type) &&
                     type.LookupAttributeByName(name.substr(split + 2), &attribute);
}

} // namespace

void
Options::LoadNamedExtension(int argc, char* argv[])
{
    std::set<std::string> paths;
    for (int i = 1; i < argc; ++i)
    {
        const std::string argument = argv[i];
        const size_t equals = argument.find('=');
        const std::string name = argument.substr(0, equals);
        if (name != "--extension" && name != "-extension")
        {
            continue;
        }
        const bool hasNext = i + 1 < argc && std::string(argv[i + 1]).rfind("--", 0) != 0;
        paths.insert(equals != std::string::npos ? argument.substr(equals + 1)
                     : hasNext                   ? argv[++i]
                                                 : "");
    }
    if (paths.count("") > 0)
    {
        throw ConfigError("--extension needs a value");
    }
    if (paths.size() > 1)
    {
        throw ConfigError("a run takes one --extension; let one file #include the others");
    }
    if (!paths.empty() && *paths.begin() != "none")
    {
        std::set<std::string> settings;
        for (const auto& option : m_options)
        {
            settings.insert(option.GetKey());
        }
        m_extension = LoadExtension(*paths.begin(), settings);
    }
}

void
Options::Parse(int argc, char* argv[])
{
    if (m_takesExtension) // First, because the other arguments may name its classes.
    {
        LoadNamedExtension(argc, argv);
    }
    bool asksForSchema = false;
    std::map<std::string, std::string> given;
    for (int i = 1; i < argc; ++i)
    {
        const std::string argument = argv[i];
        const size_t start = argument.find_first_not_of('-');
        if (start != 1 && start != 2)
        {
            throw ConfigError("unexpected argument '" + argument +
                              "'; options look like --name=value");
        }
        const size_t equals = argument.find('=');
        const std::string name = argument.substr(start, equals - start);
        for (const char* question : {"help",
                                     "h",
                                     "version",
                                     "PrintHelp",
                                     "PrintVersion",
                                     "PrintGroups",
                                     "PrintGroup",
                                     "PrintTypeIds",
                                     "PrintGlobals",
                                     "PrintAttributes"})
        {
            if (name == question)
            {
                AnswerAndExit(name == "h" ? "--help" : argument);
            }
        }

        const auto option = std::find_if(m_options.begin(),
                                         m_options.end(),
                                         [&name](const Option& o) { return o.m_name == name; });
        const bool isOwn = option != m_options.end();
        if (!isOwn && argument == "--schema")
        {
            asksForSchema = true; // Answered last, so that it also checks the other arguments.
            continue;
        }
        if (!isOwn && !IsKnownToNs3(name))
        {
            std::vector<std::string> names;
            for (const auto& known : m_options)
            {
                names.push_back("--" + known.m_name);
            }
            throw ConfigError("unknown option --" + name + "; choose from " + JoinNames(names) +
                              ", or an ns-3 attribute");
        }

        const bool hasNext = i + 1 < argc && std::string(argv[i + 1]).rfind("--", 0) != 0;
        if (equals == std::string::npos && !hasNext && !(isOwn && option->m_isSwitch))
        {
            throw ConfigError("--" + name + " needs a value");
        }
        const std::string value = equals != std::string::npos ? argument.substr(equals + 1)
                                  : hasNext                   ? argv[++i]
                                                              : "true";
        const bool collects = isOwn && option->m_isList;
        if (const auto earlier = given.find(name);
            earlier != given.end() && earlier->second != value && !collects)
        {
            std::cerr << "warning: --" << name << " is given twice, and the last value counts\n";
        }
        given[name] = value;
        if (!isOwn)
        {
            SetInNs3(name, value);
            continue;
        }
        try
        {
            option->m_set(value);
            option->m_wasGiven = true;
        }
        catch (const ConfigError& expected)
        {
            throw ConfigError("--" + name + " must be " + expected.what() + ", not '" + value +
                              "'");
        }
    }
    if (asksForSchema)
    {
        PrintSchemaAndExit();
    }
}

void
Options::PrintSchemaAndExit() const
{
    Json schema;
    schema["format"] = SCHEMA_FORMAT;
    schema["options"] = Json::Array();
    for (const auto& option : m_options)
    {
        schema["options"].Append(option.m_schema);
    }
    schema.Write(std::cout);
    std::exit(0);
}

void
Options::SetInNs3(const std::string& name, const std::string& value)
{
    const std::string complaint = "ns-3 does not accept '" + value + "' for --" + name;
    const AbortAsMistake guard(complaint);
    if (!Config::SetGlobalFailSafe(name, StringValue(value)) &&
        !Config::SetDefaultFailSafe(name, StringValue(value)))
    {
        throw ConfigError(complaint);
    }
    if (name == "RngSeed")
    {
        RngStream(RngSeedManager::GetSeed(), 0, 0); // ns-3 checks a seed only on its first use.
    }
    if (name != "RngRun" && name != "RngSeed")
    { // Every result has these as "run" and "seed".
        m_overrides[name] = value;
    }
}

void
Options::AnswerAndExit(const std::string& argument) const
{
    CommandLine commandLine(m_sourceFile);
    commandLine.Usage(m_usage);
    std::vector<std::string> defaults(m_options.size());
    for (size_t i = 0; i < m_options.size(); ++i)
    {
        defaults[i] = m_options[i].m_initial;
        commandLine.AddValue(m_options[i].m_name, m_options[i].m_help, defaults[i]);
    }
    const AbortAsMistake guard("ns-3 knows nothing by the name in " + argument);
    commandLine.Parse({m_sourceFile, argument});
    std::exit(0);
}

int
RunProgram(void (*body)(int, char*[]), int argc, char* argv[])
{
    int status = 0;
    try
    {
        std::vector<char*> words(argv, argv + argc);
        std::vector<std::string> served;
        if (argc == 3 && std::string(argv[1]) == "--serve-runs")
        {
            served = ServeRuns(argv[2]);
            words.resize(1);
            for (std::string& word : served)
            {
                words.push_back(word.data());
            }
        }
        words.push_back(nullptr);
        body(static_cast<int>(words.size()) - 1, words.data());
        if (!std::cout.flush())
        {
            throw ConfigError("cannot write to standard output");
        }
    }
    catch (const ConfigError& error)
    {
        std::cerr << "error: " << error.what() << "\n";
        status = USER_MISTAKE;
    }
    Simulator::Destroy();
    return status;
}

} // namespace ns3::charging
