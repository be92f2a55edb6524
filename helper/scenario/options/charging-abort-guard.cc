// SPDX-License-Identifier: GPL-2.0-only

#include "charging-abort-guard.h"

#include <cstdio>
#include <cstdlib>
#include <iostream>

namespace ns3::charging
{

namespace
{

std::string g_message;

void
Exit()
{
    std::fprintf(stderr, "error: %s\n", g_message.c_str());
    std::_Exit(USER_MISTAKE);
}

} // namespace

AbortAsMistake::AbortAsMistake(const std::string& message)
    : m_stream(std::cerr.rdbuf(m_muted.rdbuf())),
      m_log(std::clog.rdbuf(m_muted.rdbuf())),
      m_handler(std::set_terminate(Exit))
{
    g_message = message;
}

AbortAsMistake::~AbortAsMistake()
{
    std::set_terminate(m_handler);
    std::clog.rdbuf(m_log);
    std::cerr.rdbuf(m_stream);
}

} // namespace ns3::charging
