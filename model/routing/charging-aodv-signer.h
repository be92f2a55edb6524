// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_AODV_SIGNER_H
#define CHARGING_AODV_SIGNER_H

#include "charging-route-signer.h"
#include "charging-transport-filter.h"

#include "ns3/charging-duplicate-filter.h"
#include "ns3/charging-flooder.h"
#include "ns3/charging-message-splitter.h"
#include "ns3/node.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Signs the requests and replies of ns-3's unpatched AODV, from between UDP and IP.
 *
 * It appends a proof to what AODV sends, and lets AODV see only messages whose proof has held. AODV
 * writes each message anew when it passes it on, so the proof waits here meanwhile.
 */
class AodvSigner : public TransportFilter
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @return Whether @p node has AODV.
    static bool AppliesTo(const Node& node);

    /// Sign for @p node, which has a RouteSigner. @p above is what hands UDP's packets to IP.
    static void Install(Ptr<Node> node, Ptr<IpL4Protocol> above);

    /// Stand before the UDP of @p node, and send through @p down.
    AodvSigner(Node* node, DownTargetCallback down);

    using TransportFilter::Receive;
    RxStatus Receive(Ptr<Packet> packet,
                     const Ipv4Header& header,
                     Ptr<Ipv4Interface> interface) override;

  private:
    struct Message;

    /// Take a @p segment of @p protocol on its way from @p source to @p destination by @p route.
    void Send(Ptr<Packet> segment,
              Ipv4Address source,
              Ipv4Address destination,
              uint8_t protocol,
              Ptr<Ipv4Route> route);

    /// Verify @p message, which came under @p header through @p interface, unless it is known.
    void Consider(const Message& message, const Ipv4Header& header, Ptr<Ipv4Interface> interface);

    /// Show AODV the verified @p message, which came under @p header through @p interface.
    void Deliver(const Message& message, const Ipv4Header& header, Ptr<Ipv4Interface> interface);

    /// Hand AODV the @p bytes, as if they had come under @p header through @p interface.
    void Show(const Bytes& bytes, const Ipv4Header& header, Ptr<Ipv4Interface> interface);

    /// @return Whether @p address is the node's.
    bool IsOwn(Ipv4Address address) const;

    Node* m_node;                                 ///< Not owned: it owns this
    RouteSigner* m_signer;                        ///< Likewise
    DownTargetCallback m_down;                    ///< IP's Send
    MessageSplitter m_broadcasts;                 ///< For requests that outgrow a frame
    Flooder m_flooder;                            ///< Takes in requests
    DuplicateFilter m_requests;                   ///< The verified ones
    std::deque<std::pair<Bytes, Bytes>> m_proofs; ///< Of the latest, by their fixed part
    const Message* m_reply{nullptr};              ///< The one that AODV is reading, if any
};

} // namespace ns3::charging

#endif // CHARGING_AODV_SIGNER_H
