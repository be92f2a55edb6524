// SPDX-License-Identifier: GPL-2.0-only

#include "charging-transit.h"

#include "charging-layer.h"

#include "ns3/charging-listener.h"
#include "ns3/charging-router.h"
#include "ns3/charging-segment.h"
#include "ns3/simulator.h"

#include <utility>

namespace ns3::charging
{

/// Stands between the routing protocol's decision and IP's forwarding.
struct Transit::CheckedForward : SimpleRefCount<CheckedForward>
{
    void Call(const Ptr<Ipv4Route>& route,
              const Ptr<const Packet>& packet,
              const Ipv4Header& header)
    {
        if (chooser) // Source routing calls for each piece of a packet, and they share one fate.
        {
            taken = std::exchange(chooser, nullptr)->Choose(passage, route);
        }
        if (taken)
        {
            passage->forward(taken, packet, header);
        }
    }

    const Transit* chooser{nullptr};
    Ptr<Passage> passage;
    Ptr<Ipv4Route> taken;
};

Transit::Transit(const Parts& parts)
    : m_node(parts),
      m_reassembler(parts.reassemblyTimeout, [layer = parts.layer](Ptr<const Packet> piece) {
          layer->Drop(piece, drop::REASSEMBLY_TIMEOUT);
      })
{
}

void
Transit::Inspect(Ptr<const Packet> packet, const Ptr<Passage>& passage)
{
    Ipv4Header& header = passage->header;
    if (!m_node.protocol && m_node.layer->GetBehaviour().RelaysUnpaid() &&
        m_node.registry->Find(header.GetSource()) && m_node.registry->Find(header.GetDestination()))
    {
        Resume(packet, *passage, passage->forward);
        return;
    }
    const Ptr<Packet> whole = m_reassembler.Add(packet, header);
    if (!whole)
    {
        return;
    }
    if (header.GetProtocol() != Layer::PROT_NUMBER ||
        (!m_node.protocol && m_node.layer->GetBehaviour().RelaysUnpaid()))
    {
        InspectPlain(whole, *passage);
        return;
    }
    ChargingHeader first;
    if (!m_node.protocol || !first.RemoveFrom(whole))
    {
        m_node.layer->Drop(whole, drop::MALFORMED);
    }
    else if (first.kind != ChargingHeader::DATA)
    {
        whole->AddHeader(first);
        Resume(whole, *passage, passage->forward);
    }
    else
    {
        m_node.layer->Verify(
            whole,
            header,
            std::move(first),
            [this, passage](Ptr<Datagram> datagram) { Forward(datagram, passage); });
    }
}

void
Transit::InspectPlain(Ptr<Packet> segment, const Passage& passage) const
{
    using Treatment = Layer::Treatment;
    const Ipv4Header& header = passage.header;
    const NetDevice& device = *passage.device;
    const Treatment treatment = m_node.layer->Classify(header.GetProtocol(), *segment);
    const bool isCounted =
        treatment != Treatment::IGNORED && InspectSegment(header.GetProtocol(), *segment);
    const bool enters = m_node.gateway->IsEntry(header.GetSource(), device);
    const bool leaves = m_node.gateway->Serves(header.GetDestination());
    if (treatment == Treatment::IGNORED || (enters && leaves))
    {
        Resume(segment, passage, passage.forward);
    }
    else if (treatment == Treatment::FREE &&
             (m_node.protocol || m_node.layer->GetBehaviour().RelaysUnpaid()))
    {
        if (isCounted && enters)
        {
            m_node.layer->NotifyEntry(segment, header);
        }
        if (isCounted && leaves)
        {
            m_node.layer->NotifyExit(segment, header);
        }
        Resume(segment, passage, passage.forward);
    }
    else if (m_node.protocol && isCounted && enters &&
             m_node.gateway->Admits(header.GetSource(), device, header.GetDestination()))
    {
        m_node.layer->NotifyEntry(segment, header);
        m_node.outbound->Import(segment, header);
    }
    else
    {
        m_node.layer->Drop(segment, m_node.protocol ? drop::UNCHARGED : drop::CHEAT);
    }
}

void
Transit::Forward(Ptr<Datagram> datagram, const Ptr<Passage>& passage) const
{
    if (datagram->header.exit && m_node.protocol->IsOwn(datagram->flow.destination))
    {
        passage->header.SetProtocol(datagram->header.content);
        passage->header.SetPayloadSize(datagram->segment->GetSize());
        m_node.layer->NotifyExit(datagram->segment, passage->header);
        Resume(datagram->segment, *passage, passage->forward);
        return;
    }
    passage->datagram = datagram;
    for (uint32_t copies = m_node.layer->GetBehaviour().CountTransmissions(); copies > 0; --copies)
    {
        Depart(copies == 1 ? passage : Create<Passage>(*passage));
    }
}

void
Transit::Depart(const Ptr<Passage>& passage) const
{
    const auto grown = m_node.layer->Assemble(*passage->datagram);
    if (!grown)
    {
        return;
    }
    passage->header.SetPayloadSize(grown->GetSize());

    // A callback is slow to make, so one that routing has not kept serves the next packet too.
    static std::pair<Ptr<CheckedForward>, Ipv4RoutingProtocol::UnicastForwardCallback> spare;
    auto [checked, callback] = std::exchange(spare, {});
    if (!checked)
    {
        checked = Create<CheckedForward>();
        callback = MakeListener([checked = checked](Ptr<Ipv4Route> route,
                                                    Ptr<const Packet> packet,
                                                    const Ipv4Header& header) {
            checked->Call(route, packet, header);
        });
    }
    checked->chooser = this;
    checked->passage = passage;
    Resume(grown, *passage, callback);
    if (callback.GetImpl()->GetReferenceCount() == 2) // The callback, and GetImpl's result.
    {
        checked->passage = nullptr;
        checked->taken = nullptr;
        spare = {checked, callback};
    }
}

void
Transit::Resume(const Ptr<const Packet>& packet,
                const Passage& passage,
                const Ipv4RoutingProtocol::UnicastForwardCallback& forward) const
{
    // IP was told long ago that the packet is taken care of, so it will not report a refusal.
    if (!m_node.routing
             ->RouteInput(packet, passage.header, passage.device, forward, {}, {}, passage.error))
    {
        passage.error(packet, passage.header, Socket::ERROR_NOROUTETOHOST);
    }
}

Ptr<Ipv4Route>
Transit::Choose(const Ptr<Passage>& passage, Ptr<Ipv4Route> route) const
{
    const Datagram& datagram = *passage->datagram;
    route = m_node.layer->Steer(datagram, route);
    if (!route || !datagram.pathAhead.empty())
    {
        return route;
    }
    const Ipv4Address nextHop = GetNextHop(*route, datagram.GetIpAddresses().destination);
    const DropReason refusal = m_node.protocol->ScreenHop(datagram, nextHop);
    if (!refusal)
    {
        return route;
    }
    const Time since = passage->refusedSince.value_or(Simulator::Now());
    passage->refusedSince = since;
    const auto retry = [this, passage] {
        if (m_node.layer->IsRunning(passage->datagram->segment))
        {
            Depart(passage);
        }
    };
    if (!m_node.protocol->Detain(datagram, since, retry))
    {
        m_node.layer->Drop(datagram.segment, refusal);
    }
    return nullptr;
}

} // namespace ns3::charging
