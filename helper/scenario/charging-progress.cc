// SPDX-License-Identifier: GPL-2.0-only

#include "charging-progress.h"

#include "ns3/charging-event.h"
#include "ns3/charging-timeout.h"

#include <iostream>
#include <unistd.h>

namespace ns3::charging
{

Progress::Progress(Time end)
    : m_end(end),
      m_dueAt(std::chrono::steady_clock::now() + std::chrono::seconds(2))
{
    if (isatty(STDERR_FILENO))
    {
        Look();
    }
}

Progress::~Progress()
{
    m_next.Cancel();
    std::cerr << (m_isShown ? "\r\033[K" : "");
}

void
Progress::Look()
{
    if (const auto now = std::chrono::steady_clock::now(); now >= m_dueAt)
    {
        const double seconds = Simulator::Now().GetSeconds();
        std::cerr << "\r\033[KSimulated " << static_cast<int>(100 * seconds / m_end.GetSeconds())
                  << "% of " << m_end.GetSeconds() << " s\r";
        m_dueAt = now + std::chrono::milliseconds(200);
        m_isShown = true;
    }
    m_next = ScheduleQuickly(Max(Stretch(m_end, 1e-3), TimeStep(1)), [this] { Look(); });
}

} // namespace ns3::charging
