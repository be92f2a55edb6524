// SPDX-License-Identifier: GPL-2.0-only

#include "disk-radio-helper.h"

#include "ns3/disk-net-device.h"

namespace ns3::charging
{

namespace
{

bool
Ignore(Ptr<NetDevice>,
       Ptr<const Packet>,
       uint16_t,
       const Address&,
       const Address&,
       NetDevice::PacketType)
{
    return true;
}

} // namespace

DiskRadioHelper::DiskRadioHelper(const std::string& type)
    : m_device(type)
{
}

void
DiskRadioHelper::SetChannelAttribute(const std::string& name, const AttributeValue& value)
{
    m_channel.Set(name, value);
}

void
DiskRadioHelper::SetDeviceAttribute(const std::string& name, const AttributeValue& value)
{
    m_device.Set(name, value);
}

NetDeviceContainer
DiskRadioHelper::Install(const NodeContainer& nodes) const
{
    const auto channel = m_channel.Create<DiskChannel>();
    NetDeviceContainer devices;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto device = m_device.Create<DiskNetDevice>();
        device->SetAddress(Mac48Address::Allocate());
        device->SetNode(*node);
        device->SetChannel(channel);
        (*node)->AddDevice(device);
        devices.Add(device);
    }
    return devices;
}

int64_t
DiskRadioHelper::AssignStreams(const NetDeviceContainer& devices, int64_t stream)
{
    int64_t used = 0;
    for (auto next = devices.Begin(); next != devices.End(); ++next)
    {
        if (const auto device = DynamicCast<DiskNetDevice>(*next))
        {
            if (used == 0)
            {
                used += DynamicCast<DiskChannel>(device->GetChannel())->AssignStreams(stream);
            }
            used += device->AssignStreams(stream + used);
        }
    }
    return used;
}

void
DiskRadioHelper::EnablePcapInternal(std::string prefix,
                                    Ptr<NetDevice> device,
                                    bool promiscuous,
                                    bool explicitFilename)
{
    const auto radio = DynamicCast<DiskNetDevice>(device);
    if (!radio)
    {
        return; // EnablePcapAll offers every device of every node.
    }
    PcapHelper pcap;
    pcap.HookDefaultSink(
        radio,
        "Sniffer",
        pcap.CreateFile(explicitFilename ? prefix : pcap.GetFilenameFromDevice(prefix, device),
                        std::ios::out,
                        PcapHelper::DLT_EN10MB));
    if (promiscuous && !radio->IsPromiscuous())
    {
        radio->SetPromiscReceiveCallback(MakeCallback(&Ignore));
    }
}

} // namespace ns3::charging
