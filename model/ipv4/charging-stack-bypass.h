// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_STACK_BYPASS_H
#define CHARGING_STACK_BYPASS_H

#include "ns3/disk-aodv-shortcuts.h"
#include "ns3/ipv4-interface-container.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-routing-protocol.h"
#include "ns3/traced-callback.h"

#include <memory>
#include <optional>

namespace ns3::charging
{

class Layer;

/**
 * @internal
 * Carries a packet in transit from a disk radio to the node's routing and back, without ns-3's
 * node, traffic control, IP and ARP in between, and AODV's requests likewise. It does to the packet
 * what they would, but their trace sources and logs stay silent. So only a scenario that runs no
 * code of a user's has it.
 */
class StackBypass : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Give one to each node of @p interfaces. These must be disk radios with consecutive
    /// addresses, which know each other's link addresses.
    static void Install(const Ipv4InterfaceContainer& interfaces);

  private:
    /// The nodes of the network.
    struct Directory
    {
        uint32_t first;                     ///< The lowest IP address
        std::vector<Address> linkAddresses; ///< From that one on

        /// @return The link address for the IP @p address, or null.
        const Address* Find(uint32_t address) const;
    };

    void DoDispose() override;

    /// Route @p frame if it is for another node and may go on.
    /// @return Whether it was; if not, IP must take it.
    bool Receive(const Packet& frame);

    /// Give the broadcast @p frame to AODV if it is a request that nothing else must see.
    /// @return Whether it was.
    bool ReceiveBroadcast(const Packet& frame);

    /// Send @p packet, which came under @p header, along @p route.
    void Forward(Ptr<Ipv4Route> route, Ptr<const Packet> packet, const Ipv4Header& header);

    std::shared_ptr<const Directory> m_directory; ///< The same for all nodes
    Ptr<Ipv4> m_ipv4;                             ///< The node's IP layer
    Ptr<Ipv4RoutingProtocol> m_routing;           ///< Its routing, from the first packet on
    std::optional<AodvInlet> m_aodv;              ///< From the first broadcast on
    const Layer* m_layer{nullptr};                ///< Likewise, if the node has one
    Ptr<NetDevice> m_radio;                       ///< Its radio
    Ptr<Ipv4Interface> m_interface;               ///< Its interface
    uint32_t m_index{0};                          ///< The index of that
    uint32_t m_address{0};                        ///< And its address
    Ipv4RoutingProtocol::UnicastForwardCallback m_forward; ///< Calls Forward()
    Ipv4RoutingProtocol::ErrorCallback m_error;            ///< Reports a drop
    TracedCallback<const Ipv4Header&, Ptr<const Packet>, uint32_t> m_forwardTrace; ///< As IP's
    TracedCallback<Ptr<const Packet>, const char*> m_dropTrace; ///< Routing refuses a packet
};

} // namespace ns3::charging

#endif // CHARGING_STACK_BYPASS_H
