// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_EXTENSION_H
#define CHARGING_EXTENSION_H

#include <set>
#include <string>

namespace ns3::charging
{

/// What results record of a library of the user's own classes.
struct LoadedExtension
{
    std::string name;   ///< The path of its source if the library tells that, or else its own
    std::string digest; ///< Of what the name stands for
};

/**
 * Load a library for good, so that ns-3 knows its classes by their names.
 *
 * The analysis package ends a library that it compiles with a zero byte and the text
 * `# compiled from: DIGEST NAME`, which the system's loader ignores.
 *
 * @param path The shared library.
 * @param settings The program's options as results name them, which no attribute may hide.
 * @return Its name and digest.
 * @throws ConfigError unless it is a library for this build whose classes can be told apart.
 */
LoadedExtension LoadExtension(const std::string& path, const std::set<std::string>& settings);

} // namespace ns3::charging

#endif // CHARGING_EXTENSION_H
