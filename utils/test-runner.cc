// SPDX-License-Identifier: GPL-2.0-only

// Runs the test suites outside an ns-3 tree, which would bring its own runner.

#include "ns3/test.h"

int
main(int argc, char* argv[])
{
    return ns3::TestRunner::Run(argc, argv);
}
