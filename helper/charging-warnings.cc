// SPDX-License-Identifier: GPL-2.0-only

#include "charging-warnings.h"

#include "ns3/charging-flow-tag.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-listener.h"
#include "ns3/node-list.h"

#include <iostream>
#include <string_view>
#include <utility>

namespace ns3::charging
{

Warnings::Warnings()
    : m_looksForFlowMonitor(!FlowTag::Exists()) // Or an earlier simulation had one.
{
}

void
Warnings::Watch(Ptr<Node> node)
{
    ++m_nodes;
    const Ptr<Warnings> self(this);
    const auto layer = node->GetObject<Layer>();
    Listen(layer, "Tx", [self](Ptr<const Packet>, const Ipv4Header&) {
        self->m_looksForTraffic = false;
        self->CheckFlowMonitor();
    });
    Listen(layer, "Rx", [self](Ptr<const Packet>, const Ipv4Header&) { self->CheckFlowMonitor(); });
    Listen(layer, "Drop", [self, id = node->GetId()](Ptr<const Packet>, const char* reason) {
        self->OnDrop(id, reason);
    });
}

void
Warnings::ExpectFlowMonitor()
{
    m_looksForFlowMonitor = false;
}

void
Warnings::CheckTraffic()
{
    if (std::exchange(m_looksForTraffic, false) && m_nodes < NodeList::GetNNodes())
    {
        std::cerr << "warning: no packet was counted; only traffic that passes between two nodes "
                     "with charging is, so install it on the relays and gateways too\n";
    }
}

void
Warnings::CheckFlowMonitor()
{
    if (m_looksForFlowMonitor && FlowTag::Exists())
    {
        m_looksForFlowMonitor = false;
        std::cerr
            << "warning: FlowMonitor's figures will be wrong, since it misses the packets that "
               "charging handles; call ChargingHelper::EnableFlowMonitor after InstallAll\n";
    }
}

void
Warnings::OnDrop(uint32_t node, DropReason reason)
{
    if (reason == std::string_view(drop::UNCHARGED) && !std::exchange(m_hasSeenUncharged, true))
    {
        std::cerr
            << "warning: node " << node
            << " drops packets that nobody pays for, and they do "
               "not count as sent; install charging on both of their ends, or use ExemptPort\n";
    }
}

} // namespace ns3::charging
