// SPDX-License-Identifier: GPL-2.0-only

#include "disk-phy.h"

#include "ns3/charging-error.h"

namespace ns3::charging
{

DiskPhy::DiskPhy(const TracedCallback<Time>* txTrace, const TracedCallback<Time>* rxTrace)
    : m_txTrace(txTrace),
      m_rxTrace(rxTrace)
{
}

void
DiskPhy::Dispose()
{
    m_locator.reset();
    node = nullptr;
    channel = nullptr;
}

Ptr<MobilityModel>
DiskPhy::GetMobility() const
{
    const auto mobility = node->GetObject<MobilityModel>();
    if (!mobility)
    {
        throw ConfigError("node " + std::to_string(nodeId) +
                          " has a disk radio but no mobility model");
    }
    return mobility;
}

Spot
DiskPhy::GetSpot(Nanos now)
{
    return {(m_locator ? *m_locator : m_locator.emplace(GetMobility())).GetPlace(now), nodeId};
}

Ptr<DiskTransmission>
DiskPhy::MakeSignal(const Spot& spot,
                    Nanos start,
                    uint32_t bytes,
                    uint64_t bitRate,
                    const DiskTiming& timing)
{
    if (bitRate == 0)
    {
        throw ConfigError("the disk radio needs rates above zero");
    }
    auto signal = Create<DiskTransmission>();
    signal->sender = this;
    signal->origin = spot;
    signal->timing = timing;
    signal->bitRate = bitRate;
    signal->start = start;
    m_busyUntil = signal->reservedUntil = signal->end = start + timing.GetAirTime(bytes, bitRate);
    if (!m_txTrace->IsEmpty())
    {
        (*m_txTrace)(NanoSeconds(signal->end - start));
    }
    return signal;
}

bool
DiskPhy::Hears(const DiskTransmission& signal, const Spot& spot) const
{
    return channel->GetLinks().IsHeard(
        channel->Perceive(signal, nodeId, SquaredDistance(signal.origin.place, spot.place)));
}

bool
DiskPhy::Receives(const DiskTransmission& signal, const Spot& spot)
{
    if (signal.sender == this || !Hears(signal, spot))
    {
        return false;
    }
    if (!channel->IsOverhearing()) // Or the channel tells everyone in range.
    {
        NotifyHeard(signal);
    }
    return Survives(signal, channel->FindOverlap(signal, spot), spot);
}

bool
DiskPhy::Survives(const DiskTransmission& signal,
                  const DiskChannel::Overlap& overlap,
                  const Spot& spot) const
{
    const LinkModel& links = channel->GetLinks();
    const auto perceive = [&](const DiskTransmission& any) {
        return channel->Perceive(any, nodeId, SquaredDistance(any.origin.place, spot.place));
    };
    auto& others = channel->interferers;
    others.clear();
    double wanted = 0;
    for (const DiskTransmission* other : overlap)
    {
        if (other->sender == this)
        {
            return false;
        }
        if (const double squared = perceive(*other); links.IsSensed(squared))
        {
            wanted = others.empty() ? links.GetGain(perceive(signal)) : wanted;
            others.push_back({other->start,
                              other->end,
                              links.GetGain(squared) / wanted,
                              links.IsHeard(squared)});
        }
    }
    const double chance = others.empty() ? 1 : GetReceptionChance(signal, others);
    return chance >= 1 || (chance > 0 && channel->Draw() < chance);
}

void
DiskPhy::NotifyHeard(const DiskTransmission& signal)
{
    // Signals that overlap each other, or one of its own, keep the radio busy only once.
    const Nanos duration = signal.end - std::max(signal.start, m_busyUntil);
    m_busyUntil = std::max(m_busyUntil, signal.end);
    if (duration > 0 && !m_rxTrace->IsEmpty())
    {
        (*m_rxTrace)(NanoSeconds(duration));
    }
}

} // namespace ns3::charging
