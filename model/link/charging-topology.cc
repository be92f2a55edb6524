// SPDX-License-Identifier: GPL-2.0-only

#include "charging-topology.h"

#include "ns3/charging-csv-row.h"
#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/constant-position-mobility-model.h"
#include "ns3/node-list.h"

#include <algorithm>
#include <queue>
#include <set>
#include <tuple>
#include <unordered_map>

namespace ns3::charging
{

namespace
{

constexpr size_t MAX_TOPOLOGY_MIB = 32;

/// Ties a node to its topology.
struct TopologyHolder : Object
{
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("ns3::charging::TopologyHolder").SetParent<Object>().SetGroupName("Charging");
        return tid;
    }

    Ptr<const Topology> topology;
};

void
DescribeSite(Topology::Site& site, const CsvRow& row)
{
    const auto x = row.GetNumber("x", -1e8, 1e8);
    const auto y = row.GetNumber("y", -1e8, 1e8);
    const double gateway = row.GetNumber("gateway", 0, 1).value_or(0);
    if (x.has_value() != y.has_value() || (gateway != 0 && gateway != 1) ||
        !(row.GetText("quality") + row.GetText("reverse")).empty())
    {
        row.file->Refuse(
            row.line,
            "a row without a target may have only both x and y, and 0 or 1 under gateway");
    }
    site.place = x ? std::optional(Vector(*x, *y, 0)) : std::nullopt;
    site.isGateway = gateway == 1;
}

} // namespace

NodeContainer
Topology::Install(const std::string& path)
{
    const auto topology = Create<Topology>();
    topology->m_firstId = NodeList::GetNNodes();
    topology->Read(CleanFile::Read(path, MAX_TOPOLOGY_MIB));
    NodeContainer nodes(topology->m_sites.size());
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto mobility = CreateObject<ConstantPositionMobilityModel>();
        mobility->SetPosition(topology->GetSite((*node)->GetId()).place.value_or(Vector()));
        const auto holder = CreateObject<TopologyHolder>();
        holder->topology = topology;
        (*node)->AggregateObject(mobility);
        (*node)->AggregateObject(holder);
    }
    return nodes;
}

Ptr<const Topology>
Topology::Of(const Node& node)
{
    const auto holder = node.GetObject<TopologyHolder>();
    return holder ? holder->topology : nullptr;
}

void
Topology::Read(const CleanFile& file)
{
    name = file.name;
    digest = Fingerprint(file.text);
    std::unordered_map<std::string, uint32_t> indices;
    const auto find = [&](const std::string& label) {
        const auto [entry, isNew] = indices.try_emplace(label, m_sites.size());
        if (isNew)
        {
            m_sites.emplace_back().name = label;
        }
        return entry->second;
    };
    std::set<std::pair<uint32_t, uint32_t>> seen;
    size_t links = 0;
    for (const CsvRow& row :
         CsvRow::ReadAll(file, {"source", "target", "quality", "reverse", "x", "y", "gateway"}, 2))
    {
        const std::string source = row.GetText("source");
        const std::string target = row.GetText("target");
        const uint32_t a = find(source);
        const uint32_t b = target.empty() ? a : find(target);
        if (source.empty() || source == target || !seen.insert(std::minmax(a, b)).second)
        {
            file.Refuse(row.line, "this is not a new node, nor a new link between two nodes");
        }
        if (target.empty())
        {
            DescribeSite(m_sites[a], row);
            continue;
        }
        if (!(row.GetText("x") + row.GetText("y") + row.GetText("gateway")).empty())
        {
            file.Refuse(row.line, "x, y and gateway belong in a row without a target");
        }
        const double quality = row.GetNumber("quality", 0, 1).value_or(1);
        const double reverse = row.GetNumber("reverse", 0, 1).value_or(quality);
        m_sites[a].links.push_back({m_firstId + b, quality, reverse});
        m_sites[b].links.push_back({m_firstId + a, reverse, quality});
        ++links;
    }
    if (links == 0 || links > MAX_LINKS || m_sites.size() > MAX_NODES)
    {
        throw ConfigError(name + " must have from 1 to " + std::to_string(MAX_LINKS) +
                          " links, and at most " + std::to_string(MAX_NODES) + " nodes");
    }
    for (Site& site : m_sites)
    {
        std::sort(site.links.begin(), site.links.end(), [](const Link& a, const Link& b) {
            return a.to < b.to;
        });
    }
}

const Topology::Link*
Topology::FindLink(uint32_t from, uint32_t to) const
{
    const auto& links = GetSite(from).links;
    const auto link =
        std::partition_point(links.begin(), links.end(), [to](const Link& l) { return l.to < to; });
    return link != links.end() && link->to == to ? &*link : nullptr;
}

std::vector<uint32_t>
Topology::FindNearest(const std::vector<uint32_t>& targets, bool byEtx) const
{
    using Way = std::tuple<double, double, uint32_t, uint32_t>;
    std::priority_queue<Way, std::vector<Way>, std::greater<>> open;
    for (const uint32_t target : targets)
    {
        open.emplace(0, 0, target, target);
    }
    std::vector<uint32_t> nearest(m_sites.size(), targets.at(0));
    std::vector<bool> isDone(m_sites.size());
    while (!open.empty())
    {
        const auto [first, second, target, node] = open.top();
        open.pop();
        if (isDone[GetIndex(node)])
        {
            continue;
        }
        isDone[GetIndex(node)] = true;
        nearest[GetIndex(node)] = target;
        for (const Link& link : GetSite(node).links)
        {
            if (const double both = link.quality * link.reverse; both > 0)
            {
                open.emplace(first + (byEtx ? 1 / both : 1),
                             second + (byEtx ? 1 : 1 / both),
                             target,
                             link.to);
            }
        }
    }
    return nearest;
}

} // namespace ns3::charging
