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

double
Host::ExpectPassingJoules(const Datagram& /* datagram */) const
{
    return 0;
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

bool
Host::Spend(Ptr<const Packet> packet,
            const Effort& effort,
            Urgency urgency,
            const std::function<void(bool)>& done)
{
    const auto conclude = [this, packet, done](DropReason failure, Time) {
        if (failure)
        {
            Drop(packet, failure);
        }
        done(!failure);
    };
    const auto draw = [this, effort, conclude]() -> std::optional<Effort> {
        if (IsPresent())
        {
            return effort;
        }
        conclude(drop::ABSENT, Time());
        return std::nullopt;
    };
    return GetCpu().Perform(label::CHARGING, draw, conclude, packet, urgency == Urgency::URGENT);
}

} // namespace ns3::charging
