// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_NET_DEVICE_H
#define DISK_NET_DEVICE_H

#include "disk-channel.h"
#include "disk-mac.h"

#include "ns3/data-rate.h"
#include "ns3/net-device.h"
#include "ns3/traced-callback.h"

namespace ns3::charging
{

/// Takes a frame, with the address of the neighbour that sent it.
using FrameReceiver = std::function<void(const Packet&, const Address&)>;

/**
 * @ingroup charging
 * An ad hoc radio with the CSMA/CA of 802.11b, for a DiskChannel: carrier sense, backoff,
 * acknowledged unicast with retries, and a bounded queue. Its defaults are those of ns-3's wifi.
 * At 802.11g's rates and below 1 Mb/s the timing differs; see DiskTiming.
 */
class DiskNetDevice : public NetDevice
{
    // Each frame that it hears needs these and the start of the phy, so they lie together.
    uint64_t m_received{0};                              ///< Frames for this device
    uint16_t m_filteredProtocol{0};                      ///< That of the filter
    std::function<bool(const PacketStart&)> m_isUseless; ///< The filter, if there is one
    PromiscReceiveCallback m_overhear;                   ///< Takes all frames
    TracedCallback<Ptr<const Packet>> m_rxTrace;         ///< A frame is passed up
    TracedCallback<Ptr<const Packet>> m_snifferTrace;    ///< For packet captures
    TracedCallback<Time> m_rxAirTimeTrace;               ///< Receiving

  public:
    /// Signature of the Drop trace source: the payload @p packet, and the @p reason, which is
    /// "mac-queue-full", "mac-queue-timeout", "mac-retry-limit", "duty-cycle" or "battery-empty".
    typedef void (*DropTracedCallback)(Ptr<const Packet> packet, const char* reason);

    /// Signature of the LinkFailure trace source: @p neighbour has not acknowledged @p packet.
    typedef void (*LinkFailureTracedCallback)(Ptr<const Packet> packet, Mac48Address neighbour);

    /// Signature of the FrameTx trace source, which has a @p frame.
    typedef void (*FrameTracedCallback)(const DiskFrame& frame);

    /// Signature of the FrameDrop trace source, which adds the @p reason to the @p frame.
    typedef void (*FrameDropTracedCallback)(const DiskFrame& frame, const char* reason);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Attach the device to @p channel.
    void SetChannel(Ptr<DiskChannel> channel);

    /// Fix the random streams, from @p stream on.
    /// @return How many were used.
    int64_t AssignStreams(int64_t stream);

    /// @param isPowered Whether the radio works. Without power it hears nothing and sends nothing.
    void SetPowered(bool isPowered);

    /// @return Whether the device wants frames for others.
    bool IsPromiscuous() const;

    /// @internal
    /// Spare the node those broadcasts under @p protocol that @p isUseless, unless it is watched.
    void SetBroadcastFilter(uint16_t protocol, std::function<bool(const PacketStart&)> isUseless);

    /// @internal
    /// Hand the frames under @p protocol to @p receive, and spare the node the search for it.
    void SetReceiver(uint16_t protocol, FrameReceiver receive);

    /// @internal
    /// Offer each frame for this device to @p takes first, and spare the node those that it takes.
    void SetBypass(std::function<bool(const DiskFrame&)> takes);

    /// @internal
    /// @return How many frames it has received for its node, the filtered ones included.
    uint64_t CountReceived() const;

    /// For the channel: load what each broadcast reads, so that its hearers wait for the host's
    /// memory together and not in turn.
    void Prefetch() const
    {
        __builtin_prefetch(&m_received);
        __builtin_prefetch(&m_rxTrace);
        __builtin_prefetch(&phy);
        __builtin_prefetch(&phy + 1);
    }

    /// For the channel: a broadcast under @p protocol, with this @p start, has been received.
    /// @return Whether that is all, so that PassUp() need not be called.
    bool Absorb(uint16_t protocol, const PacketStart& start);

    /// For its parts: @p frame has been received.
    void PassUp(const DiskFrame& frame);

    /// For its parts: @p frame is given up for @p reason.
    void NotifyDrop(const DiskFrame& frame, DropReason reason) const;

    /// For its parts: @p frame goes on the air, in an attempt that @p isFirst or a retry.
    void NotifyAttempt(const DiskFrame& frame, bool isFirst) const;

    bool Send(Ptr<Packet> packet, const Address& destination, uint16_t protocol) override;
    bool SendFrom(Ptr<Packet> packet,
                  const Address& source,
                  const Address& destination,
                  uint16_t protocol) override;
    void SetIfIndex(uint32_t index) override;
    uint32_t GetIfIndex() const override;
    Ptr<Channel> GetChannel() const override;
    void SetAddress(Address address) override;
    Address GetAddress() const override;
    bool SetMtu(uint16_t mtu) override;
    uint16_t GetMtu() const override;
    bool IsLinkUp() const override;
    void AddLinkChangeCallback(Callback<void> callback) override;
    bool IsBroadcast() const override;
    Address GetBroadcast() const override;
    bool IsMulticast() const override;
    Address GetMulticast(Ipv4Address group) const override;
    Address GetMulticast(Ipv6Address group) const override;
    bool IsBridge() const override;
    bool IsPointToPoint() const override;
    Ptr<Node> GetNode() const override;
    void SetNode(Ptr<Node> node) override;
    bool NeedsArp() const override;
    void SetReceiveCallback(ReceiveCallback callback) override;
    void SetPromiscReceiveCallback(PromiscReceiveCallback callback) override;
    bool SupportsSendFrom() const override;

    DiskPhy phy{&m_txAirTimeTrace, &m_rxAirTimeTrace}; ///< Signals and their reception
    DiskMac mac{this, &phy};                           ///< Medium access

  protected:
    static constexpr uint64_t DEFAULT_BIT_RATE = 2000000; ///< Of the attribute DataRate

    /// Give the medium access the timing that follows from the attributes.
    virtual void Retime();

    uint16_t m_mtu{0};      ///< The largest payload
    bool m_isDot11p{false}; ///< The attribute Dot11p

  private:
    void DoDispose() override;

    /// Set the attribute Dot11p to @p isDot11p.
    void SetDot11p(bool isDot11p);

    /// @return The attribute Dot11p.
    bool IsDot11p() const;

    /// Show @p frame to a packet capture, if there is one.
    void Capture(const DiskFrame& frame) const;

    /// Set the attribute DataRate to @p rate.
    void SetDataRate(DataRate rate);

    /// @return The attribute DataRate.
    DataRate GetDataRate() const;

    /// Set the attribute BroadcastRate to @p rate.
    void SetBroadcastRate(DataRate rate);

    /// @return The rate of broadcasts that is in force.
    DataRate GetBroadcastRate() const;

    /// Set the attribute MaxDelay to @p delay.
    void SetMaxDelay(Time delay);

    /// @return The limit that is in force.
    Time GetMaxDelay() const;

    uint32_t m_ifIndex{0};               ///< The index in the node
    Mac48Address m_address;              ///< The address
    Address m_genericAddress{m_address}; ///< The same; converting it for each frame is slow
    std::function<bool(const DiskFrame&)> m_bypass;              ///< May take a frame from the node
    std::vector<std::pair<uint16_t, FrameReceiver>> m_receivers; ///< By protocol
    ReceiveCallback m_receive;                                   ///< Takes frames for this device

    TracedCallback<Ptr<const Packet>, const char*> m_dropTrace;         ///< A frame is given up
    TracedCallback<const DiskFrame&, const char*> m_frameDropTrace;     ///< Likewise
    TracedCallback<Ptr<const Packet>, Mac48Address> m_linkFailureTrace; ///< For want of an answer
    TracedCallback<const DiskFrame&> m_frameTxTrace;                    ///< A frame is first sent
    TracedCallback<Time> m_txAirTimeTrace;                              ///< Transmitting
};

/// Give @p receive the frames of the module's own @p protocol that come by @p device, of any kind.
void ReceiveFrames(Ptr<NetDevice> device, uint16_t protocol, const FrameReceiver& receive);

/// @return How many times as long a frame takes on the slowest disk radio of @p node as at 1 Mb/s;
/// 1 if none is slower.
double GetSlowdown(const Node& node);

} // namespace ns3::charging

#endif // DISK_NET_DEVICE_H
