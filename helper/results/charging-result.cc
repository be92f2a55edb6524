// SPDX-License-Identifier: GPL-2.0-only

#include "charging-result.h"

#include "ns3/boolean.h"
#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/uinteger.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace ns3::charging
{

namespace
{

Json
DelayPartsToJson(const TrafficStatistics& traffic)
{
    const auto mean = [count = traffic.CountDelays()](Time sum) {
        return count == 0 ? Json() : Json(ToMilliseconds(sum) / count);
    };
    const auto& [routeWait, cpuWait, cpu, network] = traffic.delayParts;
    Json json;
    json["route_wait"] = mean(routeWait);
    json["cpu_wait"] = mean(cpuWait);
    json["cpu"] = mean(cpu);
    json["network"] = mean(network);
    return json;
}

Json
TrafficToJson(const TrafficStatistics& traffic)
{
    Json json;
    json["sent"] = traffic.sent;
    json["delivered"] = traffic.delivered;
    json["in_flight"] = traffic.inFlight;
    json["dropped"] = Json::Object(traffic.dropped);
    json["delivered_by_relays"] = Json::Object();
    for (const auto& [relays, packets] : traffic.deliveredByRelays)
    {
        json["delivered_by_relays"][std::to_string(relays)] = packets;
    }
    json["mean_relays"] = traffic.GetMeanRelays();
    Json& delay = json["delay_ms"];
    delay["mean"] = traffic.GetMeanDelayMs();
    delay["p50"] = traffic.GetDelayPercentileMs(50);
    delay["p95"] = traffic.GetDelayPercentileMs(95);
    delay["max"] = traffic.GetDelayPercentileMs(100);
    json["delay_parts_ms"] = DelayPartsToJson(traffic);
    json["jitter_ms"] = traffic.GetJitterMs();
    json["sent_bytes"] = traffic.sentBytes;
    json["delivered_bytes"] = traffic.deliveredBytes;
    json["throughput_kbps"] = traffic.GetThroughputKbps();
    json["altered"] = traffic.altered;
    return json;
}

Json
HistogramToJson(const TrafficStatistics& traffic)
{
    Json bounds = Json::Array();
    Json counts = Json::Array();
    uint64_t from = 0;
    for (int64_t decade = 1; from < traffic.CountDelays(); decade *= 10)
    {
        for (int64_t bound : {decade, 2 * decade, 5 * decade})
        {
            const uint64_t to = traffic.CountDelays(MilliSeconds(bound));
            bounds.Append(bound);
            counts.Append(to - from);
            from = to;
        }
    }
    Json json;
    json["up_to_ms"] = std::move(bounds);
    json["packets"] = std::move(counts);
    return json;
}

Json
NodeToJson(uint32_t id, const NodeStatistics& node)
{
    Json json;
    json["id"] = id;
    json["signs"] = node.signs;
    json["verifies"] = node.verifies;
    json["cpu_ms"] = ToMilliseconds(node.cpuTime);
    json["balance"] = Json::Millionths(node.balance);
    json["earned"] = Json::Millionths(node.earned);
    json["paid"] = Json::Millionths(node.paid);
    json["relayed"] = node.relayed;
    json["relayed_bytes"] = node.relayedBytes;
    json["relay_cpu_ms"] = ToMilliseconds(node.relayCpuTime);
    json["control_operations"] = node.controlOperations;
    json["control_cpu_ms"] = ToMilliseconds(node.controlCpuTime);
    json["cpu_queue_max"] = node.longestQueue;
    json["cpu_longest_busy_ms"] = ToMilliseconds(node.longestBusy);
    json["saturated"] = node.IsSaturated();
    json["transmit_ms"] = ToMilliseconds(node.transmitTime);
    json["cpu_j"] = node.cpuJoules;
    if (node.batteryJoules)
    {
        json["battery_j"] = node.batteryJoules;
        json["empty_at_s"] = node.emptyAt ? Json(ToMilliseconds(*node.emptyAt) / 1e3) : Json();
    }
    if (node.isAccessPoint)
    {
        json["access_point"] = true;
    }
    if (node.utility)
    {
        json["utility"] = node.utility;
    }
    if (node.price)
    {
        json["price"] = Json::Millionths(*node.price);
    }
    if (!node.behaviour.empty())
    {
        json["behaviour"] = node.behaviour;
    }
    if (!node.refused.empty())
    {
        json["refused"] = Json::Object(node.refused);
    }
    if (node.receptions)
    {
        json["receptions"] = node.receptions;
    }
    for (const auto& [name, total] : node.work)
    {
        Json& row = json["work"][name];
        row["operations"] = total.operations;
        row["cpu_ms"] = ToMilliseconds(total.time);
        row["cpu_j"] = total.joules;
    }
    return json;
}

Json
BroadcastToJson(const BroadcastStatistics& broadcast)
{
    Json json;
    json["audience"] = broadcast.audience;
    json["receptions"] = broadcast.receptions;
    json["reach"] = broadcast.GetReach();
    json["beyond_radius"] = broadcast.beyondRadius;
    if (const auto& trust = broadcast.trust)
    {
        json["senders_met"] = trust->met;
        json["senders_trusted"] = trust->trusted;
        json["trust_mean_ms"] = trust->GetMeanWaitMs();
        json["trust_max_ms"] =
            trust->trusted > 0 ? Json(ToMilliseconds(trust->longestWait)) : Json();
    }
    json["transmissions"] = broadcast.transmissions;
    json["copies"] = broadcast.copies;
    json["refused"] = Json::Object(broadcast.refused);
    json["cpu_load_mean"] = broadcast.meanCpuLoad;
    json["cpu_load_max"] = broadcast.maxCpuLoad;
    json["senders"] = broadcast.senders;
    json["max_senders"] = broadcast.maxSenders;
    return json;
}

Json
EnergyToJson(const Statistics& statistics)
{
    Time transmitTime;
    for (const auto& entry : statistics.nodes)
    {
        transmitTime += entry.second.transmitTime;
    }
    Json json;
    json["cpu_j"] = statistics.GetCpuJoules();
    json["cpu_j_is_derived"] = statistics.cpuEnergyIsDerived;
    json["transmit_s"] = ToMilliseconds(transmitTime) / 1e3;
    json["transmit_w"] = statistics.transmitWatts;
    json["battery_j"] = statistics.GetBatteryJoules();
    json["empty_nodes"] = statistics.CountEmptyNodes();
    return json;
}

Json
UploadsToJson(const UploadStatistics& uploads)
{
    Json json;
    json["batches"] = uploads.batches;
    json["repeats"] = uploads.repeats;
    json["report_bytes"] = uploads.reportBytes;
    json["bytes_on_air"] = uploads.bytesOnAir;
    json["acknowledged"] = uploads.acknowledged;
    json["waiting"] = uploads.waiting;
    json["overflowed"] = uploads.overflowed;
    json["delay_mean_ms"] = uploads.GetMeanDelayMs();
    json["delay_max_ms"] =
        uploads.acknowledged > 0 ? Json(ToMilliseconds(uploads.longestDelay)) : Json();
    return json;
}

Json
CertificatesToJson(const CertificateStatistics& certificates)
{
    Json json;
    json["issued"] = certificates.issued;
    json["verified"] = certificates.verified;
    json["rejected"] = certificates.rejected;
    json["bytes_on_air"] = certificates.bytesOnAir;
    return json;
}

Json
BillingToJson(const Statistics& statistics)
{
    Json json;
    json["billed_packets"] = statistics.billed.packets;
    json["unbilled_packets"] = statistics.unbilled.packets;
    json["billed_bytes"] = statistics.pricesBytes ? Json(statistics.billed.bytes) : Json();
    json["unbilled_bytes"] = statistics.pricesBytes ? Json(statistics.unbilled.bytes) : Json();
    json["reports"] = statistics.reports;
    json["refused_reports"] = statistics.refusedReports;
    json["control_messages"] = statistics.controlMessages;
    return json;
}

} // namespace

std::string
ToSnakeCase(const std::string& name)
{
    std::string snake;
    for (unsigned char c : name)
    {
        if (std::isupper(c) && !snake.empty())
        {
            snake += '_';
        }
        snake += static_cast<char>(std::tolower(c));
    }
    return snake;
}

Json
ValueToJson(const AttributeValue& value, Ptr<const AttributeChecker> checker)
{
    if (const auto* real = dynamic_cast<const DoubleValue*>(&value))
    {
        return real->Get();
    }
    if (const auto* count = dynamic_cast<const UintegerValue*>(&value))
    {
        return count->Get();
    }
    if (const auto* integer = dynamic_cast<const IntegerValue*>(&value))
    {
        return integer->Get();
    }
    if (const auto* flag = dynamic_cast<const BooleanValue*>(&value))
    {
        return flag->Get();
    }
    if (const auto* time = dynamic_cast<const TimeValue*>(&value))
    {
        return ToMilliseconds(time->Get()) / 1e3;
    }
    return value.SerializeToString(checker);
}

Json
StatisticsToJson(const Statistics& statistics, const Registry& registry)
{
    Json json = TrafficToJson(statistics.total);
    json["delay_histogram"] = HistogramToJson(statistics.total);
    json["delay_percentiles_ms"] = Json::Array();
    for (uint32_t percent = 0; percent <= 100 && statistics.total.CountDelays() > 0; ++percent)
    {
        json["delay_percentiles_ms"].Append(statistics.total.GetDelayPercentileMs(percent));
    }
    json["other_dropped"] = Json::Object(statistics.otherDropped);
    json["bytes_on_air"]["data"] = statistics.dataBytesOnAir;
    json["bytes_on_air"]["other"] = statistics.otherBytesOnAir;
    json["routing"]["packets"] = statistics.routing.packets;
    json["routing"]["bytes"] = statistics.routing.bytes;
    json["overhead_bytes"] = statistics.GetOverheadBytes();
    json["billing"] = BillingToJson(statistics);
    json["energy"] = EnergyToJson(statistics);
    json["uploads"] = statistics.uploads ? UploadsToJson(*statistics.uploads) : Json();
    json["membership"] =
        statistics.certificates ? CertificatesToJson(*statistics.certificates) : Json();
    if (statistics.broadcast)
    {
        json["broadcast"] = BroadcastToJson(*statistics.broadcast);
    }
    json["operator_balance"] = Json::Millionths(statistics.operatorBalance);
    json["fairness"] = statistics.fairness;
    json["utility"] = statistics.utility;
    if (!statistics.metrics.empty())
    {
        json["metrics"] = Json::Object(statistics.metrics);
    }
    for (const auto& [name, values] : statistics.series)
    {
        json["series"][name] = Json::Array(values);
    }
    json["nodes"] = Json::Array();
    for (const auto& [id, node] : statistics.nodes)
    {
        json["nodes"].Append(NodeToJson(id, node));
    }
    const auto idOf = [&registry](Ipv4Address address) {
        return registry.Find(address) ? Json(registry.Find(address)->nodeId) : Json();
    };
    json["flows"] = Json::Array();
    for (const auto& [flow, traffic] : statistics.flows)
    {
        Json row;
        row["source"] = idOf(flow.source);
        row["destination"] = idOf(flow.destination);
        for (const auto& [key, address] : {std::pair("source_address", flow.source),
                                           std::pair("destination_address", flow.destination)})
        {
            if (!registry.Find(address))
            {
                std::ostringstream text;
                text << address;
                row[key] = text.str();
            }
        }
        row.Merge(TrafficToJson(traffic));
        json["flows"].Append(row);
    }
    return json;
}

Json
CostTableToJson(const CostTable& table)
{
    Json rows = Json::Array();
    for (const Cost& given : table.GetRows())
    {
        const Cost cost = FillInScheme(given);
        Json row;
        row["scheme"] = cost.scheme;
        for (const auto& column : GetCostColumns())
        {
            if (cost.*column.field)
            {
                row[column.name] = cost.*column.field;
            }
        }
        if (!cost.source.empty())
        {
            row["source"] = cost.source;
        }
        rows.Append(row);
    }
    return rows;
}

Json
AttributesToJson(const Object& object)
{
    Json json = Json::Object();
    for (const auto& [type, attribute] : ListAttributes(object.GetInstanceTypeId()))
    {
        if (const auto value = attribute.checker->Create();
            object.GetAttributeFailSafe(attribute.name, *value))
        {
            json[ToSnakeCase(attribute.name)] = ValueToJson(*value, attribute.checker);
        }
    }
    return json;
}

void
RequireWritable(const std::string& path)
{
    RequireNoInput(path);
    const auto folder = std::filesystem::path(path).parent_path() / ".";
    std::error_code error;
    const bool isDevice = std::filesystem::is_other(path, error); // As /dev/stdout may be.
    if ((!isDevice && access(folder.c_str(), W_OK) != 0) ||
        (access(path.c_str(), W_OK) != 0 && errno != ENOENT))
    {
        throw ConfigError("cannot write " + path + ": " + std::strerror(errno));
    }
}

void
WriteJsonFile(const std::string& path, const Json& json)
{
    namespace fs = std::filesystem;
    RequireWritable(path);
    // Renaming would replace a link, or a device such as /dev/stdout.
    std::error_code error;
    const auto status = fs::symlink_status(path, error);
    const bool inPlace = fs::exists(status) && !fs::is_regular_file(status);
    const std::string draft = inPlace ? path : path + "." + std::to_string(getpid()) + ".part";
    std::ofstream file(draft);
    if (fs::is_regular_file(status))
    {
        fs::permissions(draft, status.permissions(), error);
    }
    json.Write(file);
    file.close();
    if (!file || (!inPlace && std::rename(draft.c_str(), path.c_str()) != 0))
    {
        const std::string cause = std::strerror(errno);
        if (!inPlace)
        {
            fs::remove(draft, error);
        }
        throw ConfigError("cannot write " + path + ": " + cause);
    }
}

} // namespace ns3::charging
