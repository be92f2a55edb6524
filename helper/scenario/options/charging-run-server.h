// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RUN_SERVER_H
#define CHARGING_RUN_SERVER_H

#include <string>
#include <vector>

namespace ns3::charging
{

/**
 * @internal
 * Fork for each run that standard input asks for, since loading ns-3 takes longer than a short run.
 * A request is the run's arguments, each followed by a zero byte, and one more zero byte. The run
 * prints to the files result.json and log in @p folder. Its exit status, or minus the signal that
 * ended it, then goes to standard output as a line. The program exits when the input ends.
 * @return The arguments of a run, in its own process.
 */
std::vector<std::string> ServeRuns(const std::string& folder);

} // namespace ns3::charging

#endif // CHARGING_RUN_SERVER_H
