// SPDX-License-Identifier: GPL-2.0-only

#include "charging-hotspot.h"

#include "ns3/charging-error.h"
#include "ns3/charging-event.h"
#include "ns3/charging-streams.h"
#include "ns3/charging-topology.h"
#include "ns3/charging-trace-checks.h"
#include "ns3/random-variable-stream.h"

#include <algorithm>
#include <sstream>

namespace ns3::charging
{

namespace
{

constexpr const char* GATEWAYS = "gateways";

std::vector<std::string>
SplitAtPlus(const std::string& list)
{
    std::vector<std::string> entries;
    std::istringstream in(list + "+");
    for (std::string entry; std::getline(in, entry, '+');)
    {
        entries.push_back(entry);
    }
    return entries;
}

std::optional<uint32_t>
ReadNodeNumber(const std::string& entry)
{
    std::istringstream in(entry);
    double number = 0;
    const bool isWhole = in >> number && in.eof() && number >= 0 && number <= 1e6 &&
                         number == static_cast<uint32_t>(number);
    return isWhole ? std::optional(static_cast<uint32_t>(number)) : std::nullopt;
}

} // namespace

void
Hotspot::AddOptions(Options& options)
{
    m_options = &options;
    options.AddText("access-point",
                    "The nodes where the operator is, by number or name and joined by +, so that "
                    "reports travel as packets; by default the gateways of a topology",
                    m_names);
    options
        .Add("access-point-share",
             "The share of the flows that use the nearest; by default all, in a topology or with "
             "--download-share",
             m_share,
             0.0,
             1.0)
        .Unrecorded();
    options.Add("download-share", "The share of those that come from it", m_downloadShare, 0.0, 1.0)
        .Unrecorded();
}

std::vector<uint32_t>
Hotspot::ListNumbers() const
{
    std::vector<uint32_t> numbers;
    for (const std::string& entry : SplitAtPlus(m_names))
    {
        if (const auto number = ReadNodeNumber(entry))
        {
            numbers.push_back(*number);
        }
    }
    return numbers;
}

uint32_t
Hotspot::Find(const NodeContainer& nodes, const std::string& entry)
{
    std::optional<uint32_t> named;
    bool hasNumberedNames = false;
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        const std::string name = GetLabel(*nodes.Get(i));
        named = name == entry ? named.value_or(i) : named;
        hasNumberedNames = hasNumberedNames || ReadNodeNumber(name);
    }
    if (hasNumberedNames && Topology::Of(*nodes.Get(0)))
    { // A number would have two meanings.
        if (!named)
        {
            throw ConfigError(
                "--access-point must be a name in this topology, and no node has the name '" +
                entry + "'");
        }
        return *named;
    }
    if (const auto number = ReadNodeNumber(entry); number && *number < nodes.GetN())
    {
        return *number;
    }
    if (named)
    {
        return *named;
    }
    const std::string label = GetLabel(*nodes.Get(0));
    throw ConfigError("--access-point must be a node from 0 to " +
                      std::to_string(nodes.GetN() - 1) +
                      (label == "0" ? "" : " or the name of one, such as '" + label + "'") +
                      ", not '" + entry + "'; a + joins several, and gateways stands alone");
}

void
Hotspot::Resolve(const NodeContainer& nodes, bool hasFlows)
{
    const auto topology = Topology::Of(*nodes.Get(0));
    const bool isDefault = !m_options->WasGiven("access-point");
    if (m_names == GATEWAYS || (isDefault && hasFlows))
    {
        for (uint32_t i = 0; topology && i < nodes.GetN(); ++i)
        {
            if (topology->GetSite(i).isGateway)
            {
                m_ids.push_back(i);
            }
        }
        if (m_ids.empty() && !isDefault)
        {
            throw ConfigError("--access-point gateways needs a --topology that has some");
        }
        m_names = m_ids.empty() ? "none" : GATEWAYS;
    }
    else if (m_names != "none")
    {
        for (const std::string& entry : SplitAtPlus(m_names))
        {
            const uint32_t node = Find(nodes, entry);
            if (Has(node))
            {
                throw ConfigError("--access-point names the node '" + entry + "' twice");
            }
            m_ids.push_back(node);
        }
    }
    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        Has(i) ? m_nodes.Add(nodes.Get(i)) : m_others.push_back(i);
    }
    if (m_ids.empty() && (m_share > 0 || m_downloadShare > 0))
    {
        throw ConfigError("--access-point-share and --download-share need --access-point");
    }
    if (!m_ids.empty() && !m_options->WasGiven("access-point-share") &&
        (topology || m_options->WasGiven("download-share")))
    {
        m_share = 1;
    }
    if (m_others.empty() && m_downloadShare > 0)
    {
        throw ConfigError("--download-share needs a node that is no access point");
    }
    if (m_share == 0 && m_downloadShare > 0)
    {
        throw ConfigError("--download-share needs an --access-point-share above 0");
    }
}

bool
Hotspot::Has(uint32_t node) const
{
    return std::count(m_ids.begin(), m_ids.end(), node) > 0;
}

const NodeContainer&
Hotspot::GetNodes() const
{
    return m_nodes;
}

void
Hotspot::Redirect(std::vector<Connection>& connections) const
{
    const auto random = CreateObject<UniformRandomVariable>();
    const auto ends = CreateObject<UniformRandomVariable>();
    random->SetStream(streams::DEPLOYMENT);
    ends->SetStream(streams::HOTSPOT);
    for (Connection& connection : connections)
    {
        // Each draws alike under any share, so that runs with different shares stay paired.
        const bool isDownload = ends->GetValue() < m_downloadShare;
        const double pick = ends->GetValue();
        if (random->GetValue() >= m_share || m_others.empty())
        {
            continue;
        }
        const uint32_t user = !Has(connection.source) ? connection.source
                              : !Has(connection.destination)
                                  ? connection.destination
                                  : m_others[static_cast<size_t>(pick * m_others.size())];
        connection.source = isDownload ? m_ids.front() : user;
        connection.destination = isDownload ? user : m_ids.front();
        connection.isOpen = m_ids.size() > 1;
    }
}

void
Hotspot::Connect(std::vector<Connection>& connections, Traffic& traffic)
{
    m_nearest.emplace(m_ids);
    for (Connection& connection : connections)
    {
        if (!connection.isOpen)
        {
            continue;
        }
        ScheduleQuickly(connection.start - Simulator::Now(), [this, &connection, &traffic] {
            const bool isDownload = Has(connection.source);
            (isDownload ? connection.source : connection.destination) =
                m_nearest->Find(isDownload ? connection.destination : connection.source);
            traffic.Add(connection);
        });
    }
}

Json
Hotspot::Describe() const
{
    Json settings;
    const auto number = ReadNodeNumber(m_names);
    settings["access_point"] = m_ids.empty() ? Json() : number ? Json(*number) : Json(m_names);
    if (!m_ids.empty())
    {
        settings["access_point_share"] = m_share;
        settings["download_share"] = m_downloadShare;
    }
    return settings;
}

} // namespace ns3::charging
