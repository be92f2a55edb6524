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

/// Gives the traces of ns-3, whose signatures all differ, one form.
struct Adapter : SimpleRefCount<Adapter>
{
    explicit Adapter(const LossCallback& callback)
        : lost(callback)
    {
    }

    void OnIp(const Ipv4Header&,
              Ptr<const Packet> packet,
              Ipv4L3Protocol::DropReason reason,
              Ptr<Ipv4>,
              uint32_t) const
    {
        switch (reason)
        {
        case Ipv4L3Protocol::DROP_TTL_EXPIRED:
            return lost(packet, drop::TTL_EXPIRED);
        case Ipv4L3Protocol::DROP_BAD_CHECKSUM:
            return lost(packet, drop::BAD_CHECKSUM);
        case Ipv4L3Protocol::DROP_INTERFACE_DOWN:
            return lost(packet, drop::INTERFACE_DOWN);
        case Ipv4L3Protocol::DROP_FRAGMENT_TIMEOUT:
            return lost(packet, drop::REASSEMBLY_TIMEOUT);
        default:
            return lost(packet, drop::NO_ROUTE);
        }
    }

    void OnWifi(WifiMacDropReason reason, Ptr<const WifiFrame<>> frame) const
    {
        switch (reason)
        {
        case WIFI_MAC_DROP_FAILED_ENQUEUE:
            return OnQueueFull(frame->GetPacket());
        case WIFI_MAC_DROP_REACHED_RETRY_LIMIT:
            return OnRetryLimit(frame->GetPacket());
        default:
            return lost(frame->GetPacket(), drop::MAC_QUEUE_TIMEOUT);
        }
    }

    void OnArp(Ptr<const Packet> packet) const
    {
        lost(packet, drop::ARP);
    }

    void OnQueueDisc(Ptr<const QueueDiscItem> item) const
    {
        lost(item->GetPacket(), drop::QUEUE_DISC);
    }

    void OnQueueFull(Ptr<const Packet> packet) const
    {
        lost(packet, drop::MAC_QUEUE_FULL);
    }

    void OnRetryLimit(Ptr<const Packet> packet) const
    {
        lost(packet, drop::MAC_RETRY_LIMIT);
    }

    void OnLinkError(Ptr<const Packet> packet) const
    {
        lost(packet, drop::LINK_ERROR);
    }

    LossCallback lost;
};

void
WatchDevice(Ptr<NetDevice> device, Ptr<Adapter> adapter)
{
    if (const auto wifi = DynamicCast<WifiNetDevice>(device))
    {
        Connect(wifi->GetMac(), "DroppedMpdu", MakeListener(&Adapter::OnWifi, adapter));
        return;
    }
    if (DynamicCast<DiskNetDevice>(device))
    {
        Connect(device, "Drop", adapter->lost);
        return;
    }
    // Other devices share these names by convention, and each has only some of them.
    if (PointerValue queue; device->GetAttributeFailSafe("TxQueue", queue) && queue.GetObject())
    {
        queue.GetObject()->TraceConnectWithoutContext("Drop",
                                                      MakeListener(&Adapter::OnQueueFull, adapter));
    }
    device->TraceConnectWithoutContext("PhyRxDrop", MakeListener(&Adapter::OnLinkError, adapter));
    device->TraceConnectWithoutContext("PhyTxDrop", MakeListener(&Adapter::OnLinkError, adapter));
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
            Connect(wifi->GetPhy()->GetState(),
                    "State",
                    MakeListener([transmitted](Time, Time duration, WifiPhyState state) {
                        if (state == WifiPhyState::TX)
                        {
                            transmitted(duration);
                        }
                    }));
        }
        else if (DynamicCast<DiskNetDevice>(node->GetDevice(i)))
        {
            Connect(node->GetDevice(i), "TxAirTime", transmitted);
        }
    }
}

void
Connect(Ptr<Object> object, const std::string& source, const CallbackBase& callback)
{
    const bool connected = object->TraceConnectWithoutContext(source, callback);
    NS_ABORT_MSG_UNLESS(connected,
                        object->GetInstanceTypeId() << " has no trace source " << source);
}

void
WatchLosses(Ptr<Node> node, const LossCallback& lost)
{
    const auto adapter = Create<Adapter>(lost);
    const auto ipv4 = node->GetObject<Ipv4L3Protocol>();
    Connect(ipv4, "Drop", MakeListener(&Adapter::OnIp, adapter));
    Connect(node->GetObject<ArpL3Protocol>(), "Drop", MakeListener(&Adapter::OnArp, adapter));
    if (const auto bypass = node->GetObject<StackBypass>())
    {
        Connect(bypass, "Drop", lost);
    }
    for (uint32_t i = 0; i < ipv4->GetNInterfaces(); ++i)
    {
        if (const auto cache = ipv4->GetInterface(i)->GetArpCache())
        {
            Connect(cache, "Drop", MakeListener(&Adapter::OnArp, adapter));
        }
        const auto device = ipv4->GetNetDevice(i);
        if (const auto queue =
                node->GetObject<TrafficControlLayer>()->GetRootQueueDiscOnDevice(device))
        {
            Connect(queue, "Drop", MakeListener(&Adapter::OnQueueDisc, adapter));
        }
        WatchDevice(device, adapter);
    }
}

} // namespace ns3::charging
