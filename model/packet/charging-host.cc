// SPDX-License-Identifier: GPL-2.0-only

#include "charging-host.h"

namespace ns3::charging
{

bool
Host::IsRunning(Ptr<const Packet> packet)
{
    const DropReason failure = !GetCpu().IsPowered() ? drop::BATTERY_EMPTY
                               : !IsPresent()        ? drop::ABSENT
                                                     : nullptr;
    if (failure)
    {
        Drop(packet, failure);
    }
    return !failure;
}

void
Host::SendToNeighbour(Ptr<Packet> message, Ipv4Address neighbour)
{
    SendMessage(message, neighbour);
}

bool
Host::IsPresent() const
{
    return true;
}

double
Host::GetSlowdown() const
{
    return 1;
}

bool
Host::Submit(Ptr<const Packet> packet, Cpu::Job job)
{
    const bool hasRoom = GetCpu().Submit(std::move(job), packet, label::CHARGING);
    if (!hasRoom)
    {
        Drop(packet, drop::CPU_QUEUE_FULL);
    }
    return hasRoom;
}

} // namespace ns3::charging
