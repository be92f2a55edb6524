// SPDX-License-Identifier: GPL-2.0-only

#include "charging-run-server.h"

#include "ns3/charging-error.h"
#include "ns3/rng-stream.h"

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sys/wait.h>
#include <unistd.h>

namespace ns3::charging
{

std::vector<std::string>
ServeRuns(const std::string& folder)
{
    const RngStream first(1, 1, 1); // It works out the tables that all streams use.
    for (std::vector<std::string> arguments;; arguments.clear())
    {
        for (std::string word; std::getline(std::cin, word, '\0') && !word.empty();)
        {
            arguments.push_back(word);
        }
        if (!std::cin)
        {
            std::exit(0);
        }
        const pid_t run = fork();
        if (run == 0)
        {
            if (!std::freopen((folder + "/log").c_str(), "w", stderr) ||
                !std::freopen((folder + "/result.json").c_str(), "w", stdout) ||
                !std::freopen("/dev/null", "r", stdin))
            {
                throw ConfigError("cannot write in " + folder);
            }
            std::setvbuf(stderr, nullptr, _IONBF, 0); // Or an abort would lose its message.
            return arguments;
        }
        int status = 0;
        if (run < 0 || waitpid(run, &status, 0) != run)
        {
            throw ConfigError("cannot start a process for the run");
        }
        std::cout << (WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status)) << '\n'
                  << std::flush;
    }
}

} // namespace ns3::charging
