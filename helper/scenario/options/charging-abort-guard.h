// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ABORT_GUARD_H
#define CHARGING_ABORT_GUARD_H

#include <exception>
#include <sstream>
#include <string>

namespace ns3::charging
{

/// The exit status after a mistake.
constexpr int USER_MISTAKE = 2;

/// While it lives, an abort inside ns-3 ends the program as a user's mistake.
class AbortAsMistake
{
  public:
    /// @param message Printed in place of ns-3's own.
    explicit AbortAsMistake(const std::string& message);
    ~AbortAsMistake();
    AbortAsMistake(const AbortAsMistake&) = delete;
    AbortAsMistake& operator=(const AbortAsMistake&) = delete;

  private:
    std::ostringstream m_muted;       ///< Takes what ns-3 prints
    std::streambuf* m_stream;         ///< Standard error
    std::streambuf* m_log;            ///< Likewise, for the time that ns-3 puts before its message
    std::terminate_handler m_handler; ///< The earlier handler
};

} // namespace ns3::charging

#endif // CHARGING_ABORT_GUARD_H
