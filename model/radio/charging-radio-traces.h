// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RADIO_TRACES_H
#define CHARGING_RADIO_TRACES_H

#include "ns3/charging-link-model.h"
#include "ns3/charging-loss.h"
#include "ns3/net-device.h"
#include "ns3/nstime.h"

#include <functional>

namespace ns3::charging
{

/// A packet that ns-3 has lost at some node.
struct Loss
{
    const Packet& packet; ///< With whichever headers it had there
    DropReason reason;    ///< Why

    uint16_t etherType{0}; ///< Of what is above the link layer, if that is known
    uint32_t linkBytes{0}; ///< What precedes that in the packet
};

/// A frame that goes on the air for the first time.
struct Frame
{
    const Packet& packet; ///< What it carries, without the link layer's headers
    uint16_t etherType;   ///< Of that
};

/// @return What the radio of @p node draws at 3 V while it sends. Unless it is LoRa, that is ns-3's
/// default of 380 mA.
double GetTransmitWatts(const Node& node);

/// @return Who hears whom on the channel of @p device; null unless that is a disk radio, or wifi
/// with a LinkLoss.
const LinkModel* FindLinkModel(const NetDevice& device);

/// @return Whether a frame would have to wait now, if @p device is a wifi or disk radio.
bool IsBusy(const NetDevice& device);

/// Gets each loss.
using LossCallback = std::function<void(const Loss&)>;

/// Give @p lost each frame that @p device gives up, as far as it is of a kind that tells.
void WatchLosses(Ptr<NetDevice> device, const LossCallback& lost);

/// @return Whether @p device is a wifi or disk radio. Others do not tell when a frame is sent.
bool IsRadio(Ptr<NetDevice> device);

/// Give @p sent each frame of the radio @p device. Of one that wifi cuts, it gets the first piece.
void WatchFrames(Ptr<NetDevice> device, const std::function<void(const Frame&)>& sent);

/// Give @p spent the air time of each signal that the wifi or disk radio @p device @p sends, or
/// else receives.
void WatchAirTime(Ptr<NetDevice> device, bool sends, const std::function<void(Time)>& spent);

/// @return How long one attempt takes @p device to send @p bytes, with @p headerBytes more in each
/// frame. It is zero unless that is a radio.
/// @throws ConfigError for wifi without a constant rate.
Time ExpectAirTime(Ptr<NetDevice> device, uint32_t bytes, uint32_t headerBytes);

} // namespace ns3::charging

#endif // CHARGING_RADIO_TRACES_H
