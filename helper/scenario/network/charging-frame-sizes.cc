// SPDX-License-Identifier: GPL-2.0-only

#include "charging-frame-sizes.h"

#include "ns3/charging-broadcaster.h"
#include "ns3/charging-bundle-policy.h"
#include "ns3/charging-hash-chain-policy.h"
#include "ns3/charging-header.h"
#include "ns3/charging-k-time-policy.h"
#include "ns3/charging-message-splitter.h"
#include "ns3/charging-network-builder.h"
#include "ns3/charging-statistics.h"
#include "ns3/disk-channel.h"
#include "ns3/disk-timing.h"
#include "ns3/double.h"
#include "ns3/ipv4-header.h"
#include "ns3/scp-header.h"
#include "ns3/tcp-header.h"
#include "ns3/tcp-option-ts.h"
#include "ns3/tcp-socket.h"
#include "ns3/udp-header.h"

namespace ns3::charging
{

namespace
{

template <typename Value>
auto
GetInitialValue(const TypeId& type, const std::string& attribute)
{
    TypeId::AttributeInformation information;
    type.LookupAttributeByName(attribute, &information);
    return DynamicCast<const Value>(information.initialValue)->Get();
}

/// A frame takes the preamble and the time of its bits. The gaps go with each acknowledged one.
Json
DescribeStandard(const std::vector<double>& ratesMbps, Nanos preamble, uint32_t extraBits)
{
    const DiskTiming timing(static_cast<uint64_t>(1e6 * ratesMbps.front()));
    Json json;
    json["rates_mbps"] = Json::Array(ratesMbps);
    json["preamble_ms"] = preamble / 1e6;
    json["extra_bits"] = extraBits;
    json["gaps_ms"] = (timing.difs + timing.sifs + timing.slot * timing.minWindow / 2.0) / 1e6;
    return json;
}

} // namespace

Json
DescribeFrames()
{
    TcpHeader tcp;
    tcp.AppendOption(CreateObject<TcpOptionTS>());

    std::vector<double> ofdmRates;
    ofdmRates.reserve(dot11g::RATES.size());
    for (const uint64_t rate : dot11g::RATES)
    {
        ofdmRates.push_back(rate / 1e6);
    }

    Json json;
    Json& bytes = json["bytes"];
    bytes["framing"] = dot11b::FRAMING_BYTES;
    bytes["ack"] = dot11b::ACK_BYTES;
    bytes["ip"] = Ipv4Header().GetSerializedSize();
    bytes["udp"] = UdpHeader().GetSerializedSize();
    bytes["tcp"] = tcp.GetSerializedSize();
    bytes["scp"] = ChargingHeader().GetSerializedSize() + ScpHeader().GetSerializedSize();
    bytes["bundle_hash"] = BundlePolicy::HASH_BYTES;
    bytes["chain_link"] = HashChainPolicy::LINK_BYTES;
    bytes["k_time_key"] = KTimePolicy::KEY_BYTES;
    bytes["broadcast_signed"] = Broadcaster::SIGNED_HEADER_BYTES;
    bytes["broadcast"] = Broadcaster::HEADER_BYTES;
    bytes["piece"] = MessageSplitter::PIECE_HEADER_BYTES;
    json["dsss"] = DescribeStandard(LINK_RATES_MBPS, dot11b::PREAMBLE, 0);
    json["ofdm"] = // On average, half of the last symbol is padding.
        DescribeStandard(ofdmRates,
                         dot11g::PREAMBLE + dot11g::SIGNAL_EXTENSION + dot11g::SYMBOL / 2,
                         dot11g::EXTRA_BITS);
    json["sense_factor"] = GetInitialValue<DoubleValue>(DiskChannel::GetTypeId(), "SenseFactor");
    json["flood_jitter_ms"] =
        ToMilliseconds(GetInitialValue<TimeValue>(Broadcaster::GetTypeId(), "FloodJitter"));
    json["delayed_ack_ms"] =
        ToMilliseconds(GetInitialValue<TimeValue>(TcpSocket::GetTypeId(), "DelAckTimeout"));
    return json;
}

} // namespace ns3::charging
