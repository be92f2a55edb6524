// SPDX-License-Identifier: GPL-2.0-only

// What a network has measured: the sums of its stream, with the accounts.

#include "charging-network.h"

#include "ns3/charging-layer.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-node-probe.h"
#include "ns3/charging-radio-traces.h"
#include "ns3/charging-uplink.h"
#include "ns3/pay-per-forward.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ns3::charging
{

namespace
{

/// With more nodes, a series has only the range and the means of their balances.
constexpr size_t MAX_NAMED_BALANCES = 12;

double
FindMean(const std::vector<double>& values)
{
    return values.empty() ? NAN
                          : std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

std::optional<double>
IfKnown(double value)
{
    return std::isnan(value) ? std::nullopt : std::optional(value);
}

} // namespace

double
Network::FindUtility(const Entry& entry) const
{
    const double price = entry.node->GetObject<Cpu>()->GetEnergyPrice();
    if (price == 0 || !KnowsCpuEnergy(entry))
    {
        return NAN;
    }
    const NodeStatistics& node = m_totals->GetNode(entry.node->GetId());
    const double joules =
        node.cpuJoules.value_or(0) + GetTransmitWatts(*entry.node) * node.transmitTime.GetSeconds();
    return ToCredits(ledger->GetBalance(entry.node->GetId())) - price * joules;
}

std::map<std::string, double>
Network::ReadLevels() const
{
    std::map<std::string, double> levels{
        {"operator_balance", ToCredits(ledger->GetBalance(Ledger::OPERATOR))},
        {"credits_earned", 0},
        {"empty_nodes", 0}};
    std::vector<double> utilities;
    std::vector<double> earnings;
    std::vector<double> squares;
    std::map<std::string, std::vector<double>> balances;
    for (const auto& [id, entry] : nodes)
    {
        const double balance = ToCredits(ledger->GetBalance(id));
        const double earned = ToCredits(ledger->GetEarned(id));
        levels["credits_earned"] += earned;
        levels["empty_nodes"] += m_totals->GetNode(id).emptyAt ? 1 : 0;
        if (nodes.size() <= MAX_NAMED_BALANCES)
        {
            levels["balance_node_" + std::to_string(id)] = balance;
        }
        if (registry->GetMember(id).isAccessPoint)
        {
            continue; // It is the operator's.
        }
        double& lowest = levels.try_emplace("balance_lowest", balance).first->second;
        double& highest = levels.try_emplace("balance_highest", balance).first->second;
        lowest = std::min(lowest, balance);
        highest = std::max(highest, balance);
        balances[entry.behaviour.empty() ? "balance_honest" : "balance_cheats"].push_back(balance);
        utilities.push_back(FindUtility(entry));
        earnings.push_back(std::max(0.0, earned)); // A relay may pay onward before it is paid.
        squares.push_back(earnings.back() * earnings.back());
    }
    for (const auto& [group, values] : balances)
    {
        levels[group] = FindMean(values);
    }
    levels["utility"] = FindMean(utilities);
    levels["fairness"] = FindMean(squares) > 0
                             ? std::min(1.0, std::pow(FindMean(earnings), 2) / FindMean(squares))
                             : NAN;
    for (const auto& [name, read] : metrics)
    {
        levels["metric_" + name] = read();
    }
    return levels;
}

Statistics
Network::GetStatistics() const
{
    // What is not yet final goes to a copy of the totals, since the run may go on.
    const auto totals = Create<Totals>(*m_totals);
    Stream last;
    last.sinks = {totals};
    const auto lastSeries = series ? Create<Series>(*series) : nullptr;
    if (series)
    {
        last.sinks.emplace_back(lastSeries);
    }
    tracker->records.Conclude(last);
    broadcasts->Conclude(last);
    std::map<uint32_t, WorkTotals> work;
    for (const auto& [id, entry] : nodes)
    {
        work[id] = ReportOutsideWork(*entry.node, last);
    }
    Statistics statistics = totals->Take();
    statistics.operatorBalance = ledger->GetBalance(Ledger::OPERATOR);
    Usage billable;
    for (const auto& [id, entry] : nodes)
    {
        NodeStatistics& node = statistics.nodes[id];
        node.work = work[id];
        node.balance = ledger->GetBalance(id);
        node.earned = ledger->GetEarned(id);
        node.paid = node.earned - node.balance;
        node.behaviour = entry.behaviour;
        node.utility = IfKnown(FindUtility(entry));
        if (DynamicCast<PayPerForward>(entry.protocol))
        {
            node.price = entry.protocol->GetRelayPay()->perByte;
        }
        if (!entry.knewCpuEnergy || !KnowsCpuEnergy(entry))
        {
            node.cpuJoules.reset();
        }
        node.batteryJoules = entry.node->GetObject<Cpu>()->GetUsedEnergy();
        if (entry.protocol)
        {
            billable.packets += entry.protocol->GetBillable().packets;
            billable.bytes += entry.protocol->GetBillable().bytes;
            statistics.uploads->waiting += entry.node->GetObject<Uplink>()->CountWaiting();
            const Cost& cost = *devices.at(entry.device)->Find(registry->GetScheme().name);
            statistics.cpuEnergyIsDerived |= node.cpuJoules && !(cost.signMj && cost.verifyMj);
        }
        else
        {
            const auto signer = entry.node->GetObject<Signer>();
            const bool isFromTable = signer && signer->cost->signMj && signer->cost->verifyMj;
            statistics.cpuEnergyIsDerived |= node.cpuJoules.value_or(0) > 0 && !isFromTable;
        }
        for (const auto& total : node.work)
        {
            node.cpuJoules = total.second.joules ? node.cpuJoules : std::nullopt;
        }
    }
    if (networkOperator)
    {
        const Entry& first = nodes.begin()->second;
        const Usage billed = statistics.billed = networkOperator->GetBilled();
        statistics.isCharged = true;
        statistics.pricesBytes = first.protocol->PricesBytes();
        statistics.unbilled = {billable.packets - std::min(billable.packets, billed.packets),
                               billable.bytes - std::min(billable.bytes, billed.bytes)};
        statistics.reports = networkOperator->GetReportCount();
        statistics.refusedReports = networkOperator->GetRefusedCount();
    }
    if (!networkOperator || !registry->accessPoint ||
        !nodes.begin()->second.protocol->ReportsToOperator())
    {
        statistics.uploads.reset();
    }
    if (!nodes.begin()->second.node->GetObject<Membership>())
    {
        statistics.certificates.reset();
    }
    for (auto& [id, node] : statistics.nodes)
    {
        node.isAccessPoint = registry->GetMember(id).isAccessPoint;
    }
    statistics.transmitWatts = GetTransmitWatts(*nodes.begin()->second.node);
    const auto levels = ReadLevels();
    statistics.fairness = IfKnown(levels.at("fairness"));
    statistics.utility = IfKnown(levels.at("utility"));
    for (const auto& metric : metrics)
    {
        statistics.metrics[metric.first] = levels.at("metric_" + metric.first);
    }
    if (series)
    {
        statistics.series = lastSeries->Take();
        if (!statistics.GetCpuJoules())
        {
            statistics.series.erase("cpu_j");
        }
    }
    return statistics;
}

} // namespace ns3::charging
