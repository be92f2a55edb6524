// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_RADIO_HELPER_H
#define DISK_RADIO_HELPER_H

#include "ns3/net-device-container.h"
#include "ns3/node-container.h"
#include "ns3/object-factory.h"
#include "ns3/trace-helper.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Gives nodes a DiskNetDevice each, on one DiskChannel. Captures show frames as Ethernet.
 * The nodes of a Topology get its links.
 */
class DiskRadioHelper : public PcapHelperForDevice
{
  public:
    /// @param type That of the devices: "ns3::charging::DiskNetDevice", or
    /// "ns3::charging::LoraNetDevice".
    explicit DiskRadioHelper(const std::string& type);
    DiskRadioHelper() = default;

    /// Set the attribute @p name of the channels made from now on to @p value.
    void SetChannelAttribute(const std::string& name, const AttributeValue& value);

    /// Set the attribute @p name of the devices made from now on to @p value.
    void SetDeviceAttribute(const std::string& name, const AttributeValue& value);

    /// @return Devices for @p nodes on a new channel. The nodes need a mobility model to run.
    NetDeviceContainer Install(const NodeContainer& nodes) const;

    /// Fix the random streams of the @p devices from one Install(), from @p stream on.
    /// @return How many were used.
    static int64_t AssignStreams(const NetDeviceContainer& devices, int64_t stream);

  private:
    void EnablePcapInternal(std::string prefix,
                            Ptr<NetDevice> device,
                            bool promiscuous,
                            bool explicitFilename) override;

    ObjectFactory m_channel{"ns3::charging::DiskChannel"};  ///< Makes channels
    ObjectFactory m_device{"ns3::charging::DiskNetDevice"}; ///< Makes devices
};

} // namespace ns3::charging

#endif // DISK_RADIO_HELPER_H
