// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_LAYER_H
#define CHARGING_LAYER_H

#include "charging-transit.h"

#include "ns3/charging-behaviour.h"
#include "ns3/charging-host.h"
#include "ns3/charging-pipeline.h"
#include "ns3/charging-router.h"
#include "ns3/ip-l4-protocol.h"
#include "ns3/node.h"
#include "ns3/traced-value.h"

#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Puts a charging protocol between a node's transport protocols and IPv4, on an unpatched stack.
 *
 * The layer moves packets: it takes them from UDP and TCP, from the RoutingHook and from IP, waits
 * for routes, reassembles and queues for the CPU. A Pipeline decides what becomes of them.
 * Without a protocol it only passes them on, so that an uncharged run is measured in the same way.
 */
class Layer : public IpL4Protocol, public Host
{
  public:
    static constexpr uint8_t PROT_NUMBER = 253; ///< Set aside for experiments by RFC 3692

    /// The UDP ports of DSDV, RIP, AODV and OLSR, which are never charged.
    static constexpr std::array<uint16_t, 4> ROUTING_PORTS{269, 520, 654, 698};

    /// What the layer does with a segment.
    enum class Treatment
    {
        IGNORED, ///< Routing control: neither counted nor charged
        FREE,    ///< Counted only
        CHARGED  ///< Counted and charged
    };

    /// Signature of the Tx and Rx trace sources: a UDP or TCP @p segment, and a @p header with its
    /// addresses, its protocol and, on arrival, its TTL.
    typedef void (*SegmentTracedCallback)(Ptr<const Packet> segment, const Ipv4Header& header);

    /// Signature of the Drop trace source: a @p packet, with or without its charging headers, and a
    /// @p reason such as "bad-signature".
    typedef void (*DropTracedCallback)(Ptr<const Packet> packet, const char* reason);

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    Layer();
    ~Layer() override;

    /// Give it what a protocol needs when that is attached: the node's @p cpu, and the @p slowdown
    /// of its link.
    void SetHardware(Ptr<Cpu> cpu, double slowdown);

    /// Hook into the stack of @p node, which has this layer and is in @p registry. The @p protocol
    /// has this layer as its host, or is null.
    void Attach(Ptr<Node> node, Ptr<const Registry> registry, Ptr<Protocol> protocol);

    /// Let UDP and TCP traffic from or to @p port pass uncharged and uncounted.
    void ExemptPort(uint16_t port);

    /// @param isPresent Whether the node is there. If not, it sends and takes in nothing.
    void SetPresent(bool isPresent);

    /// Keep the node out of the network until its time to join has come.
    void AwaitJoining();

    /// @return How the node behaves.
    Behaviour& GetBehaviour() const;

    /// @param behaviour How the node behaves from now on.
    void SetBehaviour(Ptr<Behaviour> behaviour);

    /// @return @p route, or the one that keeps @p datagram on its path; null if it was dropped.
    Ptr<Ipv4Route> Steer(const Datagram& datagram, Ptr<Ipv4Route> route);

    /// @return The treatment of a @p segment of @p ipProtocol.
    Treatment Classify(uint8_t ipProtocol, const Packet& segment) const;

    /// Queue the data @p packet under @p header and @p first for checks, then call @p accepted.
    void Verify(Ptr<Packet> packet,
                const Ipv4Header& header,
                ChargingHeader first,
                Pipeline::Accepted accepted);

    /// Report that @p segment, under @p header, enters the network at this node.
    void NotifyEntry(Ptr<const Packet> segment, const Ipv4Header& header);

    /// Report that @p segment, under @p header, leaves the network at this node.
    void NotifyExit(Ptr<const Packet> segment, const Ipv4Header& header);

    /// Report that @p segment has @p waited for a route, and now has one.
    void NotifyRouteWait(Ptr<const Packet> segment, Time waited);

    /// @return @p datagram as a packet, or null if it was dropped for its size.
    Ptr<Packet> Assemble(const Datagram& datagram);

    /// @return Whether a packet with @p header that came in on @p device must go through Relay().
    bool WantsToRelay(const Ipv4Header& header, Ptr<const NetDevice> device) const;

    /// Check @p packet, and go on with its @p passage if it passes.
    void Relay(Ptr<const Packet> packet, const Ptr<Passage>& passage);

    /// @return Whether @p address is one of this node's.
    bool Owns(Ipv4Address address) const;

    Cpu& GetCpu() const override;
    bool IsPresent() const override;
    double GetSlowdown() const override;
    double ExpectPassingJoules(const Datagram& datagram) const override;
    void SendMessage(Ptr<Packet> message, Ipv4Address destination) override;
    void SendToNeighbour(Ptr<Packet> message, Ipv4Address neighbour) override;
    Path FindPath(Ipv4Address destination) override;
    void Drop(Ptr<const Packet> packet, DropReason reason) override;

    int GetProtocolNumber() const override;
    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv4Header& header,
                     Ptr<Ipv4Interface> interface) override;
    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv6Header& header,
                     Ptr<Ipv6Interface> interface) override;
    void SetDownTarget(DownTargetCallback target) override;
    void SetDownTarget6(DownTargetCallback6 target) override;
    DownTargetCallback GetDownTarget() const override;
    DownTargetCallback6 GetDownTarget6() const override;

    std::function<void()> onNewPart; ///< Hears when an object is aggregated to the node

  private:
    void NotifyNewAggregate() override;
    void DoInitialize() override;
    void DoDispose() override;

    /// Let the parts whose messages bypass it follow the node's presence and behaviour.
    void UpdateParts();

    /// Send @p message to @p destination, by @p route unless that is null.
    void Post(Ptr<Packet> message, Ipv4Address destination, Ptr<Ipv4Route> route);

    /// The down target of UDP and TCP.
    void Send(Ptr<Packet> segment,
              Ipv4Address source,
              Ipv4Address destination,
              uint8_t ipProtocol,
              Ptr<Ipv4Route> route);

    /// Spend any fixed cost of @p packet, in so many @p pieces, and then take the @p next step.
    template <typename Step>
    void Handle(Ptr<const Packet> packet, Step next, uint32_t pieces = 1);

    /// @return The device that has the node's first address.
    Ptr<NetDevice> GetDevice() const;

    /// @return The fragments in which that sends so many @p bytes above IP.
    uint32_t CountPieces(uint32_t bytes) const;

    /// As the access point, send @p datagram, which came under @p header, on to its destination.
    void SendDown(const Datagram& datagram, const Ipv4Header& header);

    /// Hand @p datagram, which came under @p header through @p interface, to UDP or TCP.
    void Deliver(const Datagram& datagram, Ipv4Header header, Ptr<Ipv4Interface> interface);

    Ptr<Ipv4> m_ipv4;                                      ///< The node's IP layer
    const NetDevice* m_loopback{nullptr};                  ///< Its loopback device
    Ptr<Cpu> m_cpu;                                        ///< The node's processor
    Ptr<const Registry> m_registry;                        ///< The members
    const Member* m_self{nullptr};                         ///< This node
    Ptr<Protocol> m_protocol;                              ///< Null in an uncharged run
    std::unique_ptr<Pipeline> m_pipeline;                  ///< Likewise
    DownTargetCallback m_downTarget;                       ///< IP's Send
    Ptr<Behaviour> m_behaviour{CreateObject<Behaviour>()}; ///< Honest unless it is set
    std::unique_ptr<Gateway> m_gateway;                    ///< Knows the nodes without charging
    std::unique_ptr<Outbound> m_outbound;                  ///< The sender's side
    std::unique_ptr<Transit> m_transit;                    ///< The relay's side
    Router m_tables;                                       ///< Serves a routing that is no Router
    Router* m_router{&m_tables};                           ///< Finds and pins paths
    TracedValue<bool> m_isThere{true}; ///< Whether its trace has the node in the network
    bool m_hasJoined{true};            ///< Whether its time to join has come
    double m_slowdown{1};              ///< Of the network's link
    Time m_packetCost;                 ///< For each packet sent or relayed
    Time m_reassemblyTimeout;          ///< How long fragments wait
    std::set<uint16_t> m_exemptPorts;  ///< Ports of routing protocols

    TracedCallback<Ptr<const Packet>, const Ipv4Header&> m_txTrace; ///< From UDP or TCP
    TracedCallback<Ptr<const Packet>, const Ipv4Header&> m_rxTrace; ///< To UDP or TCP
    TracedCallback<Ptr<const Packet>, Time> m_handleTrace;          ///< The fixed cost is spent
    TracedCallback<Ptr<const Packet>, Time> m_routeWaitTrace;       ///< A route is found
    TracedCallback<Ptr<const Packet>> m_serviceTxTrace;             ///< A ServiceMessage is sent
    TracedCallback<Ptr<const Packet>> m_holdTrace;                  ///< Queued for checks
    TracedCallback<Ptr<const Packet>, const char*> m_dropTrace;     ///< Dropped
};

} // namespace ns3::charging

#endif // CHARGING_LAYER_H
