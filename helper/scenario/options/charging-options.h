// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPTIONS_H
#define CHARGING_OPTIONS_H

#include "charging-extension.h"
#include "charging-option.h"

#include "ns3/charging-json.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A program's options. It takes what ns-3's CommandLine takes, attributes and global values
 * included, but checks ranges and throws a ConfigError where CommandLine would print its whole
 * help or abort. With --schema it describes the options as JSON.
 *
 * Each Add method returns the new Option, on which its unit and the like can be set.
 */
class Options
{
  public:
    /// Start the options of the program whose `__FILE__` is @p sourceFile. Its @p usage heads
    /// --help.
    Options(std::string sourceFile, std::string usage);

    /// Add --@p name, described by @p help, for a whole @p value from @p min to @p max.
    Option& Add(const std::string& name,
                const std::string& help,
                uint32_t& value,
                uint32_t min,
                uint32_t max);

    /// Add --@p name, described by @p help, for a @p value from @p min to @p max.
    Option& Add(const std::string& name,
                const std::string& help,
                double& value,
                double min,
                double max);

    /// Add --@p name, described by @p help, for a @p value that is one of @p choices.
    Option& Add(const std::string& name,
                const std::string& help,
                std::string& value,
                const std::vector<std::string>& choices);

    /// Add --@p name, described by @p help, for a @p value from 0 to @p max, maybe @p whole, or
    /// "none".
    Option& Add(const std::string& name,
                const std::string& help,
                std::optional<double>& value,
                double max,
                bool whole = false);

    /// Add --@p name, described by @p help, which may be repeated to give more @p values.
    Option& AddList(const std::string& name,
                    const std::string& help,
                    std::vector<std::string>& values);

    /// Add --@p name, described by @p help, for a free @p value that GetSettings() leaves out.
    Option& AddText(const std::string& name, const std::string& help, std::string& value);

    /// Add --@p name, described by @p help, for a @p path, which sweeps send along to a cluster.
    /// GetSettings() has it with a digest of the file.
    Option& AddFile(const std::string& name, const std::string& help, std::string& path);

    /// Add --@p name, described by @p help, for a switch @p value that GetSettings() leaves out.
    Option& AddSwitch(const std::string& name, const std::string& help, bool& value);

    /// Add --@p name for the default of the number or switch @p attribute of the class @p type, and
    /// of the @p others that have it too.
    Option& AddAttribute(const std::string& name,
                         const std::string& type,
                         const std::string& attribute,
                         std::vector<std::string> others = {});

    /// Add --extension for a library of the user's own classes, which Parse() loads before it reads
    /// any other argument. GetSettings() has its name and digest, or null for both.
    void AddExtension();

    /// Read the @p argc arguments @p argv. Exits after --help, --schema and ns-3's --Print options.
    void Parse(int argc, char* argv[]);

    /// @return Whether the option @p name was on the command line.
    bool WasGiven(const std::string& name) const;

    /// @return The names of the ns-3 attributes that the command line set.
    std::set<std::string> GetUsersAttributes() const;

    /// @return The options' current values, and the ns-3 attributes that the command line set.
    Json GetSettings() const;

  private:
    /// @return The added @p option, whose default --help shows as @p initial, and which @p set
    /// sets.
    Option& Add(Option option,
                const std::string& initial,
                std::function<void(const std::string&)> set);

    /// @return The added @p option, which is recorded as the @p value that @p parse makes of a
    /// text.
    template <typename T, typename Parser>
    Option& AddRecorded(Option option, const std::string& initial, T& value, Parser parse);

    /// Load the extension that the @p argc arguments @p argv name, if they name one.
    void LoadNamedExtension(int argc, char* argv[]);

    /// Print the options as JSON.
    [[noreturn]] void PrintSchemaAndExit() const;

    /// Let ns-3's CommandLine answer @p argument, such as --help.
    [[noreturn]] void AnswerAndExit(const std::string& argument) const;

    /// Set ns-3's global value or attribute @p name to @p value.
    void SetInNs3(const std::string& name, const std::string& value);

    std::string m_sourceFile;                       ///< Names the program
    std::string m_usage;                            ///< What it does
    std::deque<Option> m_options;                   ///< In the order of --help
    std::map<std::string, std::string> m_overrides; ///< What was set in ns-3
    bool m_takesExtension{false};                   ///< Whether AddExtension() was called
    std::optional<LoadedExtension> m_extension;     ///< The one that is loaded
};

/// Run a program's @p body with main's @p argc and @p argv, so that a user's mistake gives one
/// message and status 2.
/// @return The exit status.
int RunProgram(void (*body)(int argc, char* argv[]), int argc, char* argv[]);

} // namespace ns3::charging

#endif // CHARGING_OPTIONS_H
