// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_OPTION_H
#define CHARGING_OPTION_H

#include "ns3/charging-json.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * One option of a program. Options makes it, and its methods add what only the program knows.
 *
 * The analysis package learns all this from the program's --schema, and keeps no list of its own.
 */
class Option
{
  public:
    /// @return This option, whose value is in @p unit, such as "m" or "Mb/s".
    Option& In(const std::string& unit);

    /// @return This option, which takes only the @p numbers. The program checks that itself.
    Option& OneOf(const std::vector<double>& numbers);

    /// @return This option, which takes only the @p words. The program checks that itself.
    Option& OneOf(const std::vector<std::string>& words);

    /// @return This option, which changes nothing in a run without charging.
    Option& OnlyWithCharging();

    /// @return This option, which a sweep refuses with the @p advice.
    Option& NotForSweeps(const std::string& advice);

    /// @return This list, for which the values with @p separator between them mean the same.
    Option& JoinedBy(const std::string& separator);

    /// @return This option, which Options::GetSettings() leaves out.
    Option& Unrecorded();

  private:
    friend class Options;

    /**
     * @param name Without dashes in front.
     * @param help What it means.
     * @param type "integer", "number", "choice", "switch", "text", "file" or "list".
     * @param initial Its default.
     */
    Option(const std::string& name,
           const std::string& help,
           const std::string& type,
           const Json& initial);

    /// @return This option, which takes numbers from @p min to @p max.
    Option& Between(double min, double max);

    /// @return Its name as results spell it.
    std::string GetKey() const;

    std::string m_name;                            ///< Without dashes in front
    std::string m_help;                            ///< For --help
    std::string m_initial;                         ///< Its default, for --help
    Json m_schema;                                 ///< For --schema
    std::function<void(const std::string&)> m_set; ///< Throws the end of "--name must be ..."
    std::function<Json()> m_get;                   ///< Empty if it is not a recorded setting
    const std::string* m_path{nullptr};            ///< The value, if it names a file
    bool m_isSwitch;                               ///< Whether it may stand without a value
    bool m_isList;                                 ///< Whether it may be repeated
    bool m_wasGiven{false};                        ///< Whether it was on the command line
};

} // namespace ns3::charging

#endif // CHARGING_OPTION_H
