// SPDX-License-Identifier: GPL-2.0-only

#include "charging-loss-sources.h"

#include "ns3/arp-cache.h"
#include "ns3/arp-l3-protocol.h"
#include "ns3/charging-compat.h"
#include "ns3/charging-listener.h"
#include "ns3/charging-stack-bypass.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-l3-protocol.h"
#include "ns3/queue-disc.h"
#include "ns3/traffic-control-layer.h"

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

} // namespace

bool
IsReportedByMac(const char* reason)
{
    const std::string_view text = reason;
    return text == drop::MAC_QUEUE_FULL || text == drop::MAC_QUEUE_TIMEOUT ||
           text == drop::MAC_RETRY_LIMIT;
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
    const auto onArp = [lost](Ptr<const Packet> packet) { lost({*packet, drop::ARP}); };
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
                lost({*item->GetPacket(), drop::QUEUE_DISC});
            });
        }
        WatchLosses(device, lost);
    }
}

} // namespace ns3::charging
