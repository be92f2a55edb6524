// SPDX-License-Identifier: GPL-2.0-only

#include "charging-stub-archive.h"

#include "ns3/simulator.h"

namespace ns3::charging
{

namespace
{

/// Of each flow, however old. It is more than the longest bundle.
constexpr size_t STUBS_KEPT = 1024;

} // namespace

void
StubArchive::Add(const Datagram& datagram, Time minAge)
{
    const Time now = Simulator::Now();
    Entry entry{{}, datagram.isSigned, now};
    AppendSerialized(entry.bytes, datagram.header);
    AppendSerialized(entry.bytes, *datagram.extension);
    AppendBytes(entry.bytes, datagram.digest);
    entry.bytes.shrink_to_fit(); // Every node on the route keeps it for minutes.
    auto& entries = m_flows[datagram.flow];
    entries.insert_or_assign(entries.end(), datagram.header.sequence, std::move(entry));
    while (entries.size() > STUBS_KEPT && now - entries.begin()->second.since >= minAge)
    {
        entries.erase(entries.begin());
    }
    m_latest[datagram.flow] = now;
}

std::vector<Flow>
StubArchive::Thin(Time pause)
{
    std::vector<Flow> idle;
    for (const auto& [flow, latest] : m_latest)
    {
        if (Simulator::Now() - latest >= pause)
        {
            idle.push_back(flow);
        }
    }
    for (const Flow& flow : idle)
    {
        m_latest.erase(flow);
        auto& entries = m_flows[flow];
        auto kept = std::prev(entries.end());
        while (kept != entries.begin() && !kept->second.isSigned)
        {
            --kept;
        }
        entries.erase(entries.begin(), kept);
    }
    return idle;
}

bool
StubArchive::Has(const Datagram& datagram) const
{
    const auto entries = m_flows.find(datagram.flow);
    return entries != m_flows.end() && entries->second.count(datagram.header.sequence) > 0;
}

void
StubArchive::Collect(const Flow& flow, uint32_t sequence, Stubs& stubs) const
{
    const auto entries = m_flows.find(flow);
    if (entries == m_flows.end())
    {
        return;
    }
    for (auto entry = entries->second.lower_bound(sequence); entry != entries->second.begin();)
    {
        --entry;
        if (!stubs.emplace(entry->first, entry->second.bytes).second || entry->second.isSigned)
        {
            return;
        }
    }
}

Ptr<Datagram>
StubArchive::Read(FieldReader& in, const Flow& flow, std::unique_ptr<ProtocolHeader> extension)
{
    const auto stub = Create<Datagram>();
    if (!stub->header.ReadFrom(in) || stub->header.kind != ChargingHeader::DATA ||
        !extension->ReadFrom(in))
    {
        return nullptr;
    }
    in.Read(stub->digest.data(), stub->digest.size());
    stub->flow = flow;
    stub->extension = std::move(extension);
    stub->segment = Create<Packet>();
    stub->isSigned = !stub->header.signature.empty();
    return stub;
}

} // namespace ns3::charging
