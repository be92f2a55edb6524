// SPDX-License-Identifier: GPL-2.0-only

#include "charging-radio-traces.h"

#include "lora-net-device.h"

#include "ns3/charging-error.h"
#include "ns3/charging-link-loss.h"
#include "ns3/charging-listener.h"
#include "ns3/llc-snap-header.h"
#include "ns3/pointer.h"
#include "ns3/wifi-mac-queue.h"
#include "ns3/wifi-mac.h"
#include "ns3/wifi-net-device.h"
#include "ns3/wifi-phy-state-helper.h"
#include "ns3/wifi-phy.h"
#include "ns3/wifi-psdu.h"
#include "ns3/wifi-remote-station-manager.h"

namespace ns3::charging
{

namespace
{

Loss
DescribeWifiLoss(WifiMacDropReason reason, const WifiFrame<>& frame)
{
    Loss loss{*frame.GetPacket(),
              reason == WIFI_MAC_DROP_REACHED_RETRY_LIMIT ? drop::MAC_RETRY_LIMIT
              : reason == WIFI_MAC_DROP_FAILED_ENQUEUE    ? drop::MAC_QUEUE_FULL
                                                          : drop::MAC_QUEUE_TIMEOUT};
    if (const auto& header = frame.GetHeader(); header.HasData() && header.GetFragmentNumber() == 0)
    {
        LlcSnapHeader llc;
        loss.linkBytes = loss.packet.PeekHeader(llc);
        loss.etherType = llc.GetType();
    }
    return loss;
}

uint64_t
FindBitRate(Ptr<NetDevice> radio)
{
    const auto wifi = DynamicCast<WifiNetDevice>(radio);
    if (!wifi)
    {
        DataRateValue rate;
        radio->GetAttribute("DataRate", rate);
        return rate.Get().GetBitRate();
    }
    WifiModeValue mode;
    if (!wifi->GetRemoteStationManager()->GetAttributeFailSafe("DataMode", mode) ||
        mode.Get().GetModulationClass() > WIFI_MOD_CLASS_OFDM)
    {
        throw ConfigError("a node can tell what sending costs only on the disk radio, or on "
                          "802.11a, b or g with ConstantRateWifiManager");
    }
    return mode.Get().GetDataRate(20);
}

} // namespace

double
GetTransmitWatts(const Node& node)
{
    for (uint32_t i = 0; i < node.GetNDevices(); ++i)
    {
        if (DynamicCast<LoraNetDevice>(node.GetDevice(i)))
        {
            return 3 * LoraModem::TX_AMPERES;
        }
    }
    return 1.14;
}

const LinkModel*
FindLinkModel(const NetDevice& device)
{
    if (const auto* disk = dynamic_cast<const DiskNetDevice*>(&device))
    {
        return disk->phy.channel ? &disk->phy.channel->GetLinks() : nullptr;
    }
    PointerValue model;
    if (const auto channel = device.GetChannel())
    {
        channel->GetAttributeFailSafe("PropagationLossModel", model);
    }
    const auto loss = DynamicCast<LinkLoss>(model.GetObject());
    return loss ? &loss->links : nullptr;
}

bool
IsBusy(const NetDevice& device)
{
    const auto* disk = dynamic_cast<const DiskNetDevice*>(&device);
    const auto* wifi = dynamic_cast<const WifiNetDevice*>(&device);
    return disk ? disk->mac.IsBusy()
                : wifi && !wifi->GetPhy()->IsStateIdle() && !wifi->GetPhy()->IsStateOff();
}

void
WatchLosses(Ptr<NetDevice> device, const LossCallback& lost)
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
            lost({*frame.packet, reason, frame.protocol});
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

bool
IsRadio(Ptr<NetDevice> device)
{
    return DynamicCast<DiskNetDevice>(device) || DynamicCast<WifiNetDevice>(device);
}

void
WatchFrames(Ptr<NetDevice> device, const std::function<void(const Frame&)>& sent)
{
    const auto unwrap = [sent](Packet packet) {
        LlcSnapHeader llc;
        packet.RemoveHeader(llc);
        sent({packet, llc.GetType()});
    };
    const auto onWifi = [unwrap](WifiConstPsduMap signal, WifiTxVector, double) {
        for (const auto& [station, aggregate] : signal)
        {
            for (const auto& frame : *aggregate)
            {
                const auto& header = frame->GetHeader();
                if (!header.HasData() || header.IsRetry() || header.GetFragmentNumber() > 0)
                {
                    continue;
                }
                if (!header.IsQosData() || !header.IsQosAmsdu())
                {
                    unwrap(*frame->GetPacket());
                }
                for (const auto& part : *frame)
                {
                    unwrap(*part.first);
                }
            }
        }
    };
    if (const auto wifi = DynamicCast<WifiNetDevice>(device))
    {
        Listen(wifi->GetPhy(), "PhyTxPsduBegin", onWifi);
    }
    else if (DynamicCast<DiskNetDevice>(device))
    {
        Listen(device, "FrameTx", [sent](const DiskFrame& frame) {
            sent({*frame.packet, frame.protocol});
        });
    }
}

void
WatchAirTime(Ptr<NetDevice> device, bool sends, const std::function<void(Time)>& spent)
{
    if (const auto wifi = DynamicCast<WifiNetDevice>(device))
    {
        Listen(wifi->GetPhy()->GetState(),
               "State",
               [sends, spent](Time, Time duration, WifiPhyState state) {
                   if (state == (sends ? WifiPhyState::TX : WifiPhyState::RX))
                   {
                       spent(duration);
                   }
               });
        if (!sends)
        { // The radio receives a preamble too, although its state is then only "busy".
            Listen(wifi->GetPhy(), "PhyRxPayloadBegin", [spent](WifiTxVector txVector, Time) {
                spent(WifiPhy::CalculatePhyPreambleAndHeaderDuration(txVector));
            });
        }
    }
    else if (DynamicCast<DiskNetDevice>(device))
    {
        Listen(device, sends ? "TxAirTime" : "RxAirTime", spent);
    }
}

Time
ExpectAirTime(Ptr<NetDevice> device, uint32_t bytes, uint32_t headerBytes)
{
    if (!IsRadio(device))
    {
        return {};
    }
    const uint64_t rate = FindBitRate(device);
    const auto disk = DynamicCast<DiskNetDevice>(device);
    const DiskTiming timing = disk ? disk->mac.timing : DiskTiming(rate);
    const auto frame = [&](uint32_t piece) {
        return timing.GetAirTime(piece + headerBytes + timing.GetFramingBytes(), rate);
    };
    const uint32_t room = device->GetMtu() - headerBytes;
    const uint32_t step = std::max(room / 8, 1U) * 8; // As IP cuts.
    const uint32_t full = bytes <= room ? 0 : (bytes - 1) / step;
    return NanoSeconds(full * frame(step) + frame(bytes - full * step));
}

} // namespace ns3::charging
