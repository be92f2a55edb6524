// SPDX-License-Identifier: GPL-2.0-only

#include "charging-aodv-signer.h"

#include "ns3/aodv-packet.h"
#include "ns3/aodv-routing-protocol.h"
#include "ns3/charging-checked-header.h"
#include "ns3/charging-listener.h"
#include "ns3/disk-net-device.h"
#include "ns3/ipv4-interface.h"
#include "ns3/ipv4-route.h"
#include "ns3/udp-header.h"
#include "ns3/udp-l4-protocol.h"

#include <algorithm>
#include <memory>

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(AodvSigner);

namespace
{

constexpr uint32_t UDP_BYTES = 8;
constexpr uint32_t IP_AND_UDP_BYTES = 20 + UDP_BYTES;

/// AODV passes a request on within 10 ms, in which a radio cannot receive this many.
constexpr size_t KEPT_PROOFS = 256;

/// @return What follows the UDP header of @p segment if that is for AODV, or else null.
Ptr<Packet>
OpenAodvSegment(const Packet& segment)
{
    UdpHeader udp;
    if (segment.GetSize() <= UDP_BYTES || segment.PeekHeader(udp) == 0 ||
        udp.GetDestinationPort() != aodv::RoutingProtocol::AODV_PORT)
    {
        return nullptr;
    }
    return segment.CreateFragment(UDP_BYTES, segment.GetSize() - UDP_BYTES);
}

void
AddAodvUdpHeader(Packet& payload, Ipv4Address source, Ipv4Address destination)
{
    UdpHeader udp;
    if (Node::ChecksumEnabled())
    {
        udp.EnableChecksums();
        udp.InitializeChecksum(source, destination, UdpL4Protocol::PROT_NUMBER);
    }
    udp.SetSourcePort(aodv::RoutingProtocol::AODV_PORT);
    udp.SetDestinationPort(aodv::RoutingProtocol::AODV_PORT);
    payload.AddHeader(udp);
}

} // namespace

/// A request or a reply, in the layout of RFC 3561.
struct AodvSigner::Message
{
    /// @return Nothing for a hello, an error or an acknowledgement, which go unsigned.
    static std::optional<Message> Read(const Bytes& bytes)
    {
        Message message;
        message.isRequest = !bytes.empty() && bytes[0] == aodv::AODVTYPE_RREQ;
        const ptrdiff_t size = message.isRequest ? 24 : 20;
        if (static_cast<ptrdiff_t>(bytes.size()) < size ||
            !(message.isRequest || bytes[0] == aodv::AODVTYPE_RREP))
        {
            return std::nullopt;
        }
        message.whole.assign(bytes.begin(), bytes.begin() + size);
        message.proof.assign(bytes.begin() + size, bytes.end());
        Bytes& fixed = message.fixed = {bytes[0]};
        ReadWhole(message.whole, [&](FieldReader& in) {
            in.U32(); // Relays change the flags and the hop count.
            message.number = message.isRequest ? in.U32() : 0;
            message.target = in.Address();
            const uint32_t targetsSequence = in.U32(); // And in a request this too.
            message.asker = in.Address();
            const uint32_t askersSequence = in.U32(); // In a reply, the lifetime.
            AppendInteger(fixed, message.number);
            AppendInteger(fixed, message.target.Get());
            AppendInteger(fixed, message.asker.Get());
            AppendInteger(fixed, message.isRequest ? askersSequence : targetsSequence);
            return true;
        });
        const bool isHello = !message.isRequest && message.target == message.asker;
        return isHello ? std::nullopt : std::optional(message);
    }

    bool isRequest{false};
    uint32_t number{0};
    Ipv4Address asker;
    Ipv4Address target;
    Bytes fixed;
    Bytes whole;
    Bytes proof;
};

TypeId
AodvSigner::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::AodvSigner").SetParent<TransportFilter>().SetGroupName("Charging");
    return tid;
}

bool
AodvSigner::AppliesTo(const Node& node)
{
    return static_cast<bool>(node.GetObject<aodv::RoutingProtocol>());
}

AodvSigner::AodvSigner(Node* node, DownTargetCallback down)
    : TransportFilter(node->GetObject<UdpL4Protocol>()),
      m_node(node),
      m_signer(PeekPointer(node->GetObject<RouteSigner>())),
      m_down(down)
{
}

void
AodvSigner::Install(Ptr<Node> node, Ptr<IpL4Protocol> above)
{
    const auto signer = CreateObject<AodvSigner>(PeekPointer(node), above->GetDownTarget());
    signer->Insert(*node->GetObject<Ipv4>());
    above->SetDownTarget(MakeListener(&AodvSigner::Send, signer));
}

bool
AodvSigner::IsOwn(Ipv4Address address) const
{
    return m_node->GetObject<Ipv4>()->GetInterfaceForAddress(address) >= 0;
}

void
AodvSigner::Send(Ptr<Packet> segment,
                 Ipv4Address source,
                 Ipv4Address destination,
                 uint8_t protocol,
                 Ptr<Ipv4Route> route)
{
    const auto payload =
        protocol == UdpL4Protocol::PROT_NUMBER ? OpenAodvSegment(*segment) : nullptr;
    const auto message = payload ? Message::Read(CopyBytes(*payload)) : std::nullopt;
    if (!message)
    {
        m_down(segment, source, destination, protocol, route);
        return;
    }
    const auto send =
        [this, message, payload, source, destination, protocol, route](const Bytes& proof) {
            Bytes bytes = message->whole;
            AppendBytes(bytes, proof);
            const auto ipv4 = m_node->GetObject<Ipv4>();
            const uint32_t mtu = ipv4->GetMtu(std::max(0, ipv4->GetInterfaceForAddress(source)));
            // A reply is for one neighbour, so IP's fragments serve.
            const uint32_t room = message->isRequest ? mtu - IP_AND_UDP_BYTES : UINT32_MAX;
            for (const auto& frame : m_broadcasts.Split(bytes, room))
            {
                for (auto tags = payload->GetPacketTagIterator(); tags.HasNext();)
                { // The TTL, and AODV's mark on a reply that must wait for its own route.
                    const auto item = tags.Next();
                    const std::unique_ptr<ObjectBase> tag(item.GetTypeId().GetConstructor()());
                    item.GetTag(dynamic_cast<Tag&>(*tag));
                    frame->AddPacketTag(dynamic_cast<Tag&>(*tag));
                }
                AddAodvUdpHeader(*frame, source, destination);
                m_down(frame, source, destination, protocol, route);
            }
        };
    const auto kept = std::find_if(m_proofs.begin(), m_proofs.end(), [&message](const auto& entry) {
        return entry.first == message->fixed;
    });
    if (m_reply && m_reply->fixed == message->fixed)
    {
        m_signer->PassOn(message->whole, m_reply->proof, send);
    }
    else if (kept != m_proofs.end())
    {
        m_signer->PassOn(message->whole, kept->second, send);
    }
    else
    { // A relay that knows a route replies itself, under its own name.
        const Ipv4Address named = message->isRequest ? message->asker : message->target;
        m_signer->Originate(IsOwn(named) ? named : source, message->fixed, send);
    }
}

IpL4Protocol::RxStatus
AodvSigner::Receive(Ptr<Packet> packet, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    const auto payload = OpenAodvSegment(*packet);
    if (!payload)
    {
        return m_transport->Receive(packet, header, interface);
    }
    const Bytes bytes = m_broadcasts.Join(header.GetSource(), *payload);
    if (const auto message = Message::Read(bytes))
    {
        Consider(*message, header, interface);
        return RX_OK;
    }
    return bytes.empty() ? RX_OK : m_transport->Receive(packet, header, interface);
}

void
AodvSigner::Consider(const Message& message, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    RouteSigner::Arrival arrival{message.fixed,
                                 message.whole,
                                 message.proof,
                                 header.GetSource(),
                                 {}};
    if (message.isRequest || m_node->GetObject<aodv::RoutingProtocol>()->GetDestinationOnlyFlag())
    {
        arrival.originator = message.isRequest ? message.asker : message.target;
    }
    const auto deliver = [this, message, header, interface] {
        Deliver(message, header, interface);
    };
    if (!message.isRequest)
    {
        m_signer->Check(arrival, [deliver](bool holds) {
            if (holds)
            {
                deliver();
            }
        });
        return;
    }
    const auto isNew = [this, asker = message.asker, number = message.number, header, interface] {
        const bool isKnown = IsOwn(asker) || m_requests.Contains(asker, number);
        if (isKnown)
        {
            // All that AODV takes from a duplicate is its neighbour, and it does that before it
            // reads the type. The copy itself is unverified, and AODV may have forgotten the first.
            const uint8_t noType = 0;
            Show({noType}, header, interface);
        }
        return !isKnown;
    };
    const auto verify = [this, arrival = std::move(arrival)](auto done) {
        m_signer->Check(arrival, done);
    };
    m_flooder.Hear(uint64_t{message.asker.Get()} << 32 | message.number, isNew, verify, deliver);
}

void
AodvSigner::Deliver(const Message& message, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    if (message.isRequest)
    {
        m_requests.Insert(message.asker, message.number, GetSlowdown(*m_node));
        m_proofs.emplace_front(message.fixed, message.proof);
        m_proofs.resize(std::min(m_proofs.size(), KEPT_PROOFS));
    }
    m_reply = message.isRequest ? nullptr : &message; // AODV passes a reply on within this call.
    Show(message.whole, header, interface);
    m_reply = nullptr;
}

void
AodvSigner::Show(const Bytes& bytes, const Ipv4Header& header, Ptr<Ipv4Interface> interface)
{
    const auto segment = Create<Packet>(bytes.data(), bytes.size());
    AddAodvUdpHeader(*segment, header.GetSource(), header.GetDestination());
    m_transport->Receive(segment, header, interface);
}

} // namespace ns3::charging
