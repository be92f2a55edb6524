// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ERROR_H
#define CHARGING_ERROR_H

#include <stdexcept>
#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @defgroup charging Charging in ad hoc networks
 * Paid forwarding (Sprite and SCP), with the CPU time of its signatures.
 */

/**
 * @ingroup charging
 * A mistake in what the user asked for. The message names the cause and the valid choices.
 * If nothing catches it, the program ends as it does after one of ns-3's fatal errors.
 */
class ConfigError : public std::runtime_error
{
  public:
    /// @param message The cause.
    explicit ConfigError(const std::string& message);
};

/// @return The @p names in one line, with the @p separator between them.
inline std::string
JoinNames(const std::vector<std::string>& names, const char* separator = ", ")
{
    std::string text;
    for (const auto& name : names)
    {
        text += (&name == names.data() ? "" : separator) + name;
    }
    return text;
}

} // namespace ns3::charging

#endif // CHARGING_ERROR_H
