// SPDX-License-Identifier: GPL-2.0-only

#include "charging-loss-sources.h"

#include "ns3/arp-cache.h"
#include "ns3/arp-l3-protocol.h"
#include "ns3/charging-compat.h"
#include "ns3/charging-drop-reason.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-stack-bypass.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/llc-snap-header.h"
#include "ns3/pointer.h"
#include "ns3/queue-disc.h"
#include "ns3/traffic-control-layer.h"
#include "ns3/wifi-mac-queue.h"
#include "ns3/wifi-mac.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy-state-helper.h"
#include "ns3/wifi-phy.h"

#include <string_view>

namespace ns3::charging
{

namespace
{

DropReason
NameIpsReason(Ipv4L3Protocol::DropReason reason)
{
    return reason == Ipv4L3Protocol::DROP_TTL_EXPIRED        ? drop::TTL_EXPIRED
           : reason == Ipv4L3Protocol::DROP_BAD_CHECKSUM     ? drop::BAD_CHECKSUM
           : reason == Ipv4L3Protocol::DROP_INTERFACE_DOWN   ? drop::INTERFACE_DOWN
           : reason == Ipv4L3Protocol::DROP_FRAGMENT_TIMEOUT ? drop::REASSEMBLY_TIMEOUT
                                                             : drop::NO_ROUTE;
}

Loss
DescribeWifiLoss(WifiMacDropReason reason, const WifiFrame<>& frame)
{
    const Packet& packet = *frame.GetPacket();
    if (reason == WIFI_MAC_DROP_REACHED_RETRY_LIMIT)
    {
        return {packet, drop::MAC_RETRY_LIMIT};
    }
    Loss loss{packet,
              reason == WIFI_MAC_DROP_FAILED_ENQUEUE ? drop::MAC_QUEUE_FULL
                                                     : drop::MAC_QUEUE_TIMEOUT};
    if (const auto& header = frame.GetHeader();
        header.HasData() && !header.IsRetry() && header.GetFragmentNumber() == 0)
    {
        LlcSnapHeader llc;
        loss.unsentBytes = packet.GetSize() - packet.PeekHeader(llc);
        loss.etherType = llc.GetType();
    }
    return loss;
}

void
WatchDevice(Ptr<NetDevice> device, const LossCallback& lost)
{
    const auto loseAs = [&lost](DropReason reason) {
        return MakeListener([lost, reason](Ptr<const Packet> packet) { lost({*packet, reason}); });
    };
    if (const auto wifi = DynamicCast<WifiNetDevice>(device))
    {
        Listen(wifi->GetMac(),
               "DroppedMpdu",
               [lost](WifiMacDropReason reason, Ptr<const WifiFrame<>> frame) {
                   lost(DescribeWifiLoss(reason, *frame));
               });
    }
    else if (DynamicCast<DiskNetDevice>(device))
    {
        Listen(device, "FrameDrop", [lost](const DiskFrame& frame, const char* reason) {
            lost({*frame.packet,
                  reason,
                  frame.wasSent ? 0 : frame.packet->GetSize(),
                  frame.protocol});
        });
    }
    else
    { // Other devices share these names by convention, and each has only some of them.
        if (PointerValue queue; device->GetAttributeFailSafe("TxQueue", queue) && queue.GetObject())
        {
            queue.GetObject()->TraceConnectWithoutContext("Drop", loseAs(drop::MAC_QUEUE_FULL));
        }
        device->TraceConnectWithoutContext("PhyRxDrop", loseAs(drop::LINK_ERROR));
        device->TraceConnectWithoutContext("PhyTxDrop", loseAs(drop::LINK_ERROR));
    }
}

} // namespace

bool
IsReportedByMac(const char* reason)
{
    const std::string_view text = reason;
    return text == drop::MAC_QUEUE_FULL || text == drop::MAC_QUEUE_TIMEOUT ||
           text == drop::MAC_RETRY_LIMIT;
}

void
WatchAirTime(Ptr<Node> node, const Callback<void, Time>& transmitted)
{
    for (uint32_t i = 0; i < node->GetNDevices(); ++i)
    {
        if (const auto wifi = DynamicCast<WifiNetDevice>(node->GetDevice(i)))
        {
            Listen(wifi->GetPhy()->GetState(),
                   "State",
                   [transmitted](Time, Time duration, WifiPhyState state) {
                       if (state == WifiPhyState::TX)
                       {
                           transmitted(duration);
                       }
                   });
        }
        else if (DynamicCast<DiskNetDevice>(node->GetDevice(i)))
        {
            node->GetDevice(i)->TraceConnectWithoutContext("TxAirTime", transmitted);
        }
    }
}

void
WatchLosses(Ptr<Node> node, const LossCallback& lost)
{
    const auto ipv4 = node->GetObject<Ipv4L3Protocol>();
    Listen(ipv4,
           "Drop",
           [lost](const Ipv4Header&,
                  Ptr<const Packet> packet,
                  Ipv4L3Protocol::DropReason reason,
                  Ptr<Ipv4>,
                  uint32_t) { lost({*packet, NameIpsReason(reason)}); });
    const auto onArp = [lost](Ptr<const Packet> packet) {
        constexpr uint32_t ipHeaderBytes = 20; // ARP also reports what is left of its own messages.
        const uint32_t bytes = packet->GetSize();
        lost({*packet, drop::ARP, bytes < ipHeaderBytes ? 0 : bytes, Ipv4L3Protocol::PROT_NUMBER});
    };
    Listen(node->GetObject<ArpL3Protocol>(), "Drop", onArp);
    if (const auto bypass = node->GetObject<StackBypass>())
    {
        Listen(bypass, "Drop", [lost](Ptr<const Packet> packet, const char* reason) {
            lost({*packet, reason});
        });
    }
    for (uint32_t i = 0; i < ipv4->GetNInterfaces(); ++i)
    {
        if (const auto cache = ipv4->GetInterface(i)->GetArpCache())
        {
            Listen(cache, "Drop", onArp);
        }
        const auto device = ipv4->GetNetDevice(i);
        if (const auto queue =
                node->GetObject<TrafficControlLayer>()->GetRootQueueDiscOnDevice(device))
        {
            Listen(queue, "Drop", [lost](Ptr<const QueueDiscItem> item) {
                lost({*item->GetPacket(), drop::QUEUE_DISC, item->GetSize(), item->GetProtocol()});
            });
        }
        WatchDevice(device, lost);
    }
}

} // namespace ns3::charging
