// SPDX-License-Identifier: GPL-2.0-only

#include "charging-summary.h"

#include "ns3/charging-topology.h"
#include "ns3/node-list.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ns3::charging
{

namespace
{

constexpr size_t MAX_NODE_ROWS = 12;

void
PrintTraffic(std::ostream& os, const TrafficStatistics& total)
{
    os << "Packets   " << total.sent << " sent, " << total.delivered << " delivered, "
       << total.GetDropped() << " dropped, " << total.inFlight << " in flight\n";
    for (const auto& [reason, count] : total.dropped)
    {
        os << "          " << count << " dropped: " << reason << "\n";
    }
    if (total.altered > 0)
    {
        os << "          " << total.altered << " delivered with an altered payload\n";
    }
    if (total.delivered > 0)
    {
        os << "Relays    " << total.GetMeanRelays().value_or(0) << " on average\n"
           << "Delay     " << total.GetMeanDelayMs().value_or(0) << " ms on average, median "
           << total.GetDelayPercentileMs(50).value_or(0) << ", 95% "
           << total.GetDelayPercentileMs(95).value_or(0) << ", longest "
           << total.GetDelayPercentileMs(100).value_or(0) << "\n";
    }
}

void
PrintBroadcast(std::ostream& os, const BroadcastStatistics& broadcast)
{
    if (const auto reach = broadcast.GetReach())
    {
        os << "Reach     " << 100 * *reach << "%: " << broadcast.receptions << " receptions of "
           << broadcast.audience << " that were due\n";
    }
    else
    {
        os << "Reach     unknown: the senders were absent or alone\n";
    }
    if (broadcast.beyondRadius > 0)
    {
        os << "          " << broadcast.beyondRadius << " more receptions beyond the radius\n";
    }
    for (const auto& [reason, count] : broadcast.refused)
    {
        os << "          " << count << " copies refused: " << reason << "\n";
    }
    if (const auto& trust = broadcast.trust)
    {
        os << "Trust     " << trust->trusted << " of " << trust->met << " new senders";
        if (trust->trusted > 0)
        {
            os << ", after " << trust->GetMeanWaitMs().value_or(0) << " ms on average and at most "
               << ToMilliseconds(trust->longestWait);
        }
        os << "\n";
    }
    if (broadcast.maxSenders)
    {
        os << "CPU load  " << 100 * broadcast.meanCpuLoad << "% on average, at most "
           << 100 * broadcast.maxCpuLoad << "%\n"
           << "Density   a node has " << broadcast.senders
           << " senders to follow, and the slowest CPU keeps up with " << *broadcast.maxSenders
           << "\n";
    }
}

void
PrintRouting(std::ostream& os, const Statistics& statistics)
{
    WorkTotals sums;
    for (const auto& entry : statistics.nodes)
    {
        for (const auto& [name, total] : entry.second.work)
        {
            sums[name].operations += total.operations;
            sums[name].time += total.time;
        }
    }
    const WorkTotal& signing = sums[label::ROUTE_SIGN];
    const WorkTotal& verifying = sums[label::ROUTE_VERIFY];
    if (signing.operations == 0)
    {
        return;
    }
    os << "Routing   " << signing.operations << " signatures and " << verifying.operations
       << " verifications took " << ToMilliseconds(signing.time + verifying.time) << " ms\n";
    for (const auto& [reason, count] : statistics.otherDropped)
    {
        os << "          " << count << " messages dropped: " << reason << "\n";
    }
}

std::string
NameNode(uint32_t id)
{
    const auto topology = Topology::Of(*NodeList::GetNode(id));
    return topology ? "  " + topology->GetSite(id).name : "";
}

void
PrintNodes(std::ostream& os, const Statistics& statistics)
{
    std::vector<std::pair<uint32_t, NodeStatistics>> rows(statistics.nodes.begin(),
                                                          statistics.nodes.end());
    if (rows.size() > MAX_NODE_ROWS)
    {
        os << "\nThe " << MAX_NODE_ROWS << " busiest of " << rows.size() << " nodes:";
        std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
            return a.second.cpuTime > b.second.cpuTime;
        });
        rows.resize(MAX_NODE_ROWS);
    }
    os << "\n    Node     Signs  Verifies      CPU (ms)  Longest queue  Balance (credits)\n";
    for (const auto& [id, node] : rows)
    {
        os << std::setw(8) << id << std::setw(10) << node.signs << std::setw(10) << node.verifies
           << std::setw(14) << ToMilliseconds(node.cpuTime) << std::setw(15) << node.longestQueue
           << std::setw(19) << ToCredits(node.balance) << NameNode(id)
           << (node.behaviour.empty() ? "" : "  " + node.behaviour) << "\n";
    }
    os << "Operator" << std::setw(68) << ToCredits(statistics.operatorBalance) << "\n";
}

void
PrintSaturation(std::ostream& os, const Statistics& statistics)
{
    const auto& nodes = statistics.nodes;
    const auto count = std::count_if(nodes.begin(), nodes.end(), [](const auto& entry) {
        return entry.second.IsSaturated();
    });
    const auto worst =
        std::max_element(nodes.begin(), nodes.end(), [](const auto& a, const auto& b) {
            return a.second.longestBusy < b.second.longestBusy;
        });
    if (count > 0)
    {
        os << "CPU       saturated on " << count << (count == 1 ? " node" : " nodes") << ": node "
           << worst->first << " worked for " << worst->second.longestBusy.GetSeconds()
           << " s without a pause\n";
    }
}

void
PrintQuality(std::ostream& os, const ServiceQuality& quality)
{
    if (const auto& trips = quality.roundTrips; trips && trips->count > 0)
    {
        os << "Echoes    " << trips->count << " came back, in " << trips->meanMs
           << " ms on average, from " << trips->minMs << " to " << trips->maxMs << "\n";
    }
    if (const auto& voice = quality.voice)
    {
        os << "Voice     " << voice->lost << " lost, " << voice->late << " later than "
           << voice->budgetMs << " ms, jitter " << voice->jitterMs.value_or(0) << " ms\n";
    }
    if (quality.goodputKbps)
    {
        os << "Goodput   " << *quality.goodputKbps << " kb/s\n";
    }
}

void
PrintDeployment(std::ostream& os, const Statistics& statistics)
{
    if (const auto& uploads = statistics.uploads)
    {
        os << "Uploads   " << uploads->acknowledged << " reports acknowledged after "
           << uploads->GetMeanDelayMs().value_or(0) << " ms on average, " << uploads->waiting
           << " waiting, " << uploads->overflowed << " lost; " << uploads->bytesOnAir
           << " bytes on air\n";
    }
    if (const auto& certificates = statistics.certificates)
    {
        os << "Members   " << certificates->issued << " certificates issued, "
           << certificates->verified << " verified; " << certificates->bytesOnAir
           << " bytes on air\n";
    }
    if (const auto joules = statistics.GetCpuJoules(); joules.value_or(0) > 0)
    {
        os << "Energy    " << *joules << " J for the CPUs"
           << (statistics.cpuEnergyIsDerived ? ", derived from time" : "") << "\n";
    }
    if (const auto joules = statistics.GetBatteryJoules())
    {
        os << "Batteries " << *joules << " J used, " << statistics.CountEmptyNodes()
           << " ran empty\n";
    }
}

} // namespace

void
PrintSummary(std::ostream& os, const Statistics& statistics, const ServiceQuality& quality)
{
    std::ostringstream text;
    text << std::fixed << std::setprecision(2);
    PrintTraffic(text, statistics.total);
    if (statistics.broadcast)
    {
        PrintBroadcast(text, *statistics.broadcast);
    }
    PrintRouting(text, statistics);
    PrintQuality(text, quality);
    PrintSaturation(text, statistics);
    PrintDeployment(text, statistics);
    for (const auto& [name, value] : statistics.metrics)
    {
        text << "Metric    " << name << " is " << value << "\n";
    }
    if (statistics.isCharged)
    {
        text << "Billing   " << statistics.billed.packets << " packets billed, "
             << statistics.unbilled.packets << " unbilled\n";
        if (statistics.utility)
        {
            text << "Utility   " << *statistics.utility << " credits for the mean node\n";
        }
        PrintNodes(text, statistics);
    }
    os << text.str();
}

} // namespace ns3::charging
